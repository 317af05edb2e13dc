"""Decides whether an entrant scores a required share of the points against a yardstick."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..store.results import PlayedPair
from .evidence import Sample
from .pair_statistics import likely_scores, misfit, score_and_deviation

DEFAULT_GAMES = 600
MOST_MISFIT = 4.0
"""The log-likelihood that rules a score out. One look at the games would need 1.92, but each pair brings a look."""


class Verdict(NamedTuple):
    """The verdict on an entrant's games. `score` is its share of the points.

    The true share is from `low` to `high` about 95% of the time, wherever the games stopped. The result is `close`
    if that range holds the required share.
    """

    games: int
    score: float
    low: float
    high: float
    result: Literal["pass", "fail", "close"]


def mark(
    pairs: Iterable[PlayedPair], share: float, most_games: int = DEFAULT_GAMES, book_size: int = 0
) -> Verdict | None:
    """Judge an entrant's pairs against a `share` between 0 and 1, or return None while more are needed.

    They come in schedule order, and give it White first. They are read until the result is clear, `most_games` are
    reached, or the openings have no more to tell. Later pairs change nothing, so the mark does not depend on how many
    games were under way at that moment.
    """
    sample = Sample()
    for pair in pairs:
        sample.add(pair)
        weights = sample.weights()
        is_clear = misfit(weights, share) >= MOST_MISFIT
        if is_clear or sample.is_exhausted(book_size) or 2 * (sample.pairs + 1) > most_games:
            score, (low, high) = score_and_deviation(weights)[0], likely_scores(weights, MOST_MISFIT)
            if not is_clear:
                return Verdict(2 * sample.pairs, score, low, high, "close")
            return Verdict(2 * sample.pairs, score, low, high, "pass" if score >= share else "fail")
    return None
