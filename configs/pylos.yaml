# yaml-language-server: $schema=schema.json
# Pylos, a race to the apex with 15 balls a side.
game: pylos
games: 60
engines:
  - {name: alphabeta, builtin: alphabeta, limit: {nodes: 20000}}
  - {name: mcts, builtin: mcts, limit: {nodes: 1000}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
  - {name: random, builtin: random, limit: {depth: 1}}
