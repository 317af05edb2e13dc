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
from .fit import Fit
from .notes import write_notes
from .participants import Participants
from .results import Rating, Ratings, Results, Standing
from .skills import Skills, fit_sequentially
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
    participants = Participants.of(record for run in runs for record in run.engine_records())
    if anchor is not None and anchor not in participants.names:
        raise BadInput(f"there is no engine {anchor!r} to anchor on; {suggestion(anchor, participants.names)}")
    if sequential:
        draws = sum(count for (_, _, winner, _), count in counts.games.items() if winner is None)
        skills = fit_sequentially(participants.names, runs, up_to, draws / (counts.games.total() + 1))
        skills = skills.centred_on([anchor]) if anchor else skills
        return _table(runs, counts, participants, skills, None, anchor, conservative)
    fit = fit_of(counts, participants)
    return fitted_table(runs, counts, participants, fit, anchor, conservative)


class RunningRatings:
    """Rates a growing run again and again, each time from the last fit. The last digit may differ from `rate`'s."""

    def __init__(self) -> None:
        self._fit: Fit | None = None

    @_without_garbage_collection()
    def renew(self, run: RunReader) -> Ratings:
        counts, participants = tally([run], LAST_ID), Participants.of(run.engine_records())
        self._fit = fit_of(counts, participants, self._fit)
        return fitted_table([run], counts, participants, self._fit)


def rate_with_history(
    run: RunReader, points: int = 30, period: int | None = None
) -> tuple[Ratings, list[tuple[int, dict[str, Rating]]]]:
    """The table, and at up to `points` stages the number of games and the ratings of all who had played.

    The stages follow the ids, and ids that are `period` apart share a stage.
    """
    period = min(run.last_id(), period or run.last_id()) or 1
    counts, fit, history = Tally([], {}, one_opening=False), None, []
    participants = Participants.of(run.engine_records())
    for counts in tally_stages(run, period, ids_per_stage=2 * ceil(period / (2 * points))):
        fit = fit_of(counts, participants, fit)
        ratings = fit.skills().centred_on(participants.anchors(counts.players)).ratings()
        history.append((counts.games.total(), {name: ratings[name] for name in ratings if name in counts.players}))
    return fitted_table([run], counts, participants, fit_of(counts, participants)), history


def fit_of(counts: Tally, participants: Participants, earlier: Fit | None = None) -> Fit:
    return Fit(participants.names, counts.evidence, participants.founders, earlier, counts.one_opening)


def fitted_table(
    runs: Sequence[RunReader],
    counts: Tally,
    participants: Participants,
    fit: Fit,
    anchor: str | None = None,
    conservative: bool = False,
) -> Ratings:
    reference = [anchor] if anchor else participants.anchors(counts.players) if counts.players else []
    skills = fit.skills().centred_on(reference) if reference else fit.skills()
    return _table(runs, counts, participants, skills, fit, reference[0] if len(reference) == 1 else None, conservative)


def _table(
    runs: Sequence[RunReader],
    counts: Tally,
    participants: Participants,
    skills: Skills,
    fit: Fit | None,
    anchor: str | None,
    conservative: bool,
) -> Ratings:
    """The sequential method has no `fit`."""
    crosstable, by_colour = _results(counts)
    previous = participants.previous_versions(counts.players)
    standings = _standings(skills, (fit or skills).chance_better, counts, by_colour, previous, 3 if conservative else 0)
    # One that left a league before its first game will never have a rank.
    active = {record.name for run in runs for record in run.engine_records() if record.status == "active"}
    standings = [standing for standing in standings if standing.rank or standing.name in active]
    duplicates = counts.duplicates if fit else 0
    advantage, colour = fit.advantage_and_colour() if fit else (None, None)
    match = None
    if len(standings) == 2:
        listed = {standing.name for standing in standings}
        first, second = dict.fromkeys(name for run in runs for name in run.tournament.names if name in listed)
        match = counts.head_to_head(first, second)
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
    skills: Skills,
    chance_better: Callable[[str, str], float],
    counts: Tally,
    by_colour: dict[tuple[str, str], Results],
    previous: dict[str, str],
    sigmas_off: int,
) -> list[Standing]:
    forfeits: Counter[str] = Counter()
    for (white, black, winner, reason), count in counts.games.items():
        if reason in FORFEIT_REASONS:
            forfeits[black if winner == "white" else white] += count
    ratings = skills.ratings()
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
            previous=previous.get(name),
            better_than_previous=chance_better(name, previous[name]) if name in previous and name in ranks else None,
        )
        for name in [*order, *sorted(ratings.keys() - counts.players)]
    ]
