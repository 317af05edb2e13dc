"""Questions for the bundled solver: who wins with best play, and how?"""

from typing import Literal, NamedTuple

from spline_protocol.messages import Info, Solved
from spline_rules import Game, Position

from ..client.answers import OnInfo
from ..client.bundled import STRONGEST, start_bundled
from ..client.searcher import Searcher
from ..model.events import Listener, ignore
from ..model.variation import Variation, winning_at_once
from ..support.errors import BadInput

Value = Literal["win", "loss", "draw", "unknown"]

USUAL_HASH_MB = 256
MOST_VALUES_KEPT = 200_000

OPPOSITE: dict[Value, Value] = {"win": "loss", "loss": "win", "draw": "draw", "unknown": "unknown"}
VERBS = {"win": "wins", "draw": "draws", "loss": "loses"}
"""The best comes first."""


class Verdict(NamedTuple):
    """A value for the side to move. The line starts with a winning move, and is whole if the last ply is known."""

    value: Value
    ends_at_ply: int | None = None
    best_line: tuple[str, ...] = ()


UNKNOWN = Verdict("unknown")


class SolverClient(Searcher):
    """The bundled solver. With no `time_ms`, a question takes as long as it needs. `on_info` gets its reports."""

    def __init__(self, game: Game, hash_mb: int | None = None, listener: Listener = ignore) -> None:
        if game.solvable == "no":
            raise BadInput(f"this needs a solver, and there is none for {game.title}")
        hash_mb = hash_mb or (None if game.solvable == "quickly" else USUAL_HASH_MB)
        super().__init__(start_bundled(STRONGEST, game, hash_mb), listener)
        self.on_info: OnInfo | None = None
        self._known: dict[Position, Verdict] = {}

    def solve(self, variation: Variation, time_ms: int | None = None) -> Verdict:
        if known := final_verdict(variation.position) or self._known.get(variation.position):
            return known
        solved, _ = self._ask(variation, time_ms)
        verdict = Verdict(solved.value, best_line=(solved.move,) if solved.move else ())
        if len(self._known) >= MOST_VALUES_KEPT:
            self._known.clear()
        if verdict.value != "unknown":
            self._known[variation.position] = verdict
        return verdict

    def solve_to_the_end(self, variation: Variation, time_ms: int | None = None) -> Verdict:
        """The verdict with its last ply and its whole line, or else UNKNOWN."""
        if final := final_verdict(variation.position):
            return final
        if move := winning_at_once(variation.position):
            return Verdict("win", variation.position.ply + 1, (move,))
        solved, info = self._ask(variation, time_ms, distance=True)
        if solved.value == "unknown" or info.score is None or info.score.unit != "mate":
            return UNKNOWN
        # The score counts whole moves, and in some games either side's move can end it, so the line gives the ply.
        return Verdict(solved.value, variation.position.ply + len(info.pv), info.pv)

    def value_of_move(self, variation: Variation, move: str, time_ms: int | None = None) -> Value:
        """The value for the side that plays it."""
        return OPPOSITE[self.solve(variation.then(move), time_ms).value]

    def winning_moves(self, variation: Variation, time_ms: int | None = None) -> list[str]:
        """The moves that are proved to win, with this much time for each."""
        proven = self.solve(variation, time_ms).best_line
        moves = variation.position.legal_moves()
        return [move for move in moves if move in proven or self.value_of_move(variation, move, time_ms) == "win"]

    def _ask(self, variation: Variation, time_ms: int | None, distance: bool = False) -> tuple[Solved, Info]:
        answer = self.client.solve(variation.moves, time_ms, distance=distance, fen=variation.fen, on_info=self.on_info)
        self._pass_on_warnings()
        return answer


def final_verdict(position: Position) -> Verdict | None:
    if position.outcome is None:
        return None
    winner = position.outcome.winner
    return Verdict("draw" if winner is None else "win" if winner is position.turn else "loss", position.ply)
