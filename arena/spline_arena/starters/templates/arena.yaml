# The first engine plays each of the others: arena run arena.yaml
# Other commands take this folder as that engine, with the size and the limit: arena match . .@HEAD --sprt
name: $name
format: gauntlet
size: 4                   # 3 to 6; remove perfect for a board that it cannot solve
games: 40                 # against each opponent; more games narrow the rating
limit: {movetime: 20ms}
engines:
  - name: $name
$launch
  - {name: random, builtin: random}
  - {name: greedy, builtin: greedy}
  - {name: mcts-1k, builtin: mcts, limit: {nodes: 1000}}
  - {name: perfect, builtin: perfect}
