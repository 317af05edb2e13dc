"""Columns and paragraphs for the terminal. Users' text is made printable here, and a name is never cut short."""

from collections.abc import Container, Iterable, Mapping, Sequence
from textwrap import wrap

from rich.cells import cell_len
from rich.text import Text

from ..support.text import printable
from .console import results

WIDEST_PARAGRAPH = 100
NARROWEST_NAME = 8

Block = list[Text]


def columns(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> Block:
    """A table of a rank, a name and then numbers. A name too long for the terminal gets a line of its own."""
    cells = [[printable(cell) for cell in row] for row in (heading, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    gaps = len(widths) - 1
    gap = "  " if sum(widths) + 2 * gaps <= results().width else " "
    room = results().width - (sum(widths) - widths[1]) - len(gap) * gaps
    name_width = min(widths[1], max(room, NARROWEST_NAME))
    lines = []
    for rank, name, *numbers in cells:
        start = f"{rank.rjust(widths[0])}{gap}{name}"
        if cell_len(name) > name_width:
            lines.append(Text(start))
            start = ""
        start = pad(start, widths[0] + len(gap) + name_width)
        lines.append(Text(gap.join([start, *map(str.rjust, numbers, widths[2:])]).rstrip()))
    lines[0].stylize("bold")
    return lines


def plain_table(rows: Sequence[Mapping[str, str]], styles: Sequence[str] = (), right: Container[str] = ()) -> Block:
    """A table of rows that are keyed by their headings. A column that would be empty is left out."""
    rows = [{heading: printable(cell) for heading, cell in row.items()} for row in rows]
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    widths = {heading: max(cell_len(heading), *(cell_len(row[heading]) for row in rows)) for heading in headings}

    def line(cells: Mapping[str, str], style: str) -> Text:
        padded = (cells[key].rjust(widths[key]) if key in right else pad(cells[key], widths[key]) for key in headings)
        return Text("  ".join(padded).rstrip(), style)

    lines = [line(row, style) for row, style in zip(rows, styles or [""] * len(rows), strict=True)]
    return [line({heading: printable(heading) for heading in headings}, "bold"), *lines]


def pad(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def paragraph(text: str, style: str = "", bullet: str = "") -> Block:
    width = max(min(results().width, WIDEST_PARAGRAPH), 20)
    lines = wrap(
        printable(text),
        width,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [Text(line, style) for line in lines]


def print_blocks(blocks: Iterable[Block]) -> None:
    """Print the blocks that are not empty, with a blank line between them."""
    results().print(Text("\n\n").join(Text("\n").join(block) for block in blocks if block), soft_wrap=True)
