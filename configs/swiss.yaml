# yaml-language-server: $schema=schema.json
# A large field in few games: each round pairs engines that have the same number of match points.
# With an odd field, one engine sits out each round and gets a point.
format: swiss
rounds: 3  # the default is log2 of the number of engines, rounded up
games: 40  # per match
engines:   # the likely best first: in round one the top half meets the bottom half
  - {name: perfect, builtin: perfect, limit: {depth: 30}}
  - {name: mcts-5k, builtin: mcts, limit: {nodes: 5000}}
  - {name: alphabeta-6, builtin: alphabeta, limit: {depth: 6}}
  - {name: mcts-500, builtin: mcts, limit: {nodes: 500}}
  - {name: alphabeta-3, builtin: alphabeta, limit: {depth: 3}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
  - {name: random, builtin: random, limit: {depth: 1}}
