"""What the scores of colour-swapped pairs say about an Elo difference.

Nothing is assumed about how the scores 0, 1/4, 1/2, 3/4 and 1 are distributed. A hypothesis fixes only their mean, and
is judged by the likeliest distribution that has that mean. So pairs that are all alike need no special case.
"""

from collections.abc import Sequence
from math import copysign, log, log10, sqrt
from statistics import NormalDist
from typing import NamedTuple

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
SPLIT = PAIR_SCORES.index(0.5)
DEVIATIONS_95 = NormalDist().inv_cdf(0.975)
HALF_CHI_SQUARED_95 = DEVIATIONS_95**2 / 2
NELO_PER_DEVIATION = 800 / log(10) / sqrt(2)
SUREST_SCORE = 1 - 1e-9
SCORE_TOLERANCE = 1e-11
FEW_PAIRS = 20
"""Below this, the pairs' own deviation is too uncertain for the usual formulas."""
FEWEST_PAIRS_FOR_ELO = 4
"""With fewer, equal engines would too often win or lose them all."""


class EloEstimate(NamedTuple):
    """An Elo difference and its 95% interval. An end is None where the games set none, or if they are few."""

    elo: float
    low: float | None
    high: float | None


class HeadToHead(NamedTuple):
    """Two engines' result from the first one's side, by fastchess's definitions. The errors are at 95%.

    If all the pairs are alike there is no normalised Elo, and if all are split no likelihood of superiority either.
    """

    first: str
    second: str
    pairs: list[int]
    score: float
    elo: float
    elo_low: float | None
    elo_high: float | None
    elo_error: float | None
    nelo: float | None
    nelo_error: float | None
    los: float | None
    effective_pairs: float
    """The number of pairs from different openings that would tell as much. The figures rest on this."""


def expected_score(elo: float) -> float:
    odds = 10 ** (min(max(elo, -3000), 3000) / 400)
    return odds / (1 + odds)


def elo_of(score: float) -> float:
    return 400 * log10(score / (1 - score))


def log_likelihood_ratio(counts: Sequence[float], elo0: float, elo1: float) -> float:
    return misfit(counts, expected_score(elo0)) - misfit(counts, expected_score(elo1))


def misfit(counts: Sequence[float], mean: float) -> float:
    """The log-likelihood that is lost by insisting on this mean score.

    By Lagrange duality it is the peak, over a tilt t, of the concave sum of n log(1 + t (score - mean)).
    """
    terms = [(count, score - mean) for count, score in zip(counts, PAIR_SCORES, strict=True) if count]
    tilt = _best_tilt(terms, low=-1 / (1 - mean), high=1 / mean)
    return sum(count * log(1 + tilt * gap) for count, gap in terms)


def _best_tilt(terms: list[tuple[float, float]], low: float, high: float) -> float:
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


def estimate_elo(counts: Sequence[float], caution: float = 1) -> EloEstimate | None:
    """The Elo of these pairs, with the score's normal interval as in fastchess, its variance multiplied by `caution`.

    Where that has no width or passes a score of 0 or 1, it also holds the scores that the likelihood does not reject.
    """
    pairs = sum(counts)
    if not pairs:
        return None
    score, deviation = score_and_deviation(counts)
    half_a_game = 0.25 / max(pairs, 1)  # Keeps a clean sweep finite.
    elo = elo_of(score if 0 < score < 1 else min(max(score, half_a_game), 1 - half_a_game))
    if round(pairs) < FEWEST_PAIRS_FOR_ELO:
        return EloEstimate(elo, None, None)
    # With few pairs, each score is tested against the deviation about itself, as in Wilson's interval.
    room = pairs / caution - (DEVIATIONS_95**2 if round(pairs) < FEW_PAIRS else 0)
    error = DEVIATIONS_95 * deviation / sqrt(room) if room > 0 else 0
    low, high = score - error, score + error
    if not 0 < low < high < 1:
        lowest, highest = likely_scores(counts, caution * HALF_CHI_SQUARED_95)
        low, high = min(lowest, low) if low > 0 else lowest, max(highest, high) if high < 1 else highest
    return EloEstimate(elo, elo_of(low) if low > 0 else None, elo_of(high) if high < 1 else None)


def head_to_head(
    first: str, second: str, counts: Sequence[int], weights: Sequence[float], caution: float = 1
) -> HeadToHead | None:
    """The figures for `counts` pairs that gave `first` 0, ½, 1, 1½ and 2 points, or None if there are none.

    `weights` are the effective numbers of those pairs, where openings were played again.
    """
    if (estimate := estimate_elo(weights, caution)) is None:
        return None
    pairs, (score, deviation) = sum(weights), score_and_deviation(weights)
    error = None if estimate.low is None or estimate.high is None else (estimate.high - estimate.low) / 2
    nelo = nelo_error = los = None
    if deviation:
        lead = (score - 0.5) / deviation
        nelo, nelo_error = lead * NELO_PER_DEVIATION, DEVIATIONS_95 * sqrt(caution / pairs) * NELO_PER_DEVIATION
        los = NormalDist().cdf(lead * sqrt(pairs / caution / (1 + lead**2 if round(pairs) < FEW_PAIRS else 1)))
    elif score != 0.5:
        # The normal formula would be certain after one pair, so this comes from the likelihood, as the interval does.
        los = NormalDist().cdf(copysign(sqrt(2 * misfit(weights, 0.5) / caution), score - 0.5))
    return HeadToHead(first, second, list(counts), score, *estimate, error, nelo, nelo_error, los, pairs)


def score_and_deviation(counts: Sequence[float]) -> tuple[float, float]:
    """The mean and the standard deviation of a pair's score."""
    pairs, terms = sum(counts), [term for term in zip(counts, PAIR_SCORES, strict=True) if term[0]]
    if len(terms) == 1:
        return terms[0][1], 0  # A fractional count would leave rounding errors in these.
    mean = sum(count * score for count, score in terms) / pairs
    return mean, sqrt(sum(count * (score - mean) ** 2 for count, score in terms) / pairs)


def likely_scores(counts: Sequence[float], most_misfit: float) -> tuple[float, float]:
    """The lowest and the highest mean score whose misfit is under `most_misfit`."""
    score = score_and_deviation(counts)[0]

    def end_towards(outside: float) -> float:
        inside = score
        while abs(outside - inside) > SCORE_TOLERANCE:
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if misfit(counts, middle) < most_misfit else (inside, middle)
        return (inside + outside) / 2

    return end_towards(0), end_towards(1)
