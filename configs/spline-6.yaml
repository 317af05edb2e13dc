# yaml-language-server: $schema=schema.json
# 6x6 Spline, which is unsolved, from late positions in which White's win is hard to find.
size: 6
games: 40
engines:
  - {name: alphabeta, builtin: alphabeta, limit: {nodes: 20000}}
  - {name: mcts, builtin: mcts, limit: {nodes: 1000}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
  - {name: random, builtin: random, limit: {depth: 1}}
