"""What the terminal shows of a run: at its end, on Ctrl-C and in `arena ratings`."""

from rich.text import Text

from ..presentation.efforts import effort_cells
from ..presentation.overview import Advice, Overview
from ..support.text import printable
from .conclusion import conclusion_blocks
from .console import note
from .layout import Block, columns, paragraph, print_blocks
from .rating_table import table_blocks


def print_overview(overview: Overview) -> None:
    blocks = [paragraph(overview.title, "bold"), *table_blocks(overview.ratings)]
    print_blocks([*blocks, *conclusion_blocks(overview.conclusion), *map(_advice, overview.advice)])


def print_efforts(overview: Overview) -> None:
    """On stderr, so that the same games always give the same stdout."""
    if not overview.efforts:
        return
    heading, rows = effort_cells(overview.efforts)
    ranks = {standing.name: str(standing.rank or "-") for standing in overview.ratings.standings}
    table = columns(["#", *heading], ([ranks[row[0]], *row] for row in rows))
    note("\n".join(["", *(line.plain for line in table), ""]))


def _advice(advice: Advice) -> Block:
    """The command is never wrapped, so that it can be copied."""
    return [*paragraph(advice.text, bullet="Note: "), Text(f"      {printable(advice.command)}")]
