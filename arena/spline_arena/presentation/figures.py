"""How numbers are written for people, so that every view agrees."""

from math import floor, log10

from ..ratings.results import Ratings, Results


def percent(share: float | None) -> str:
    """A share as a whole percentage. 0% and 100% are kept for the exact values."""
    if share is None:
        return "-"
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.01), 0.99):.0%}"


def chance(probability: float | None) -> str:
    if probability is None:
        return "-"
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else percent(probability)


def decimals_for(ratings: Ratings) -> int:
    """Enough decimals for μ ± 2σ that no interval reads as ± 0."""
    narrowest = min((2 * row.sigma for row in ratings.standings if row.name != ratings.anchor and row.rank), default=1)
    return max(1, -floor(log10(narrowest)))


_REASONS = {"illegal": "illegal move", "line": "a line"}


def reason_in_words(reason: str) -> str:
    return _REASONS.get(reason, reason.replace("-", " "))


def number(value: float) -> str:
    return f"{round(value, 6) + 0:,.10g}".replace("-", "−")


def short_number(value: float) -> str:
    size, suffix = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{value / size:g}{suffix}"


def microseconds(time: float) -> str:
    size, unit = (1e6, "s") if time >= 999_500 else (1e3, "ms") if time >= 1e3 else (1, "µs")
    return f"{number(float(f'{time / size:.3g}'))} {unit}"


def won_drawn_lost(score: Results) -> str:
    """Wins and losses, then any draws."""
    return f"{score.wins}–{score.losses}" + (f"–{score.draws}" if score.draws else "")
