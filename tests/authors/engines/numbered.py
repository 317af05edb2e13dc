"""Plays at random, and reports the nodes and the depth that its arguments give, whatever its limit."""

import sys

from spline_protocol import run


def choose(position, search):
    search.report(nodes=int(sys.argv[1]), depth=int(sys.argv[2]))
    return search.random.choice(position.legal_moves())


run(choose, name="numbered")
