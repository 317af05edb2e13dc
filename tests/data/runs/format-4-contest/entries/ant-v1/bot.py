from spline_protocol import run

# one
run(lambda at, search: search.random.choice(at.legal_moves()))
