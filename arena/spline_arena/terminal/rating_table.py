"""The rating table as people read it."""

from ..presentation.figures import percent
from ..presentation.head_to_head import describe_head_to_head
from ..presentation.rating_columns import describe_endings, table_cells
from ..ratings import HeadToHead, Ratings, Results
from .console import results
from .layout import Block, columns, paragraph

CROSSTABLE_CELL = len(" 100%")
CROSSTABLE_NAME = 16


def table_blocks(ratings: Ratings) -> list[Block]:
    notes = [line for note in ratings.notes for line in paragraph(note, bullet="Note: ")]
    if not ratings.games:
        return [columns(*table_cells(ratings)), notes]
    key = paragraph(">Next: chance of being better than the next. White, Black: score as that colour.", "dim")
    scores = _head_to_head(ratings.match) if ratings.match else _crosstable(ratings)
    return [columns(*table_cells(ratings)) + key, scores, paragraph(describe_endings(ratings)), notes]


def _head_to_head(match: HeadToHead) -> Block:
    heading, *figures = describe_head_to_head(match)
    return paragraph(heading) + [line for sentence in figures for line in paragraph(sentence, bullet="  ")]


def _crosstable(ratings: Ratings) -> Block:
    standings = [standing for standing in ratings.standings if standing.rank]
    if len(standings) * CROSSTABLE_CELL + CROSSTABLE_NAME > results().width:
        return paragraph("The crosstable is too wide to print; arena report and arena ratings --format json have it.")
    rows = []
    for standing in standings:
        scores = (ratings.crosstable.get((standing.name, other.name), Results()) for other in standings)
        rows.append([str(standing.rank), standing.name, *(percent(score.share) for score in scores)])
    return columns(["#", "Score v", *(f"#{standing.rank}".rjust(4) for standing in standings)], rows)
