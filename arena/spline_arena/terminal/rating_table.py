"""The rating table as people read it."""

from ..presentation.figures import chance, decimals_for, percent
from ..presentation.head_to_head import describe_head_to_head
from ..ratings import HeadToHead, Ratings, Results, Standing
from .console import results
from .layout import Block, columns, paragraph

CROSSTABLE_CELL = len(" 100%")
CROSSTABLE_NAME = 16


def table_cells(ratings: Ratings) -> tuple[list[str], list[list[str]]]:
    """The heading and the rows. Draws have a column only where there were any."""
    decimals = decimals_for(ratings)
    errors = [f"± {2 * standing.sigma:.{decimals}f}" for standing in ratings.standings]
    width = max((len(error) for row, error in zip(ratings.standings, errors, strict=True) if row.rank), default=0)
    rows, with_draws = [], bool(ratings.white.draws)
    for standing, error in zip(ratings.standings, errors, strict=True):
        spread = "fixed" if standing.name == ratings.anchor else error
        rating = f"{standing.mu:.{decimals}f} {spread:<{width}}" if standing.rank else "unranked"
        rows.append(_row(standing, rating, with_draws))
    return list(rows[0]), [list(row.values()) for row in rows]


def table_blocks(ratings: Ratings) -> list[Block]:
    notes = [line for note in ratings.notes for line in paragraph(note, bullet="Note: ")]
    if not ratings.games:
        return [columns(*table_cells(ratings)), notes]
    key = paragraph(">Next: chance of being better than the next. White, Black: score as that colour.", "dim")
    scores = _head_to_head(ratings.match) if ratings.match else _crosstable(ratings)
    return [columns(*table_cells(ratings)) + key, scores, paragraph(describe_endings(ratings)), notes]


def describe_endings(ratings: Ratings) -> str:
    endings = ", ".join(f"{reason} {count:,}" for reason, count in ratings.endings.items())
    return f"Games ended by: {endings}. White scored {percent(ratings.white.share)}."


def _row(standing: Standing, rating: str, with_draws: bool) -> dict[str, str]:
    total = standing.total
    return {
        "#": str(standing.rank or "-"),
        "Engine": standing.name,
        "μ ± 2σ": rating,
        ">Next": chance(standing.better_than_next),
        "Games": str(total.games),
        "Won": str(total.wins),
        "Lost": str(total.losses),
        **({"Drawn": str(total.draws)} if with_draws else {}),
        "White": percent(standing.as_white.share),
        "Black": percent(standing.as_black.share),
        "Forfeits": str(standing.forfeits),
    }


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
