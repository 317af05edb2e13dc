"""The cells of the rating table, for the terminal and for Markdown."""

from ..ratings import Ratings, Standing
from .figures import chance, decimals_for, percent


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
    return list(rows[0]) if rows else ["#", "Engine"], [list(row.values()) for row in rows]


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
