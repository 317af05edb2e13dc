# yaml-language-server: $schema=schema.json
# The first engine against each of the others: the quickest way to place a new engine.
# To try your own, replace the first line under `engines` with {name: mine, command: ./my_bot}.
format: gauntlet
games: 100  # against each opponent: 50 openings, each with both colours
engines:
  - {name: mcts-2k, builtin: mcts, limit: {nodes: 2000}}
  - {name: perfect, builtin: perfect, limit: {depth: 30}}
  - {name: alphabeta, builtin: alphabeta, limit: {depth: 6}}
  - {name: mcts-200, builtin: mcts, limit: {nodes: 200}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
