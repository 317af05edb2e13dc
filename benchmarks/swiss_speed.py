"""The time to pair each round of a large Swiss, with results drawn at random.

Usage: python benchmarks/swiss_speed.py
"""

import random
import time
from collections import Counter

from spline_arena.formats.swiss_pairing import Player, pair_round

CASES = [(500, 9), (501, 9), (500, 30), (1000, 10)]


def play_swiss(engines: int, rounds: int) -> tuple[float, int, float]:
    """The CPU-seconds of the slowest round, the rematches, and the share of matches between engines level on points."""
    chooser = random.Random(1)
    field = {str(seed): Player(seed, str(seed), 0, Counter()) for seed in range(engines)}
    slowest, rematches, level = 0.0, 0, 0
    for _ in range(rounds):
        start = time.process_time()
        pairs = pair_round(sorted(field.values(), key=lambda player: -player.points), rounds)
        slowest = max(slowest, time.process_time() - start)
        results = dict.fromkeys(field, (None, 1.0))
        for first, second in pairs:
            rematches += first.met[second.name]
            level += first.points == second.points
            points = chooser.choice((0, 0.5, 1))
            results |= {first.name: (second.name, points), second.name: (first.name, 1 - points)}
        for name, (opponent, points) in results.items():
            field[name].met[opponent] += 1
            field[name] = field[name]._replace(points=field[name].points + points)
    return slowest, rematches, level / (engines // 2 * rounds)


if __name__ == "__main__":
    print("| Engines | Rounds | Slowest round, CPU-seconds | Rematches | Level on points |\n|---:|---:|---:|---:|---:|")
    for case in CASES:
        print("| {} | {} | {:.2f} | {} | {:.0%} |".format(*case, *play_swiss(*case)), flush=True)
