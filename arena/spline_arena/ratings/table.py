"""Puts a rating table together."""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from math import ceil

from ..model.records import FORFEIT_REASONS
from ..store import RunReader
from ..store.reader import LAST_ID
from ..support.errors import BadInput
from ..support.text import suggestion
from .belief import Belief
from .converged import Fit
from .lineup import Lineup
from .notes import write_notes
from .pair_statistics import head_to_head
from .results import Rating, Ratings, Results, Standing
from .sequential import fit_sequentially
from .tally import Tally, tally, tally_stages

_PLACES_IN_RESULTS = {"white": (0, 1), "black": (1, 0), None: (2, 2)}


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A large tally is a million small tuples with no cycles, which the collector would go over again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def rate(
    runs: Sequence[RunReader],
    up_to: int = LAST_ID,
    *,
    sequential: bool = False,
    anchor: str | None = None,
    conservative: bool = False,
) -> Ratings:
    """Rate the games with ids up to `up_to`, pooling engines by name. `conservative` ranks by μ - 3σ."""
    counts = tally(runs, up_to)
    lineup = Lineup.of(record for run in runs for record in run.engine_records())
    if anchor is not None and anchor not in lineup.names:
        raise BadInput(f"there is no engine {anchor!r} to anchor on; {suggestion(anchor, lineup.names)}")
    if sequential:
        draws = sum(count for (_, _, winner, _), count in counts.games.items() if winner is None)
        belief = fit_sequentially(lineup.names, runs, up_to, draws / (counts.games.total() + 1))
        return _table(runs, counts, belief.centred_on([anchor]) if anchor else belief, None, anchor, conservative)
    fit = Fit(lineup.names, counts.evidence, lineup.founders)
    return converged_table(runs, counts, lineup, fit, anchor, conservative)


class RunningRatings:
    """Rates a growing run again and again, each time from the last fit. The last digit may differ from `rate`'s."""

    def __init__(self) -> None:
        self._fit: Fit | None = None

    @_without_garbage_collection()
    def renew(self, run: RunReader) -> Ratings:
        counts, lineup = tally([run], LAST_ID), Lineup.of(run.engine_records())
        self._fit = Fit(lineup.names, counts.evidence, lineup.founders, earlier=self._fit)
        return converged_table([run], counts, lineup, self._fit)


def rate_with_history(
    run: RunReader, points: int = 30, period: int | None = None
) -> tuple[Ratings, list[tuple[int, dict[str, Rating]]]]:
    """The table, and at up to `points` stages the number of games and the ratings of all who had played.

    The stages follow the ids, and ids that are `period` apart share a stage.
    """
    period = min(run.last_id(), period or run.last_id()) or 1
    counts, fit, history = Tally([]), None, []
    lineup = Lineup.of(run.engine_records())
    for counts in tally_stages(run, period, ids_per_stage=2 * ceil(period / (2 * points))):
        fit = Fit(lineup.names, counts.evidence, lineup.founders, earlier=fit)
        ratings = fit.belief().centred_on(lineup.yardsticks(counts.players)).ratings()
        history.append((counts.games.total(), {name: ratings[name] for name in ratings if name in counts.players}))
    return converged_table([run], counts, lineup, Fit(lineup.names, counts.evidence, lineup.founders)), history


def converged_table(
    runs: Sequence[RunReader],
    counts: Tally,
    lineup: Lineup,
    fit: Fit,
    anchor: str | None = None,
    conservative: bool = False,
) -> Ratings:
    reference = [anchor] if anchor else lineup.yardsticks(counts.players) if counts.players else []
    belief = fit.belief().centred_on(reference) if reference else fit.belief()
    return _table(runs, counts, belief, fit, reference[0] if len(reference) == 1 else None, conservative)


def _table(
    runs: Sequence[RunReader], counts: Tally, belief: Belief, fit: Fit | None, anchor: str | None, conservative: bool
) -> Ratings:
    """The sequential method has no `fit`."""
    crosstable, by_colour = _results(counts)
    standings = _standings(belief, (fit or belief).chance_better, counts, by_colour, 3 if conservative else 0)
    # One that left a league before its first game will never have a rank.
    active = {record.name for run in runs for record in run.engine_records() if record.status == "active"}
    standings = [standing for standing in standings if standing.rank or standing.name in active]
    duplicates = counts.duplicates_by_pairing().total() if fit else 0
    advantage, colour = fit.advantage_and_colour() if fit else (None, None)
    match = None
    if len(standings) == 2:
        listed = {standing.name for standing in standings}
        first, second = dict.fromkeys(name for run in runs for name in run.tournament.names if name in listed)
        match = head_to_head(first, second, counts.pair_counts(first))
    notes = write_notes(standings, crosstable, duplicates)
    return Ratings(standings, crosstable, _endings(counts), duplicates, advantage, anchor, notes, colour, match)


def _results(counts: Tally) -> tuple[dict[tuple[str, str], Results], dict[tuple[str, str], Results]]:
    """Each engine's, by opponent and by its colour."""
    by_opponent: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    by_colour: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    for (white, black, winner, _), count in counts.games.items():
        for_white, for_black = _PLACES_IN_RESULTS[winner]
        by_opponent[white, black][for_white] += count
        by_opponent[black, white][for_black] += count
        by_colour[white, "white"][for_white] += count
        by_colour[black, "black"][for_black] += count
    return (
        {key: Results(*numbers) for key, numbers in by_opponent.items()},
        {key: Results(*numbers) for key, numbers in by_colour.items()},
    )


def _endings(counts: Tally) -> dict[str, int]:
    endings: Counter[str] = Counter()
    for (_, _, _, reason), count in counts.games.items():
        endings[reason] += count
    return dict(sorted(endings.items(), key=lambda ending: (-ending[1], ending[0])))


def _standings(
    belief: Belief,
    chance_better: Callable[[str, str], float],
    counts: Tally,
    by_colour: dict[tuple[str, str], Results],
    sigmas_off: int,
) -> list[Standing]:
    forfeits: Counter[str] = Counter()
    for (white, black, winner, reason), count in counts.games.items():
        if reason in FORFEIT_REASONS:
            forfeits[black if winner == "white" else white] += count
    ratings = belief.ratings()
    # Rounded, so that engines with the same record are listed by name and not by floating-point noise.
    order = sorted(
        counts.players, key=lambda name: (-round(ratings[name].mu - sigmas_off * ratings[name].sigma, 4), name)
    )
    ranks = {name: rank for rank, name in enumerate(order, start=1)}
    chances = {name: chance_better(name, following) for name, following in pairwise(order)}
    return [
        Standing(
            ranks.get(name),
            name,
            *ratings[name],
            better_than_next=chances.get(name),
            as_white=by_colour.get((name, "white"), Results()),
            as_black=by_colour.get((name, "black"), Results()),
            forfeits=forfeits[name],
        )
        for name in [*order, *sorted(ratings.keys() - counts.players)]
    ]
