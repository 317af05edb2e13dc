"""From stored games to a rating table. Only the fit loads numpy, which a run does not need until its last game."""
