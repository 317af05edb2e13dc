# yaml-language-server: $schema=schema.json
# Spargo, which is Go on the pyramid. It is also played on sizes 5 and 6.
game: spargo
games: 60
engines:
  - {name: alphabeta, builtin: alphabeta, limit: {nodes: 20000}}
  - {name: mcts, builtin: mcts, limit: {nodes: 1000}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
  - {name: random, builtin: random, limit: {depth: 1}}
