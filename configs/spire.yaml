# yaml-language-server: $schema=schema.json
# Spire, in which red balls help to leave the other side no move. Games start from its hard book.
game: spire
games: 60
engines:
  - {name: alphabeta, builtin: alphabeta, limit: {nodes: 20000}}
  - {name: mcts, builtin: mcts, limit: {nodes: 1000}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
  - {name: random, builtin: random, limit: {depth: 1}}
