# yaml-language-server: $schema=schema.json
# Spline+, in which balls also move and games can be drawn, on openings mined by play.
game: spline-plus
games: 60
engines:
  - {name: alphabeta, builtin: alphabeta, limit: {nodes: 20000}}
  - {name: mcts, builtin: mcts, limit: {nodes: 1000}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
  - {name: random, builtin: random, limit: {depth: 1}}
