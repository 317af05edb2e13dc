"""The value of a position and of each of its moves, as far as the time allows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from time import monotonic
from typing import Literal, NamedTuple

from spline_protocol.messages import Info

from ..client.bundled import start_strongest
from ..client.client import Thought
from ..client.searcher import Searcher
from ..model.events import Advanced, Listener, ignore
from ..model.tournament import Limit
from ..model.variation import Variation
from .budget import LENGTHS_MS, choose_hash_mb
from .solver import OPPOSITE, UNKNOWN, SolverClient, Verdict, final_verdict

ESTIMATE_SHARE = 0.2
LONGEST_ESTIMATE_MS = 2000
# Even where the position is out of reach, a short look at each move finds those that lose at once.
POSITION_SHARE = 0.8


class Estimate(NamedTuple):
    """An engine's opinion, which is no proof."""

    engine: str
    thought: Thought

    @property
    def line(self) -> tuple[str, ...]:
        """The line that it expects, if it gave one that begins with its move; else that move alone."""
        move, pv = self.thought.move, self.thought.pv
        return pv if pv[:1] == (move,) else (move,)


@dataclass
class Analysis:
    """Every value is for the side to move in `variation`. An unsolved position has an `estimate`."""

    variation: Variation
    verdict: Verdict
    moves: dict[str, Verdict]
    estimate: Estimate | None = None

    def moves_that(self, value: Literal["win", "unknown"]) -> list[str]:
        return [move for move, verdict in self.moves.items() if verdict.value == value]


def analyse(
    variation: Variation,
    time_ms: int | None,
    *,
    value_only: bool = False,
    hash_mb: int | None = None,
    opinion: Estimate | None = None,
    listener: Listener = ignore,
) -> Analysis:
    """Analyse a position with an engine of its own. A game with no solver gets only an estimate, or the `opinion`."""
    game = variation.position.game
    analysis = unsolved(variation)
    if game.solvable != "no":
        with SolverClient(game, choose_hash_mb(game, time_ms, hash_mb), listener) as solver:
            analysis = Analyst(solver, variation, time_ms, listener).analyse(value_only)
    elif not opinion and not variation.position.outcome:
        listener(Advanced("estimating"))
        with Searcher(start_strongest(game), listener) as searcher:
            analysis.estimate = estimate(searcher, variation, Limit(movetime_ms=time_ms or LONGEST_ESTIMATE_MS))
    analysis.estimate = opinion or analysis.estimate
    return analysis


def unsolved(variation: Variation) -> Analysis:
    """What the rules alone tell."""
    position = variation.position
    return Analysis(variation, final_verdict(position) or UNKNOWN, dict.fromkeys(position.legal_moves(), UNKNOWN))


def estimate(searcher: Searcher, variation: Variation, limit: Limit) -> Estimate:
    return Estimate(searcher.name, searcher.think(variation, limit))


class Analyst:
    """Spends `time_ms` on the most useful answers first: the value, each move's value, then how long each game is."""

    def __init__(self, solver: SolverClient, variation: Variation, time_ms: int | None, listener: Listener) -> None:
        self._solver = solver
        self._variation = variation
        self._listener = listener
        self._analysis = unsolved(variation)
        self._estimate_ms = min(round(time_ms * ESTIMATE_SHARE), LONGEST_ESTIMATE_MS) if time_ms else 0
        self._deadline = None if time_ms is None else monotonic() + (time_ms - self._estimate_ms) / 1000

    def analyse(self, value_only: bool) -> Analysis:
        analysis = self._analysis
        self._solve_position(1 if value_only else POSITION_SHARE)
        if not value_only:
            self._share_time(analysis.moves_that("unknown"), self._solve_move)
        if analysis.verdict.value == "unknown":
            self._announce("estimating")
            analysis.estimate = estimate(self._solver, self._variation, Limit(movetime_ms=max(self._estimate_ms, 1)))
        if not value_only:
            self._find_best_lines()
        return analysis

    def _solve_position(self, share: float) -> None:
        self._announce("solving")
        analysis = self._analysis
        analysis.verdict = verdict = self._solver.solve(self._variation, self._time_left(share))
        if verdict.value == "loss":
            analysis.moves = dict.fromkeys(analysis.moves, Verdict("loss"))
        elif verdict.best_line:
            analysis.moves[verdict.best_line[0]] = verdict

    def _solve_move(self, move: str, time_ms: int | None) -> bool:
        self._announce(f"solving {move}")
        analysis = self._analysis
        value = self._solver.value_of_move(self._variation, move, time_ms)
        analysis.moves[move] = Verdict(value, best_line=(move,) if value == "win" else ())
        every_move_loses = all(verdict.value == "loss" for verdict in analysis.moves.values())
        if analysis.verdict.value == "unknown" and (value == "win" or every_move_loses):
            analysis.verdict = analysis.moves[move]
        return value != "unknown"

    def _find_best_lines(self) -> None:
        analysis = self._analysis
        if analysis.verdict.value != "unknown":
            self._announce("finding the best line")
            self._deadline = self._deadline and self._deadline + self._estimate_ms / 1000  # It needed no estimate.
            if (verdict := self._solver.solve_to_the_end(self._variation, self._time_left(1 / 2))) != UNKNOWN:
                analysis.verdict = verdict
        self._deadline = self._deadline or monotonic() + LENGTHS_MS / 1000
        self._share_time([move for move, known in analysis.moves.items() if known != UNKNOWN], self._measure_move)

    def _measure_move(self, move: str, time_ms: int | None) -> bool:
        self._announce(f"finding the best line after {move}")
        reply = self._solver.solve_to_the_end(self._variation.then(move), time_ms)
        if reply != UNKNOWN:
            self._analysis.moves[move] = Verdict(OPPOSITE[reply.value], reply.ends_at_ply, (move, *reply.best_line))
        return reply != UNKNOWN

    def _share_time(self, moves: Iterable[str], attempt: Callable[[str, int | None], bool]) -> None:
        """Give each move an equal share, and go round again with what the easy ones left."""
        waiting = list(moves)
        while waiting:
            failed = [
                move for at, move in enumerate(waiting) if not attempt(move, self._time_left(1 / len(waiting[at:])))
            ]
            if len(failed) == len(waiting) or (self._deadline is not None and monotonic() >= self._deadline):
                return
            waiting = failed

    def _time_left(self, share: float) -> int | None:
        return None if self._deadline is None else max(round((self._deadline - monotonic()) * 1000 * share), 1)

    def _announce(self, task: str) -> None:
        self._listener(Advanced(task))
        self._solver.on_info = lambda info: self._listener(Advanced(_describe(task, info)))


def _describe(task: str, info: Info) -> str:
    details = [
        info.currmove and f"trying {info.currmove}",
        info.nodes and f"{info.nodes / 1e6:,.1f}M nodes",
        info.nps and f"{info.nps / 1e6:.1f}M/s",
        info.hashfull and f"table {info.hashfull / 1000:.0%} full",
    ]
    return ", ".join([task, *(detail for detail in details if detail)])
