"""Random games through `legal_moves` and `play`, in plies a CPU-second, against OpenSpiel.

    python benchmarks/rules_speed.py [--rounds N] [--openspiel]

The two play in short turns. Each round begins with a new `Game`, so the time includes filling its tables.
`--openspiel` needs `pip install open-spiel`.
"""

import argparse
from collections.abc import Callable
from importlib import import_module
from random import Random
from statistics import median
from time import thread_time
from typing import Any

from spline_rules.catalogue import game_class

PLIES_A_TURN = 2000
# The game, its size, the turns of a round, and OpenSpiel's most similar game.
CASES = (
    ("spline", 4, 150, "connect_four"),
    ("spline", 5, 30, None),
    ("spline", 6, 30, None),
    ("spline-plus", 4, 25, "nine_mens_morris"),
    ("pylos", 4, 25, "nine_mens_morris"),
    ("spire", 4, 25, None),
    ("spargo", 4, 25, "go(board_size=5)"),
    ("spargo", 6, 3, None),
)


class Player:
    """Plays random games, and keeps their plies and the CPU time that they took."""

    def __init__(self, game: Any, play_one: Callable[[Any, Callable], int]) -> None:
        self._game, self._play_one, self._choose = game, play_one, Random(0).choice
        self.plies, self.seconds = 0, 0.0

    def take_turn(self) -> None:
        enough, started = self.plies + PLIES_A_TURN, thread_time()
        while self.plies < enough:
            self.plies += self._play_one(self._game, self._choose)
        self.seconds += thread_time() - started


def play_ours(start: Any, choose: Callable) -> int:
    position = start
    while not position.outcome:
        position = position.play(choose(position.legal_moves()))
    return position.ply


def play_openspiel(game: Any, choose: Callable) -> int:
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(choose(state.legal_actions()))
    return state.move_number()


def play_round(name: str, size: int, turns: int, peer: str | None) -> list[float]:
    players = [Player(game_class(name)(size).start(), play_ours)]
    if peer:
        players.append(Player(import_module("pyspiel").load_game(peer), play_openspiel))
    for _ in range(turns):
        for player in players:
            player.take_turn()
    return [player.plies / player.seconds for player in players]


def compared(ours: tuple[float, ...], theirs: tuple[float, ...]) -> str:
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return f"{median(theirs):>10,.0f}{median(ratios):>7.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--openspiel", action="store_true")
    arguments = parser.parse_args()
    print(f"{'game':<14}{'here':>9}" + f"{'OpenSpiel':>10}{'ratio':>7}" * arguments.openspiel)
    for name, size, turns, similar in CASES:
        peer = similar if arguments.openspiel else None
        rounds = [play_round(name, size, turns, peer) for _ in range(arguments.rounds)]
        here, *others = zip(*rounds, strict=True)
        ratios = "".join(compared(here, other) for other in others)
        print(f"{f'{name} {size}':<14}{median(here):>9,.0f}{ratios} {peer or ''}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
