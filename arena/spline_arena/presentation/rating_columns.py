"""The rating table's columns, each declared once for every view and export, and the sentences under the table."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from ..ratings.pair_statistics import SPLIT, HeadToHead
from ..ratings.results import Ratings, Standing
from .figures import chance, decimals_for, percent

SHARE_WORTH_A_MENTION = 0.9

View = Literal["terminal", "page"]


class Column(NamedTuple):
    """A figure of a Standing, which is found by its `attribute`.

    CSV and JSON have it under its `key`, in the order of COLUMNS. The terminal and the page have it if it has a
    heading for them, in the order of `place`, after the rank, the name and μ ± 2σ, which each view draws itself.
    """

    attribute: str
    key: str | None
    place: int = 0
    terminal: str | None = None
    page: str | None = None
    text: Callable[[Any], str] = str
    is_shown: Callable[[Ratings], bool] = lambda ratings: True

    def value(self, standing: Standing) -> Any:
        return attrgetter(self.attribute)(standing)


COLUMNS = (
    Column("rank", "rank"),
    Column("name", "name"),
    Column("mu", "mu"),
    Column("sigma", "sigma"),
    Column("total.games", "games", 2, "Games", "Games"),
    Column("total.wins", "wins", 3, "Won", "Won"),
    Column("total.losses", "losses", 4, "Lost", "Lost"),
    Column("total.draws", "draws", 5, "Drawn", "Drawn", is_shown=lambda ratings: ratings.white.draws > 0),
    Column("total.share", None, 6, page="Score", text=percent),
    Column("forfeits", "forfeits", 9, "Forfeits"),
    Column("as_white.share", "white_score", 7, "White", text=percent),
    Column("as_black.share", "black_score", 8, "Black", text=percent),
    Column("better_than_next", "better_than_next", 1, ">Next", "Above next", text=chance),
)


def columns_for(ratings: Ratings, view: View) -> list[Column]:
    shown = (column for column in COLUMNS if getattr(column, view) and column.is_shown(ratings))
    return sorted(shown, key=attrgetter("place"))


def standing_as_json(standing: Standing, ratings: Ratings) -> dict[str, Any]:
    """An engine's row in JSON and CSV."""
    values = {column.key: column.value(standing) for column in COLUMNS if column.key}
    values["rank"] = ratings.ranks.get(standing.name)
    return {key: round(value, 6) if isinstance(value, float) else value for key, value in values.items()}


def table_cells(ratings: Ratings) -> tuple[list[str], list[list[str]]]:
    """The heading and the rows, for the terminal and Markdown."""
    decimals, columns = decimals_for(ratings), columns_for(ratings, "terminal")
    errors = [f"± {2 * standing.sigma:.{decimals}f}" for standing in ratings.standings]
    width = max((len(error) for row, error in zip(ratings.standings, errors, strict=True) if row.rank), default=0)
    rows = []
    for standing, error in zip(ratings.standings, errors, strict=True):
        spread = "fixed" if standing.name == ratings.anchor else error
        rating = f"{standing.mu:.{decimals}f} {spread:<{width}}" if standing.rank else "unranked"
        figures = (column.text(column.value(standing)) for column in columns)
        rows.append([str(ratings.ranks.get(standing.name, "-")), standing.name, rating, *figures])
    return ["#", "Engine", "μ ± 2σ", *(str(column.terminal) for column in columns)], rows


def describe_endings(ratings: Ratings) -> str:
    endings = ", ".join(f"{reason} {count:,}" for reason, count in ratings.endings.items())
    return f"Games ended by: {endings}. White scored {percent(ratings.white.share)}."


def describe_pairs(match: HeadToHead) -> list[str]:
    """The score and the Elo difference, as sentences."""
    counts = match.pairs
    won, split, lost = sum(counts[SPLIT + 1 :]), counts[SPLIT], sum(counts[:SPLIT])
    score = f"{match.first} scored {percent(match.score)} against {match.second}"
    sentences = [f"{score}. Pairs: {won:,} won, {split:,} split, {lost:,} lost."]
    if match.effective_pairs < SHARE_WORTH_A_MENTION * sum(counts):
        sentences.append(f"Pairs from one opening ended alike, so they count as {match.effective_pairs:,.0f}.")
    return [*sentences, f"Elo difference: {_elo(match)}."]


def describe_head_to_head(match: HeadToHead) -> list[str]:
    """The same, and the further figures that fastchess gives."""
    sentences = [*describe_pairs(match), f"Pairs by points, 0 to 2: {match.pairs}."]
    return sentences if match.elo_low is None and match.elo_high is None else [*sentences, _normalised(match)]


def _normalised(match: HeadToHead) -> str:
    if match.los is None:
        return "Normalised Elo and likelihood of superiority (LOS): none, as every pair was split."
    nelo = "none, as all pairs were alike" if match.nelo is None else f"{match.nelo:+.0f} ± {match.nelo_error:.0f}"
    los = ">99.9%" if match.los > 0.999 else "<0.1%" if match.los < 0.001 else f"{match.los:.1%}"
    return f"Normalised Elo: {nelo}. Likelihood of superiority (LOS): {los}."


def _elo(match: HeadToHead) -> str:
    if match.elo_low is None and match.elo_high is None:
        return "unknown, as there are too few games from different openings"
    if match.elo_low is None:
        return f"at most {match.elo_high:+.0f} (95% interval, with no lower end)"
    if match.elo_high is None:
        return f"at least {match.elo_low:+.0f} (95% interval, with no upper end)"
    return f"{match.elo:+.0f} (95% interval {match.elo_low:+.0f} to {match.elo_high:+.0f})"
