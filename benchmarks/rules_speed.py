"""Random games through the Python rules' `legal_moves` and `play`, in plies a CPU-second.

    python benchmarks/rules_speed.py

Each figure is the median of three rounds. A round begins with a new `Game`, so its time includes filling the tables.
"""

from random import Random
from statistics import median
from time import thread_time

from spline_rules.catalogue import game_class

ROUNDS = 3
PLIES_IN_A_ROUND = {"spline": 300_000, "spline-plus": 50_000, "pylos": 50_000, "spire": 50_000, "spargo": 50_000}


def plies_a_second(name: str) -> float:
    start, choose = game_class(name)(4).start(), Random(0).choice
    plies, started = 0, thread_time()
    while plies < PLIES_IN_A_ROUND[name]:
        position = start
        while not position.outcome:
            position = position.play(choose(position.legal_moves()))
        plies += position.ply
    return plies / (thread_time() - started)


if __name__ == "__main__":
    for game in PLIES_IN_A_ROUND:
        print(f"{game:<14}{median(plies_a_second(game) for _ in range(ROUNDS)):>9,.0f}", flush=True)
