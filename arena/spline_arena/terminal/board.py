"""A position as a coloured picture, with the levels side by side. Every mark also reads without colour."""

import locale
from collections.abc import Sequence
from textwrap import wrap

from rich.text import Text

from spline_rules import Effect, Game, Position
from spline_rules.geometry import FILES

from ..support.text import printable
from .console import results

WIDEST = 80

# The balls sit on a ground of their own, so white and black look right on light and dark terminals alike.
_GROUND = "on color(137)"
_LAST_MOVE_GROUND = "on color(74)"
_WINNING_GROUND = "on color(71)"
_INKS = {"white": "bold color(231)", "black": "color(16)", "red": "bold color(124)", "playable": "color(16)"}
_SYMBOLS = {"white": "●", "black": "●", "red": "●", "playable": "·"}
_LETTERS = {"white": "W", "black": "B", "red": "R", "playable": "."}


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
    colours = ["white", "black", "red"] if rules.has_red else ["white", "black"]
    symbols_and_meanings = [
        *((_cell(colour), colour.title()) for colour in colours),
        (_cell("playable"), "playable"),
        (_cell(None), "no platform yet"),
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
    kinds = {**dict.fromkeys(playable, "playable"), **position.game.balls(position)}
    winning = position.outcome.line if position.outcome else ()
    rows = [Text() for _ in range(level)]
    for rank in reversed(range(side)):
        cells = (geometry.names[geometry.cell_at(level, rank, file)] for file in range(side))
        pictures = (_cell(kinds.get(cell), marks.get(cell, "  "), cell in winning) for cell in cells)
        rows.append(Text.assemble((str(rank + 1), "dim"), *pictures))
    rows.append(Text.assemble(("  " + "  ".join(FILES[:side]), "dim")))
    rows.append(Text.assemble("  ", (f"L{level + 1}", "bold")))
    for row in rows:
        row.pad_right(1 + 3 * side - len(row))
    return rows


def _cell(kind: str | None, marks: str = "  ", is_winning: bool = False) -> Text:
    """A ball or a playable cell between its two marks. A cell with no platform has no `kind`."""
    if kind is None:
        return Text(f"{marks[0]}-{marks[1]}", "dim")
    ground = _WINNING_GROUND if is_winning else _GROUND if marks.isspace() else _LAST_MOVE_GROUND
    symbol = (_SYMBOLS if _shows_coloured_balls() else _LETTERS)[kind]
    return Text(f"{marks[0]}{symbol}{marks[1]}", f"{_INKS[kind]} {ground}")


def _shows_coloured_balls() -> bool:
    console = results()
    # Python writes UTF-8 in the C locale too, so the stream's encoding alone does not tell.
    unicode = not console.options.ascii_only and locale.getencoding().lower().startswith("utf")
    return unicode and console.color_system in ("256", "truecolor") and not console.no_color
