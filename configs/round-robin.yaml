# yaml-language-server: $schema=schema.json
# The five bundled engines, each against every other, on hard 4x4 openings.
# Node and depth limits make the games the same on every machine.
format: round-robin
games: 100  # per match: 50 openings, each with both colours
seed: 1
engines:
  - {name: perfect, builtin: perfect, limit: {depth: 30}}
  - {name: alphabeta, builtin: alphabeta, limit: {depth: 6}}
  - {name: mcts, builtin: mcts, limit: {nodes: 2000}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
  - {name: random, builtin: random, limit: {depth: 1}}
