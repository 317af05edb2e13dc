from spline_protocol import run

# two
run(lambda at, search: search.random.choice(at.legal_moves()))
