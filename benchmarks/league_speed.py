"""What choosing games and `arena ratings` cost in a league of 500 entries and a million games.

Usage: python benchmarks/league_speed.py [FOLDER]    # FOLDER keeps the league, to profile
"""

import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

from rating_speed import measure
from simulation import PLIES, SimulatedLeague, World

from spline_arena.formats.league import League
from spline_arena.model.records import GameRecord, Match

ENTRIES, GAMES, GAMES_IN_A_MATCH = 500, 1_000_000, 8
NEIGHBOURS = 25
TIMED_GAMES = 12_000
SECONDS_A_GAME = 0.01 * PLIES
CORES = 2


class TimedLeague(League):
    cpu_seconds = 0.0

    def next_matches(self) -> Sequence[Match]:
        start = time.process_time()
        matches = super().next_matches()
        self.cpu_seconds += time.process_time() - start
        return matches

    def observe(self, games: Sequence[GameRecord]) -> None:
        start = time.process_time()
        super().observe(games)
        self.cpu_seconds += time.process_time() - start


def fill(league: SimulatedLeague, chooser: Random) -> None:
    """Choosing a million games would take too long here, so they only look chosen: nine matches in ten are close."""
    order = sorted(league.skills, key=league.skills.__getitem__)
    with league.run.transaction():
        for played in range(0, GAMES, GAMES_IN_A_MATCH):
            place = played * ENTRIES // GAMES
            nearby = order[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS]
            rivals = chooser.sample(order if chooser.random() < 0.1 else nearby, 2)
            league.play_match(order[place], rivals[rivals[0] == order[place]], GAMES_IN_A_MATCH)


def main(folder: Path) -> None:
    chooser = Random(1)
    with SimulatedLeague(folder, {"weak": 20, "strong": 30}, World(advantage=3, mixed_movers=True), seed=1) as league:
        for number in range(ENTRIES - 2):
            league.add(f"entry-{number}", chooser.gauss(25, 12))
        fill(league, chooser)
        league.add("newcomer", 40)
        league.follow(schedule := TimedLeague(league.run, games=TIMED_GAMES))
    share = schedule.cpu_seconds / (TIMED_GAMES * SECONDS_A_GAME / CORES)
    print(f"Choosing {TIMED_GAMES:,} games took {schedule.cpu_seconds:.1f} CPU-seconds: {share:.1%} of the time that")
    print(f"{CORES} cores take to play them, at {PLIES} moves of 10 ms.")
    seconds, cpu, memory = min(measure(str(folder)) for _ in range(3))
    print(f"arena ratings: {seconds:.2f} s, {cpu:.2f} CPU-seconds, {memory:.0f} MiB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
