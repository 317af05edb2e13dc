"""What the terminal shows of a run: at its end, on Ctrl-C and in `arena ratings`."""

from rich.text import Text

from ..presentation.overview import Advice, Overview
from ..support.text import printable
from .conclusion import conclusion_blocks
from .layout import Block, paragraph, print_blocks
from .rating_table import table_blocks


def print_overview(overview: Overview) -> None:
    blocks = [paragraph(overview.title, "bold"), *table_blocks(overview.ratings)]
    print_blocks([*blocks, *conclusion_blocks(overview.conclusion), *map(_advice, overview.advice)])


def _advice(advice: Advice) -> Block:
    """The command is never wrapped, so that it can be copied."""
    return [*paragraph(advice.text, bullet="Note: "), Text(f"      {printable(advice.command)}")]
