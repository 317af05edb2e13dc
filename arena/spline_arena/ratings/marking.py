"""Decides whether an entrant scores a required share of the points against a yardstick."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..store.results import PlayedPair
from .evidence import Sample
from .pair_statistics import likely_scores, misfit, score_and_deviation

DEFAULT_GAMES = 600
MOST_MISFIT = 4.0
"""The log-likelihood that rules a score out. One look at the games would need 1.92, but each pair brings a look."""


class MarkSoFar(NamedTuple):
    """The verdict on an entrant's games so far. `score` is the share of the points, and None before the first pair.

    The true share is from `low` to `high` about 95% of the time, wherever the games stopped. The result is `close`
    while that range holds the required share. `finished` says that no more games should be played.
    """

    games: int
    score: float | None
    low: float
    high: float
    result: Literal["pass", "fail", "close"]
    finished: bool


def mark(pairs: Iterable[PlayedPair], share: float, most_games: int = DEFAULT_GAMES, book_size: int = 0) -> MarkSoFar:
    """Judge an entrant's pairs, which come in schedule order and give it White first, against a `share` from 0 to 1.

    They are read until the result is clear, `most_games` are reached, or the openings have no more to tell. Later
    pairs change nothing, so the mark does not depend on how many games were under way at that moment.
    """
    sample, finished = Sample(), False
    for pair in pairs:
        sample.add(pair)
        finished = _is_clear(sample, share) or sample.is_exhausted(book_size) or 2 * (sample.pairs + 1) > most_games
        if finished:
            break
    if not sample.pairs:
        return MarkSoFar(0, None, 0, 1, "close", finished=most_games < 2)
    weights = sample.weights()
    score, (low, high) = score_and_deviation(weights)[0], likely_scores(weights, MOST_MISFIT)
    if not _is_clear(sample, share):
        return MarkSoFar(2 * sample.pairs, score, low, high, "close", finished)
    return MarkSoFar(2 * sample.pairs, score, low, high, "pass" if score >= share else "fail", finished)


def _is_clear(sample: Sample, share: float) -> bool:
    weights = sample.weights()
    if share in (0, 1):
        # Any score reaches 0. One dropped point rules out 1, and no number of wins can prove it.
        return share == 0 or any(weights[:-1])
    return misfit(weights, share) >= MOST_MISFIT
