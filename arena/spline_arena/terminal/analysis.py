"""An analysis, as JSON and as text."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Any

from rich.text import Text

from spline_protocol.messages import Score

from ..solving.analysis import Analysis, Estimate
from ..solving.budget import LENGTHS_MS
from ..solving.solver import UNKNOWN, VERBS, Verdict
from ..support.text import duration, plural
from .board import board_after
from .layout import Block, paragraph

_STYLES = {"win": "green", "draw": "", "loss": "red"}
WIDEST_ROW = 80


def as_json(analysis: Analysis) -> dict[str, Any]:
    return {
        **analysis.verdict._asdict(),
        "to_move": analysis.variation.position.turn,
        "winning": analysis.moves_that("win"),
        "unsolved": analysis.moves_that("unknown"),
        "moves": [{"move": move, **verdict._asdict()} for move, verdict in analysis.moves.items()],
        "estimate": analysis.estimate and _estimate_as_json(analysis.estimate),
    }


def _estimate_as_json(estimate: Estimate) -> dict[str, Any]:
    move, score, depth, nodes, *_ = estimate.thought
    figures = {"score": score and str(score), "depth": depth, "nodes": nodes}
    return {"engine": estimate.engine, "move": move, **figures, "best_line": estimate.line}


def as_text(analysis: Analysis, value_only: bool, time_ms: int | None) -> Iterator[Block]:
    moves, verdict = analysis.variation.moves, analysis.verdict
    yield [board_after(analysis.variation.position.game, moves, analysis.variation.fen)]
    summary = paragraph(_headline(analysis, time_ms), "bold")
    if verdict.ends_at_ply:
        summary += paragraph(" ".join(verdict.best_line), bullet="Best line: ")
    if analysis.estimate:
        summary += _describe_estimate(analysis.estimate, analysis)
    yield summary
    if value_only:
        return
    if solved := {move: verdict for move, verdict in analysis.moves.items() if verdict.value != "unknown"}:
        yield _table_of_moves(solved) + paragraph(" ".join(analysis.moves_that("unknown")), bullet="Unsolved: ")
    if verdict.value != "unknown" and not all(move.ends_at_ply for move in analysis.moves.values()):
        spent = duration(time_ms or LENGTHS_MS)
        yield paragraph(f"{spent} was too short to follow every move to the end; --time gives more.")


def _headline(analysis: Analysis, time_ms: int | None) -> str:
    position, verdict = analysis.variation.position, analysis.verdict
    if outcome := position.outcome:
        result = f"{outcome.winner.title()} won" if outcome.winner else "it was drawn"
        return f"The game is over: {result} on ply {position.ply}, {position.game.describe_ending(position)}."
    mover = f"{position.turn.title()} to move"
    if position.game.solvable == "no":
        return f"{mover}. There is no solver for {position.game.title}, so nothing is proved."
    if verdict.value == "unknown":
        return f"{mover}. Not solved{f' in {duration(time_ms)}; --time gives more' if time_ms else ''}."
    move = f" by {verdict.best_line[0]}" if verdict.value == "win" else ""
    end = f", on ply {verdict.ends_at_ply} with best play" if verdict.ends_at_ply else ""
    return f"{mover} {VERBS[verdict.value]}{move}{end}."


def _describe_estimate(estimate: Estimate, analysis: Analysis) -> Block:
    move, score, depth, nodes, *_ = estimate.thought
    value = analysis.moves.get(move, UNKNOWN).value
    words = [f"{estimate.engine} would play {move}" + (f", which {VERBS[value]}." if value in VERBS else ".")]
    if score:
        words.append(f"It sees {_describe_score(score)} for {analysis.variation.position.turn.title()}.")
    if search := describe_search(depth, nodes):
        words.append(f"Its search: {search}.")
    likely = " ".join(estimate.line) if len(estimate.line) > 1 else ""
    return paragraph(" ".join(words), bullet="Estimate: ") + paragraph(likely, bullet="Likely line: ")


def _describe_score(score: Score) -> str:
    if score.unit == "cp":
        return f"{score.value / 100:+.2f}"
    return f"a {'win' if score.value > 0 else 'loss'} in {plural(abs(score.value), 'move')}"


def _table_of_moves(moves: dict[str, Verdict]) -> Block:
    width = max(map(len, ["Move", *moves]))
    rows = [Text(f"{'Move':{width}}  Result  On ply  Then", "bold")]
    for move, verdict in sorted(moves.items(), key=lambda item: _best_first(item[1])):
        result = f"{VERBS[verdict.value]:6}", _STYLES[verdict.value]
        row = Text.assemble(f"{move:{width}}  ", result, f"  {verdict.ends_at_ply or '?':>6}")
        if rest := " ".join(verdict.best_line[1:]):
            row.append("  " + shorten(rest, WIDEST_ROW - len(row) - 2, placeholder=" ...", break_on_hyphens=False))
        rows.append(row)
    return rows


def _best_first(verdict: Verdict) -> tuple[int, float]:
    """A sort key: the fastest win first, and the fastest loss last. An unknown length counts as the longest."""
    length = verdict.ends_at_ply or float("inf")
    return list(VERBS).index(verdict.value), length if verdict.value == "win" else -length


def describe_search(depth: int | None, nodes: int | None) -> str:
    """A search's depth and nodes in words, or nothing if the engine gave neither."""
    parts = (None if depth is None else f"depth {depth}", None if nodes is None else plural(nodes, "node"))
    return ", ".join(filter(None, parts))
