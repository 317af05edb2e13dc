"""Openings from lost games: the last position in which the loser still had a win, or made its largest blunder."""

from collections.abc import Generator, Sequence

from spline_rules import Side

from ..model.events import Advanced, Listener, ignore
from ..model.records import Opening
from ..model.variation import Variation, up_to_symmetry, variations_along
from ..solving.budget import default_position_ms
from ..solving.grading import Grader
from ..solving.solver import SolverClient
from ..store import RunReader


def last_win(
    solver: SolverClient, variations: Sequence[Variation], loser: Side, time_ms: int | None = None
) -> Variation | None:
    """Go back through a game's positions, until one is won for the loser or is too hard to solve in the time."""
    for variation in reversed(variations):
        if variation.position.turn is loser and (value := solver.solve(variation, time_ms).value) != "loss":
            return variation if value == "win" else None
    return None


def mine_run(
    run: RunReader, time_ms: int | None = None, listener: Listener = ignore
) -> Generator[tuple[Opening, str | None], None, None]:
    """At most one opening from each game that was lost on the board, and each once up to symmetry.

    Where the solver finds no win for the loser, it is the position before its largest blunder, with the judge.
    """
    game, total = run.tournament.rules, run.count()
    time_ms = time_ms or default_position_ms(game)
    found: set[object] = set()
    with Grader(game, time_ms, listener=listener) as grader:
        for done, record in enumerate(run.games()):
            listener(Advanced(f"games, with {len(found):,} openings found", done, total))
            if record.winner is None or record.fault:
                continue
            variations = variations_along(game, record.moves)
            loser, judge = Side(record.winner).other, None
            # A book has no way to write the empty board.
            first = max(record.opening_plies, 1)
            chosen = None if game.solvable == "no" else last_win(grader.solver, variations[first:], loser, time_ms)
            if not chosen and game.solvable != "quickly":
                grade = stored if (stored := run.grade(record.id)) and stored.judge else grader.grade(record)
                own = [each for each in grade.blunders if game.turn_at(each.ply - 1) is loser and each.ply > first]
                if largest := max(own, key=lambda blunder: blunder.before - blunder.after, default=None):
                    chosen, judge = variations[largest.ply - 1], grade.judge
            if chosen and (key := up_to_symmetry(chosen.position)) not in found:
                found.add(key)
                yield chosen.moves, judge
