from spline_protocol import run

# old
run(lambda at, search: search.random.choice(at.legal_moves()))
