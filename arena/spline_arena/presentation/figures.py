"""How numbers are rounded for people, so that every view agrees."""

from math import floor, log10

from ..ratings import Ratings


def percent(share: float | None) -> str:
    """0% and 100% are kept for the exact values."""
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
