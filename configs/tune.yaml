# yaml-language-server: $schema=schema.json
# Two of alphabeta's weights are set badly on purpose, and self-play finds good ones again: arena tune tune.yaml
# Their ranges come from the engine's own option lines.
game: spline-plus
tune: [CentreBonus, LineWeight]
games: 3000  # of self-play; the check of the result plays a fifth as many again
limit: {nodes: 300}
engines:
  - {builtin: alphabeta, options: {CentreBonus: -250, LineWeight: 0.2, Hash: 1}}
