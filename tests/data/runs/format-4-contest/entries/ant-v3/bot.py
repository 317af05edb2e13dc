from spline_protocol import run

# three
run(lambda at, search: search.random.choice(at.legal_moves()))
