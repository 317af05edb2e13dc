# yaml-language-server: $schema=schema.json
# 3x3 Spline, small enough to follow by eye. Any real search plays it perfectly, so these are kept weak.
size: 3
openings: random  # no hard book is bundled for this size
games: 100
engines:
  - {name: perfect, builtin: perfect, limit: {depth: 14}}
  - {name: alphabeta, builtin: alphabeta, limit: {depth: 2}}
  - {name: mcts, builtin: mcts, limit: {nodes: 30}}
  - {name: random, builtin: random, limit: {depth: 1}}
