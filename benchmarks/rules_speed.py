"""Random games through `legal_moves` and `play`, in plies a CPU-second, against another checkout and OpenSpiel.

    git worktree add ../release 80bc95d
    python benchmarks/rules_speed.py ../release [--rounds N] [--openspiel]

Both checkouts play the same games, in short turns, and must reach the same endings. Each round begins with a new
`Game`, so the time includes filling its tables. `--openspiel` needs `pip install open-spiel`.
"""

import argparse
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from random import Random
from statistics import median
from time import thread_time
from typing import Any

HERE = Path(__file__).resolve().parents[1]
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
    """Plays random games, and keeps their endings and the CPU time that they took."""

    def __init__(self, game: Any, play_one: Callable[[Any, Callable], tuple[int, object]]) -> None:
        self._game, self._play_one, self._choose = game, play_one, Random(0).choice
        self.plies, self.seconds, self.endings = 0, 0.0, []

    def take_turn(self) -> None:
        enough, started = self.plies + PLIES_A_TURN, thread_time()
        while self.plies < enough:
            plies, ending = self._play_one(self._game, self._choose)
            self.plies += plies
            self.endings.append(ending)
        self.seconds += thread_time() - started


def play_ours(start: Any, choose: Callable) -> tuple[int, object]:
    position = start
    while not position.outcome:
        position = position.play(choose(position.legal_moves()))
    return position.ply, position[1:6]


def play_openspiel(game: Any, choose: Callable) -> tuple[int, object]:
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(choose(state.legal_actions()))
    return state.move_number(), None


def catalogue_of(checkout: Path, alias: str) -> Any:
    """A checkout's `spline_rules.catalogue`, in a package of another name."""
    package = checkout / "protocol" / "spline_rules" / "__init__.py"
    if not package.exists():
        sys.exit(f"{checkout} is not a checkout of spline-arena")
    spec = spec_from_file_location(alias, package)
    sys.modules[alias] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[alias])
    return import_module(f"{alias}.catalogue")


def play_round(catalogues: list[Any], name: str, size: int, turns: int, peer: str | None) -> list[float]:
    players = [Player(catalogue.game_class(name)(size).start(), play_ours) for catalogue in catalogues]
    if peer:
        players.append(Player(import_module("pyspiel").load_game(peer), play_openspiel))
    for _ in range(turns):
        for player in players:
            player.take_turn()
    if players[0].endings != players[1].endings:
        sys.exit(f"the two checkouts play different games of {name} on size {size}")
    return [player.plies / player.seconds for player in players]


def compared(ours: tuple[float, ...], theirs: tuple[float, ...]) -> str:
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return f"{median(theirs):>10,.0f}{median(ratios):>7.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--openspiel", action="store_true")
    arguments = parser.parse_args()
    catalogues = [catalogue_of(HERE, "rules_here"), catalogue_of(arguments.checkout, "rules_there")]
    print(f"{'game':<14}{'here':>9}{'there':>10}{'ratio':>7}" + f"{'OpenSpiel':>25}{'ratio':>7}" * arguments.openspiel)
    for name, size, turns, similar in CASES:
        peer = similar if arguments.openspiel else None
        rounds = [play_round(catalogues, name, size, turns, peer) for _ in range(arguments.rounds)]
        here, *others = zip(*rounds, strict=True)
        ratios = "".join(compared(here, other) for other in others)
        print(f"{f'{name} {size}':<14}{median(here):>9,.0f}{ratios} {peer or ''}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
