"""What the scores of colour-swapped pairs say about an Elo difference.

Nothing is assumed about how the scores 0, 1/4, 1/2, 3/4 and 1 are distributed. A hypothesis fixes only their mean, and
is judged by the likeliest distribution that has that mean. So pairs that are all alike need no special case.
"""

from collections.abc import Sequence
from math import log, log10
from typing import NamedTuple

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
SPLIT = PAIR_SCORES.index(0.5)
HALF_CHI_SQUARED_95 = 1.9207
SUREST_SCORE = 1 - 1e-9


class EloEstimate(NamedTuple):
    """With its 95% interval, which has no end on a side where the games set none."""

    elo: float
    low: float | None
    high: float | None


def expected_score(elo: float) -> float:
    odds = 10 ** (min(max(elo, -3000), 3000) / 400)
    return odds / (1 + odds)


def elo_of(score: float) -> float:
    return 400 * log10(score / (1 - score))


def log_likelihood_ratio(counts: Sequence[int], elo0: float, elo1: float) -> float:
    return misfit(counts, expected_score(elo0)) - misfit(counts, expected_score(elo1))


def misfit(counts: Sequence[int], mean: float) -> float:
    """The log-likelihood that is lost by insisting on this mean score.

    By Lagrange duality it is the peak, over a tilt t, of the concave sum of n log(1 + t (score - mean)).
    """
    terms = [(count, score - mean) for count, score in zip(counts, PAIR_SCORES, strict=True) if count]
    tilt = _best_tilt(terms, low=-1 / (1 - mean), high=1 / mean)
    return sum(count * log(1 + tilt * gap) for count, gap in terms)


def _best_tilt(terms: list[tuple[int, float]], low: float, high: float) -> float:
    """Newton's method, kept inside a shrinking bracket. The peak is at an end only if an extreme score is missing."""
    if len(terms) < len(PAIR_SCORES):
        for end in (low * SUREST_SCORE, high * SUREST_SCORE):
            if end * sum(count * gap / (1 + end * gap) for count, gap in terms) >= 0:
                return end
    tilt = 0.0
    for _ in range(100):
        slope = curvature = 0.0
        for count, gap in terms:
            ratio = gap / (1 + tilt * gap)
            slope += count * ratio
            curvature += count * ratio * ratio
        if slope * slope < 1e-9 * curvature:
            break
        low, high = (tilt, high) if slope > 0 else (low, tilt)
        tilt += slope / curvature
        if not low < tilt < high:
            tilt = (low + high) / 2
    return tilt


def estimate_elo(counts: Sequence[int]) -> EloEstimate | None:
    pairs = sum(counts)
    if not pairs:
        return None
    score = sum(count * score for count, score in zip(counts, PAIR_SCORES, strict=True)) / pairs
    low, high = (None if score == end else elo_of(_interval_end(counts, score, end)) for end in (0, 1))
    half_a_game = 0.25 / pairs  # Keeps a clean sweep finite.
    return EloEstimate(elo_of(min(max(score, half_a_game), 1 - half_a_game)), low, high)


def _interval_end(counts: Sequence[int], inside: float, outside: float) -> float:
    for _ in range(36):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if misfit(counts, middle) < HALF_CHI_SQUARED_95 else (inside, middle)
    return (inside + outside) / 2
