from spline_protocol import run

# four
run(lambda at, search: search.random.choice(at.legal_moves()))
