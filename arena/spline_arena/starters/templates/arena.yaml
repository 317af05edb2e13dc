# The first engine plays each of the others: arena run arena.yaml
# Other commands take this folder as that engine, with the game, size and limit: arena match . .@HEAD --sprt
name: {{ name }}
format: gauntlet
game: {{ game.name | tojson if game.name[0].isdigit() else game.name }}
size: {{ game.size }}{{ "                   # 3 to 6; remove perfect for a board that it cannot solve" if champion == "perfect" and game.name == "spline" else "" }}
games: 40                 # against each opponent; more games narrow the rating
limit: {{ limit }}
engines:
  - name: {{ name }}
    command: {{ language.command | tojson if "{" in language.command else language.command }}
{% if build %}
    build: {{ build }}
{% endif %}
  - {name: random, builtin: random}
  - {name: greedy, builtin: greedy}
  - {name: mcts-1k, builtin: mcts, limit: {nodes: 1000}}
{% if champion %}
  - {name: {{ champion }}, builtin: {{ champion }}}
{% endif %}
