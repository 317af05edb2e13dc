"""Openings from lost games: the last position in which the loser still had a win."""

from collections.abc import Generator, Sequence
from itertools import accumulate

from spline_rules import Side

from ..model.events import Advanced, Listener, ignore
from ..model.records import Opening
from ..model.variation import Variation, up_to_symmetry
from ..solving.budget import default_position_ms
from ..solving.solver import SolverClient
from ..store import RunReader
from .players import Players


def last_win(
    solver: SolverClient, variations: Sequence[Variation], loser: Side, time_ms: int | None = None
) -> Variation | None:
    """Go back through a game's positions, until one is won for the loser or is too hard to solve in the time."""
    for variation in reversed(variations):
        if variation.position.turn is loser and (value := solver.solve(variation, time_ms).value) != "loss":
            return variation if value == "win" else None
    return None


def mine_run(run: RunReader, time_ms: int | None = None, listener: Listener = ignore) -> Generator[Opening, None, None]:
    """At most one opening from each game that was lost on the board, and each once up to symmetry."""
    game, total = run.tournament.rules, run.count()
    time_ms = time_ms or default_position_ms(game)
    found: set[object] = set()
    with Players(game, listener) as players:
        solver = players.solver
        for done, record in enumerate(run.games()):
            listener(Advanced(f"games, with {len(found):,} openings found", done, total))
            if record.winner is None or record.fault:
                continue
            variations = list(accumulate(record.moves, Variation.then, initial=Variation(game.start())))
            # A book has no way to write the empty board.
            won = last_win(solver, variations[max(record.opening_plies, 1) :], Side(record.winner).other, time_ms)
            if won and (key := up_to_symmetry(won.position)) not in found:
                found.add(key)
                yield won.moves
