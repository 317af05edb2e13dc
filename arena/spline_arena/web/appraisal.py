"""Every move of a position, marked by the solver where it has a proof and by an engine's estimate where not."""

from typing import Any, NamedTuple

from spline_protocol.messages import Score

from ..client.bundled import start_strongest
from ..client.searcher import Searcher
from ..model.tournament import Limit
from ..model.variation import Variation
from ..presentation.analysis import VERBS
from ..presentation.wording import number
from ..solving.analysis import analyse, unsolved
from ..solving.solver import OPPOSITE, Verdict, final_verdict
from ..support.text import plural

USUAL_MS = 1500
LONGER_MS = 8000
HASH_MB = 128

_SIGNS = {"win": "✓", "draw": "=", "loss": "✕"}
_MATE = 1_000_000


class Appraisal(NamedTuple):
    """`tone` is a proven value, or says which way an estimate leans. `merit` orders the moves."""

    move: str
    tone: str
    sign: str
    words: str
    merit: float


def appraise(variation: Variation, *, longer: bool) -> dict[str, Any]:
    """The moves come with the best first. Solving and estimating each get the time."""
    time_ms, position = LONGER_MS if longer else USUAL_MS, variation.position
    analysis = unsolved(variation) if position.game.solvable == "no" else analyse(variation, time_ms, hash_mb=HASH_MB)
    appraisals, open_moves = [], []
    for move, verdict in analysis.moves.items():
        if final := final_verdict(position.play(move)):
            verdict = Verdict(OPPOSITE[final.value], final.ends_at_ply)
        if verdict.value == "unknown":
            open_moves.append(move)
        else:
            appraisals.append(_proven(move, verdict, position.ply))
    if open_moves:
        limit = Limit(movetime_ms=max(time_ms // len(open_moves), 1))
        with Searcher(start_strongest(position.game)) as searcher:
            appraisals += [_estimated(move, searcher.think(variation.then(move), limit).score) for move in open_moves]
    appraisals.sort(key=lambda appraisal: -appraisal.merit)
    return {
        "summary": _summary(position.turn.title(), appraisals, len(open_moves)),
        "proven": not open_moves,
        "moves": [appraisal._asdict() for appraisal in appraisals],
    }


def _proven(move: str, verdict: Verdict, ply: int) -> Appraisal:
    plies = verdict.ends_at_ply and verdict.ends_at_ply - ply
    when = "" if not plies else " at once" if plies == 1 else f" in {plies} plies"
    merit = {"win": 1, "draw": 0, "loss": -1}[verdict.value] * (3 * _MATE - (plies or _MATE))
    return Appraisal(move, verdict.value, _SIGNS[verdict.value], VERBS[verdict.value] + when, merit)


def _estimated(move: str, reply: Score | None) -> Appraisal:
    """`reply` is the other side's score after the move."""
    if reply is None:
        return Appraisal(move, "level", "?", "no estimate", 0)
    own = -reply.value
    tone = "ahead" if own > 0 else "behind" if own < 0 else "level"
    if reply.unit == "mate":
        words = f"estimate: {'wins' if own > 0 else 'loses'}"
        return Appraisal(move, tone, "+#" if own > 0 else "−#", words, (_MATE if own > 0 else -_MATE) - own)
    figure = f"{'+' if own > 0 else ''}{number(own)}"
    return Appraisal(move, tone, figure if abs(own) < 1000 else figure[0] * 2, f"estimate {figure}", own)


def _summary(side: str, appraisals: list[Appraisal], unproven: int) -> str:
    winning = sum(appraisal.tone == "win" for appraisal in appraisals)
    ways = f"{winning} of {plural(len(appraisals), 'move')} {'keeps' if winning == 1 else 'keep'} the win"
    if winning and unproven:
        return f"{side} wins with best play: at least {ways}. A figure is an engine's estimate, with no proof."
    if winning:
        return f"{side} wins with best play: {ways}."
    if unproven:
        return f"Not solved. The figures are an engine's estimates for {side}, and higher is better."
    return f"{side} {VERBS[appraisals[0].tone]} against best play."
