from spline_protocol import run

# reds
run(lambda at, search: search.random.choice(at.legal_moves()))
