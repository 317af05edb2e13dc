"""The trueskill library's own update, one game at a time in schedule order."""

from collections.abc import Sequence
from contextlib import suppress

from ..store import RunReader
from ..store.tallies import results_in_order
from .belief import Belief
from .libraries import np, trueskill


def fit_sequentially(names: list[str], runs: Sequence[RunReader], up_to: int, draw_rate: float) -> Belief:
    model = trueskill.TrueSkill(draw_probability=draw_rate)
    ratings = {name: model.create_rating() for name in names}
    for run in runs:
        for white, black, winner in results_in_order(run, up_to):
            first, second = (black, white) if winner == "black" else (white, black)
            # The library raises on a gap too wide for its arithmetic; the ratings then stay as they are.
            with suppress(FloatingPointError):
                ratings[first], ratings[second] = trueskill.rate_1vs1(
                    ratings[first], ratings[second], drawn=winner is None, env=model
                )
    variances = np.diag([ratings[name].sigma ** 2 for name in names])
    return Belief(names, np.array([ratings[name].mu for name in names]), variances)
