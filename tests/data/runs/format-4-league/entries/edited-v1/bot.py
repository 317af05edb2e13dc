from spline_protocol import run

# edited
run(lambda at, search: search.random.choice(at.legal_moves()))
# edited
