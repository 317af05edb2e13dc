from spline_protocol import run

# five
run(lambda at, search: search.random.choice(at.legal_moves()))
