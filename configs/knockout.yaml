# yaml-language-server: $schema=schema.json
# The loser of each match is out. A level match goes on, a pair of games at a time, for up to
# 10 more pairs; if it is still level, the engine listed earlier advances.
format: knockout
games: 20  # per match, before any tie-break
engines:   # in order of seeding: the first get the byes, and the first two can meet only in the final
  - {name: perfect, builtin: perfect, limit: {depth: 30}}
  - {name: mcts-5k, builtin: mcts, limit: {nodes: 5000}}
  - {name: alphabeta, builtin: alphabeta, limit: {depth: 6}}
  - {name: mcts-500, builtin: mcts, limit: {nodes: 500}}
  - {name: greedy, builtin: greedy, limit: {depth: 2}}
  - {name: random, builtin: random, limit: {depth: 1}}
