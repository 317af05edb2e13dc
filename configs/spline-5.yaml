# yaml-language-server: $schema=schema.json
# 5x5 Spline on hard openings. The board is too big for `perfect`, so `alphabeta` is the one to beat.
size: 5
games: 100
engines:
  - {name: alphabeta, builtin: alphabeta, limit: {nodes: 20000}}
  - {name: mcts, builtin: mcts, limit: {nodes: 1000}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
  - {name: random, builtin: random, limit: {depth: 1}}
