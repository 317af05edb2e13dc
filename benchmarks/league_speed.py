"""The CPU time of `arena ratings` and of `arena league play --games 20` in large leagues, of five versions an entrant.

Usage: python benchmarks/league_speed.py [FOLDER]    # FOLDER keeps the leagues, to profile
"""

import resource
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

from harness import arena, build_baseline
from simulation import SimulatedLeague, by_skill

from spline_arena.model.tournament import Limit

# The numbers of entries and of games.
CASES = [(1000, 24_000), (3000, 24_000)]
VERSIONS, GAMES_IN_A_MATCH, NEIGHBOURS = 5, 4, 25


def store_league(folder: Path, entries: int, games: int, engine: Path) -> None:
    """Choosing so many games would take long, so they only look chosen: nine matches in ten are close."""
    chooser, skills = Random(1), {"weak": 20.0, "strong": 30.0}
    with SimulatedLeague(folder, list(skills), by_skill(skills, 1), seed=1) as league, league.run.transaction():
        for number in range(entries):
            entrant, version = divmod(number, VERSIONS)
            skills[name := f"entrant{entrant}-v{version + 1}"] = chooser.gauss(25, 8)
            league.add(name, family=f"entrant{entrant}")
        # The games that `league play` adds are real, between engines that start and move at once.
        quickest = {"command": (str(engine), "mcts"), "limit": Limit(nodes=10)}
        league.run.set_specs(replace(spec, **quickest) for spec in league.run.tournament.engines)
        order = sorted(skills, key=skills.__getitem__)
        for match in range(games // GAMES_IN_A_MATCH):
            place = match % len(order)
            nearby = order[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS]
            rivals = chooser.sample(order if chooser.random() < 0.1 else nearby, 2)
            league.play_match(order[place], rivals[rivals[0] == order[place]], GAMES_IN_A_MATCH)


def cpu_seconds(*arguments: object) -> float:
    """Of the command, and of the workers and engines that it waits for."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    arena(*arguments)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(parent: Path) -> None:
    print("| Entries | Games | `ratings` | `league play` |\n|--:|--:|--:|--:|")
    parent.mkdir(exist_ok=True)
    engine = build_baseline(parent)
    for entries, games in CASES:
        if not (folder := parent / f"{entries}-{games}").exists():
            store_league(folder, entries, games, engine)
        rating, playing = cpu_seconds("ratings", folder), cpu_seconds("league", "play", folder, "--games", 20)
        print(f"| {entries:,} | {games:,} | {rating:.1f} | {playing:.1f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
