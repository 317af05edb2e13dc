from spline_protocol import run

run(lambda at, search: at.legal_moves()[0])
