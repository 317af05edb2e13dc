"""An engine whose strength depends on its options in a known way: it blunders more, the further Aim is from 70."""

import os
import sys

from spline_protocol import Option, run

OPTIONS = [
    Option("Aim", "spin", 15, 0, 100),
    Option("Care", "spin", 0.5, 0.0, 1.0),
    Option("Idle", "spin", 5, 0, 10),
    Option("Fragile", "spin", 2, 0, 10),
    Option("Style", "combo", "calm", choices=("calm", "wild")),
    Option("Text", "string", "0.5"),
]


def choose(position, search):
    options, moves = search.options, position.legal_moves()
    if options["Fragile"] >= 5:
        sys.exit("too fragile")
    search.random.shuffle(moves)
    if search.random.random() < abs(options["Aim"] - 70) / 70 + max(0.7 - options["Care"], 0):
        return min(moves, key=lambda move: bool(position.play(move).outcome))
    return max(moves, key=lambda move: worth(position.play(move)))


def worth(after):
    return 2 if after.outcome else not any(after.play(reply).outcome for reply in after.legal_moves())


if starts := os.environ.get("DIAL_STARTS"):
    with open(starts, "a") as file:
        file.write("started\n")
run(choose, options=OPTIONS)
