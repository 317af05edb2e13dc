"""What the terminal shows of a run: at its end, on Ctrl-C and in `arena ratings`."""

from collections.abc import Sequence

from ..ratings import Ratings, rate
from ..store import RunReader
from ..support.text import plural
from .layout import paragraph, print_blocks
from .outcome import outcome_blocks
from .rating_table import table_blocks


def print_summary(run: RunReader) -> None:
    print_ratings([run], rate([run]))


def print_ratings(runs: Sequence[RunReader], ratings: Ratings) -> None:
    outcome = outcome_blocks(runs[0]) if len(runs) == 1 else []
    print_blocks([paragraph(_title(runs, ratings), "bold"), *table_blocks(ratings), *outcome])


def _title(runs: Sequence[RunReader], ratings: Ratings) -> str:
    tournament = runs[0].tournament
    played = f"{plural(ratings.games, 'game')} of {tournament.size}x{tournament.size} {tournament.game}"
    if len(runs) > 1:
        return f"{len(runs)} runs pooled: {played}"
    return f"{tournament.name}: {tournament.format}, {played}"
