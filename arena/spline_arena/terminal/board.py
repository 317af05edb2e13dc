"""A position as a coloured picture, with the levels side by side. Every mark also reads without colour."""

import locale
from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from rich.text import Text

from spline_rules import Colour, Effect, Game, Position
from spline_rules.geometry import FILES

from ..support.text import printable
from .console import results

WIDEST = 80

# The balls sit on a ground of their own, so white and black look right on light and dark terminals alike.
_GROUND = "on color(137)"
_LAST_MOVE_GROUND = "on color(74)"
_WINNING_GROUND = "on color(71)"
_BALL_STYLES = {"white": "bold color(231)", "black": "color(16)", "red": "bold color(124)"}


class _Symbols(NamedTuple):
    white: str
    black: str
    red: str
    playable: str
    unsupported: str = "-"


def board(position: Position, last: Effect | None = None) -> Text:
    """The picture of a position.

    `*W*` is a ball of the winning line. The last move put down `(W)`, lifted a ball from `<.>`, made `vWv` drop and
    took one off `x.x`. Below the levels come the balls taken off, and the game's counts.
    """
    last = last or Effect()
    marks = dict.fromkeys(position.outcome.line if position.outcome else (), "**")
    marks |= {target: "vv" for _, target in last.dropped if target not in marks}
    marks |= {origin: "<>" for origin, _ in last.moved}
    marks |= dict.fromkeys([*dict(last.placed), *dict(last.moved).values()], "()")
    marks |= dict.fromkeys(last.removed, "xx")
    levels = [_level(position, level, marks) for level in range(position.game.size)]
    spare = WIDEST - sum(len(level[0]) for level in levels)
    gap = Text(" " * min(3, spare // (len(levels) - 1)))
    rows = [gap.join(part for part in row if part.plain.strip()) for row in zip(*levels, strict=True)]
    return Text("\n", no_wrap=True).join([*rows, *map(Text, _captions(position, last))])


def board_after(rules: Game, moves: Sequence[str], fen: str | None = None) -> Text:
    start = rules.start() if fen is None else rules.from_fen(fen)
    if not moves:
        return board(start)
    before = start.after(moves[:-1])
    return board(before.play(moves[-1]), rules.effect(before, moves[-1]))


def legend(rules: Game) -> Text:
    """One line that explains the symbols of `board`."""
    colours: list[Colour] = ["white", "black", "red"] if rules.has_red else ["white", "black"]
    symbols_and_meanings = [
        *((_ball(colour, "  ", _GROUND), colour.title()) for colour in colours),
        (_hole("  ", _GROUND), "playable"),
        (Text(f" {_symbols().unsupported} ", "dim"), "no platform yet"),
        (Text("( )", f"color(16) {_LAST_MOVE_GROUND}"), "last move"),
    ]
    return Text("  ").join(Text.assemble(picture, f" {meaning}") for picture, meaning in symbols_and_meanings)


def _captions(position: Position, last: Effect) -> list[str]:
    sentences = [f"Taken off: {' '.join(last.removed)}."] if last.removed else []
    for label, (white, black) in position.game.counts(position).items():
        sentences.append(printable(f"{label.capitalize()}: White {white}, Black {black}."))
    return [line for sentence in sentences for line in wrap(sentence, WIDEST)]


def _level(position: Position, level: int, marks: dict[str, str]) -> list[Text]:
    """The rows of one level, top first, all of one width and as many as the base has."""
    geometry = position.game.geometry
    side = geometry.size - level
    playable = geometry.cell_names(geometry.playable(position.white | position.black))
    balls = position.game.balls(position)
    rows = [Text() for _ in range(level)]
    for rank in reversed(range(side)):
        cells = (geometry.names[geometry.cell_at(level, rank, file)] for file in range(side))
        pictures = (_cell(position, cell, balls.get(cell), cell in playable, marks.get(cell, "  ")) for cell in cells)
        rows.append(Text.assemble((str(rank + 1), "dim"), *pictures))
    rows.append(Text.assemble(("  " + "  ".join(FILES[:side]), "dim")))
    rows.append(Text.assemble("  ", (f"L{level + 1}", "bold")))
    for row in rows:
        row.pad_right(1 + 3 * side - len(row))
    return rows


def _cell(position: Position, cell: str, colour: Colour | None, playable: bool, marks: str) -> Text:
    winning = position.outcome is not None and cell in position.outcome.line
    ground = _WINNING_GROUND if winning else _GROUND if marks.isspace() else _LAST_MOVE_GROUND
    if colour:
        return _ball(colour, marks, ground)
    if playable:
        return _hole(marks, ground)
    return Text(f"{marks[0]}{_symbols().unsupported}{marks[1]}", "dim")


def _ball(colour: Colour, marks: str, ground: str) -> Text:
    return Text(f"{marks[0]}{getattr(_symbols(), colour)}{marks[1]}", f"{_BALL_STYLES[colour]} {ground}")


def _hole(marks: str, ground: str) -> Text:
    return Text(f"{marks[0]}{_symbols().playable}{marks[1]}", f"color(16) {ground}")


def _symbols() -> _Symbols:
    """The symbol of each kind of ball.

    Balls that differ only in colour are for a terminal that can show both the ball and the colour.
    """
    console = results()
    # Python writes UTF-8 in the C locale too, so the stream's encoding alone does not tell.
    unicode = not console.options.ascii_only and locale.getencoding().lower().startswith("utf")
    if unicode and console.color_system in ("256", "truecolor") and not console.no_color:
        return _Symbols("●", "●", "●", "·")
    return _Symbols("W", "B", "R", ".")
