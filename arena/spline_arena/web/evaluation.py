"""The value of every move of a position: the solver's where it has a proof, and an engine's estimate where not."""

from collections import defaultdict
from collections.abc import Sequence
from time import monotonic
from typing import Any, NamedTuple

from spline_protocol.messages import Score

from ..client.bundled import start_strongest
from ..client.searcher import Searcher
from ..model.tournament import Limit
from ..model.variation import Variation, up_to_symmetry
from ..solving.analysis import analyse, unsolved
from ..solving.judge import expected_score
from ..solving.solver import OPPOSITE, VERBS, Verdict, final_verdict
from ..support.text import plural

USUAL_MS = 1500
LONGER_MS = 8000
HASH_MB = 128
DEEPEST = 48
PERCENT_STEP = 5

_SIGNS = {"win": "✓", "draw": "=", "loss": "✕"}
# How far from 50% an estimate is at least, and its words when above and below.
_LEADS = ((45, "likely wins", "likely loses"), (25, "well ahead", "well behind"), (10, "ahead", "behind"))


class MoveValue(NamedTuple):
    """`tone` is a proven value, or says which way an estimate leans. The best move has the highest `merit`."""

    move: str
    tone: str
    sign: str
    words: str
    merit: float


def evaluate_moves(variation: Variation, *, longer: bool) -> dict[str, Any]:
    """A summary, and every move's value with the best first. The solver and the estimates each get the whole time."""
    time_ms, position = LONGER_MS if longer else USUAL_MS, variation.position
    analysis = unsolved(variation) if position.game.solvable == "no" else analyse(variation, time_ms, hash_mb=HASH_MB)
    verdicts = dict(analysis.moves)
    # Moves whose boards are turns or reflections of each other are judged once, so that they cannot look unequal.
    twins: dict[object, list[str]] = defaultdict(list)
    for move in verdicts:
        after = position.play(move)
        twins[up_to_symmetry(after)].append(move)
        if final := final_verdict(after):
            verdicts[move] = Verdict(OPPOSITE[final.value], final.ends_at_ply)
    values, unproven = [], []
    for moves in twins.values():
        proofs = {move: verdicts[move] for move in moves if verdicts[move].value != "unknown"}
        # Where a position can recur, a proof depends on the earlier boards too.
        if proofs and position.game.only_adds_balls:
            proofs = dict.fromkeys(moves, max(proofs.values(), key=lambda proof: proof.ends_at_ply or 0))
        values += [_proven(move, proof, position.ply) for move, proof in proofs.items()]
        if rest := [move for move in moves if move not in proofs]:
            unproven.append(rest)
    replies = _search_alike([variation.then(moves[0]) for moves in unproven], time_ms) if unproven else []
    values += [_estimated(move, reply) for moves, reply in zip(unproven, replies, strict=True) for move in moves]
    values.sort(key=lambda value: -value.merit)
    return {
        "summary": _summary(position.turn.title(), values, estimated=bool(unproven)),
        "proven": not unproven,
        "moves": [value._asdict() for value in values],
    }


def _search_alike(variations: Sequence[Variation], time_ms: int) -> list[Score | None]:
    """Their scores at the greatest depth to which all could be searched, since scores swing from depth to depth."""
    with Searcher(start_strongest(variations[0].position.game)) as searcher:
        deadline = monotonic() + time_ms / 1000
        first = Limit(depth=1, movetime_ms=max(time_ms // len(variations), 1))
        scores = [searcher.think(variation, first).score for variation in variations]
        for depth in range(2, DEEPEST + 1):
            deeper = []
            for variation in variations:
                # The engine keeps a little of its time in hand, so it is given more than will be waited for.
                limit = Limit(depth=depth, movetime_ms=max(round((deadline - monotonic()) * 1000), 0) + 100)
                deeper.append(searcher.think(variation, limit).score)
                if monotonic() >= deadline:
                    return scores
            scores = deeper
        return scores


def _proven(move: str, verdict: Verdict, ply: int) -> MoveValue:
    plies = verdict.ends_at_ply and verdict.ends_at_ply - ply
    when = "" if not plies else " at once" if plies == 1 else f" in {plies} plies"
    merit = 0.5 + {"win": 1, "draw": 0, "loss": -1}[verdict.value] * (1 + (1 / plies if plies else 0))
    return MoveValue(move, verdict.value, _SIGNS[verdict.value], VERBS[verdict.value] + when, merit)


def _estimated(move: str, reply: Score | None) -> MoveValue:
    """A move's value from the other side's score after it. An estimate is never shown as 0% or 100%."""
    if reply is None:
        return MoveValue(move, "level", "?", "no estimate", 0.5)
    chances = 1 - expected_score(reply)
    percent = min(max(round(100 * chances / PERCENT_STEP) * PERCENT_STEP, PERCENT_STEP), 100 - PERCENT_STEP)
    for least, above, below in _LEADS:
        if abs(percent - 50) >= least:
            tone, words = ("ahead", above) if percent > 50 else ("behind", below)
            return MoveValue(move, tone, f"{percent}%", words, chances)
    return MoveValue(move, "level", f"{percent}%", "about even", chances)


def _summary(side: str, values: list[MoveValue], *, estimated: bool) -> str:
    winning = sum(value.tone == "win" for value in values)
    ways = f"{winning} of {plural(len(values), 'move')} {'keeps' if winning == 1 else 'keep'} the win"
    if winning and estimated:
        return f"{side} wins with best play: at least {ways}. A percentage is only an estimate."
    if winning:
        return f"{side} wins with best play: {ways}."
    if estimated:
        return f"Not solved. A percentage is an engine's estimate of {side}'s chances after that move."
    return f"{side} {VERBS[values[0].tone]} against best play."
