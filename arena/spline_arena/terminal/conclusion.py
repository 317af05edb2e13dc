"""What a format has to show beyond the ratings: a verdict, a bracket or match points."""

from rich.cells import cell_len
from rich.text import Text

from ..formats.conclusion import Bracket, Conclusion, Findings, Part, Ranking, Snippet, Tie
from ..support.text import printable
from .layout import Block, columns, pad, paragraph


def conclusion_blocks(conclusion: Conclusion | None) -> list[Block]:
    return [block for part in conclusion.parts for block in _blocks(part)] if conclusion else []


def _blocks(part: Part) -> list[Block]:
    match part:
        case Findings(heading, evidence, verdict):
            lines = [line for sentence in evidence for line in paragraph(sentence, bullet="  ")]
            return [paragraph(heading) + lines + paragraph(verdict, "bold")]
        case Ranking(heading, titles, rows):
            cells = [[str(rank), row.name, *map(_points, row.figures)] for rank, row in enumerate(rows, start=1)]
            return [paragraph(heading) + columns(["#", "Engine", *titles], cells)]
        case Snippet(text):
            return [[Text(printable(text))]]
        case Bracket():
            return _bracket(part)
    return []


def _bracket(bracket: Bracket) -> list[Block]:
    every_tie = [tie for ties in bracket.rounds.values() for tie in ties]
    width = max(cell_len(printable(name or "")) for tie in every_tie for name in (tie.first, tie.second))
    blocks = [[Text(name, "bold"), *(Text(_tie(tie, width)) for tie in ties)] for name, ties in bracket.rounds.items()]
    if any(tie.how_decided for tie in every_tie):
        blocks.append(paragraph(bracket.tie_break_rule, "dim"))
    if bracket.champion:
        blocks.append(paragraph(f"Winner: {bracket.champion}", "bold"))
    return blocks


def _tie(tie: Tie, width: int) -> str:
    first, second = (pad(printable(name or "?"), width) for name in (tie.first, tie.second))
    if tie.decided_by == "bye":
        return f"  {first}  {'bye':^11}".rstrip()
    played = tie.first_points + tie.second_points
    score = f"{_points(tie.first_points):>4} - {_points(tie.second_points):<4}" if played else f"{'v':^11}"
    result = f"-> {printable(tie.winner)} {tie.how_decided}" if tie.winner else ""
    return f"  {first}  {score}  {second}  {result}".rstrip()


def _points(points: float) -> str:
    return f"{points:.1f}".removesuffix(".0")
