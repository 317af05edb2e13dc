from spline_protocol import run

run(lambda at, search: search.random.choice(at.legal_moves()))
