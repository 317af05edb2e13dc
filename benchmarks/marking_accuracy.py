"""How often a mark is wrong or `close`, for simulated entrants near the required share. Every figure is seeded.

Usage: python benchmarks/marking_accuracy.py [TRIALS]
"""

import sys
from random import Random
from statistics import NormalDist, fmean

from simulation import World

from spline_arena.ratings.marking import MarkSoFar, mark
from spline_arena.ratings.pair_model import NOISE

# The number of openings, and the world.
CASES = {
    "fair openings": (300, World()),
    "30% draws": (300, World(margin=2.3)),
    "White wins 90%": (300, World(colour=7.55)),
    "deterministic; each opening suits one engine": (300, World(variety=0, preference=3)),
    "20 openings; 1 move in 100 varies": (20, World(variety=0.01)),
}
WIDEST_GAP = 80


def gap_for(world: World, score: float) -> float:
    """The lead in skill that scores this share of the points."""
    noise, low, high = NormalDist(0, NOISE), -WIDEST_GAP, WIDEST_GAP
    shifts = [colour + margin for colour in (world.colour, -world.colour) for margin in (world.margin, -world.margin)]
    while high - low > 1e-6:
        gap = (low + high) / 2
        low, high = (gap, high) if fmean(noise.cdf(gap + shift) for shift in shifts) < score else (low, gap)
    return low


def marks(world: World, openings: int, share: float, score: float, trials: int) -> list[MarkSoFar]:
    gap, chooser = gap_for(world, score), Random(f"{share} {score}")
    matches = (world.match(chooser, gap, [world.opening(chooser) for _ in range(openings)]) for _ in range(trials))
    return [mark((pair.as_stored() for pair in match), share) for match in matches]


def main(trials: int = 200) -> None:
    """Each figure is the worse of those for an entrant above the mark and one below it."""
    print("| Simulated game | Mark | Opposite result, 5 points away | `close`, 10 points away | Its mean games |")
    print("|---|---:|---:|---:|---:|")
    for name, (openings, world) in CASES.items():
        for share in 0.5, 0.9:
            opposite, close, games = [], [], []
            for side, wrong in (1, "fail"), (-1, "pass"):
                near, far = (marks(world, openings, share, share + side * away, trials) for away in (0.05, 0.1))
                opposite.append(fmean(found.result == wrong for found in near))
                close.append(fmean(found.result == "close" for found in far))
                games.append(fmean(found.games for found in far))
            print(f"| {name} | {share:.0%} | {max(opposite):.1%} | {max(close):.1%} | {max(games):.0f} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
