"""A position as a coloured picture, with the levels side by side. Every mark also reads without colour."""

import locale
from typing import NamedTuple

from rich.text import Text

from spline_rules import Position, Side

from .console import results

WIDEST = 80
FILES = "abcdef"

# The balls sit on a ground of their own, so white and black look right on light and dark terminals alike.
_GROUND = "on color(137)"
_LAST_MOVE_GROUND = "on color(74)"
_WINNING_GROUND = "on color(71)"
_BALL_STYLES = {Side.WHITE: "bold color(231)", Side.BLACK: "color(16)"}


class _Symbols(NamedTuple):
    white: str
    black: str
    playable: str
    unsupported: str = "-"


def board(position: Position, last_move: str | None = None) -> Text:
    """`(W)` is the last move, `<.>` the cell that it left, and `*W*` a ball of the winning line."""
    marks = dict.fromkeys(position.outcome.line if position.outcome else (), "**")
    if last_move:
        *origin, target = last_move.lower().split("-")
        marks |= dict.fromkeys(origin, "<>") | {target: "()"}
    levels = [_level(position, level, marks) for level in range(position.game.size)]
    spare = WIDEST - sum(len(level[0]) for level in levels)
    gap = Text(" " * min(3, spare // (len(levels) - 1)))
    rows = [gap.join(part for part in row if part.plain.strip()) for row in zip(*levels, strict=True)]
    return Text("\n", no_wrap=True).join(rows)


def legend() -> Text:
    """One line that explains the symbols of `board`."""
    symbols = _symbols()
    entries = [
        (_ball(Side.WHITE, "  ", _GROUND), "White"),
        (_ball(Side.BLACK, "  ", _GROUND), "Black"),
        (_hole("  ", _GROUND), "playable"),
        (Text(f" {symbols.unsupported} ", "dim"), "no platform yet"),
        (Text("( )", f"color(16) {_LAST_MOVE_GROUND}"), "last move"),
    ]
    return Text("  ").join(Text.assemble(picture, f" {meaning}") for picture, meaning in entries)


def _level(position: Position, level: int, marks: dict[str, str]) -> list[Text]:
    """The rows of one level, top first, all of one width and as many as the base has."""
    geometry = position.game.geometry
    side = geometry.size - level
    playable = geometry.cell_names(geometry.playable(position.white | position.black))
    rows = [Text() for _ in range(level)]
    for rank in reversed(range(side)):
        cells = (geometry.names[geometry.cell_at(level, rank, file)] for file in range(side))
        pictures = (_cell(position, cell, cell in playable, marks.get(cell, "  ")) for cell in cells)
        rows.append(Text.assemble((str(rank + 1), "dim"), *pictures))
    rows.append(Text.assemble(("  " + "  ".join(FILES[:side]), "dim")))
    rows.append(Text.assemble("  ", (f"L{level + 1}", "bold")))
    for row in rows:
        row.pad_right(1 + 3 * side - len(row))
    return rows


def _cell(position: Position, cell: str, playable: bool, marks: str) -> Text:
    winning = position.outcome is not None and cell in position.outcome.line
    ground = _WINNING_GROUND if winning else _GROUND if marks.isspace() else _LAST_MOVE_GROUND
    if side := position.ball_at(cell):
        return _ball(side, marks, ground)
    if playable:
        return _hole(marks, ground)
    return Text(f"{marks[0]}{_symbols().unsupported}{marks[1]}", "dim")


def _ball(side: Side, marks: str, ground: str) -> Text:
    symbol = _symbols().white if side is Side.WHITE else _symbols().black
    return Text(f"{marks[0]}{symbol}{marks[1]}", f"{_BALL_STYLES[side]} {ground}")


def _hole(marks: str, ground: str) -> Text:
    return Text(f"{marks[0]}{_symbols().playable}{marks[1]}", f"color(16) {ground}")


def _symbols() -> _Symbols:
    """Balls that differ only in colour are for a terminal that can show both the ball and the colour."""
    console = results()
    # Python writes UTF-8 in the C locale too, so the stream's encoding alone does not tell.
    unicode = not console.options.ascii_only and locale.getencoding().lower().startswith("utf")
    if unicode and console.color_system in ("256", "truecolor") and not console.no_color:
        return _Symbols("●", "●", "·")
    return _Symbols("W", "B", ".")
