# yaml-language-server: $schema=schema.json
# Is the first engine stronger than the second? The run stops as soon as the games tell.
format: sprt
games: 10000  # the most to play
sprt:
  elo0: 0      # H0: the first engine is no stronger
  elo1: 20     # H1: it is 20 Elo stronger; halving this gap takes up to four times the games
  alpha: 0.05  # the chance of accepting H1 when H0 is true
  beta: 0.05   # the chance of accepting H0 when H1 is true
engines:
  - {name: new, builtin: mcts, limit: {nodes: 2000}}
  - {name: old, builtin: mcts, limit: {nodes: 1000}}
