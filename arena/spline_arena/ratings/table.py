"""Puts a rating table together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from math import ceil

from ..model.records import FORFEIT_REASONS
from ..store import RunReader
from ..support.errors import BadInput
from ..support.text import suggestion
from .belief import Belief
from .converged import TOLERANCE, fit
from .notes import write_notes
from .results import Rating, Ratings, Results, Standing
from .sequential import fit_sequentially
from .tally import LAST_ID, Tally, tally, tally_stages

CHART_TOLERANCE = 3e-3

_WHITE_RESULT = {"white": 0, "black": 1, None: 2}


def rate(
    runs: Sequence[RunReader],
    up_to: int = LAST_ID,
    *,
    sequential: bool = False,
    anchor: str | None = None,
    conservative: bool = False,
) -> Ratings:
    """Rate the games with ids up to `up_to`, pooling engines by name. `conservative` ranks by μ - 3σ."""
    names = sorted({name for run in runs for name in run.tournament.names})
    if anchor is not None and anchor not in names:
        raise BadInput(f"there is no engine {anchor!r} to anchor on; {suggestion(anchor, names)}")
    counts = tally(runs, up_to)
    if sequential:
        draws = sum(count for (_, _, winner, _), count in counts.games.items() if winner is None)
        belief = fit_sequentially(names, runs, up_to, draws / (counts.games.total() + 1))
    else:
        belief = _centred_fit(names, counts)
    if anchor is not None:
        belief = belief.centred_on([anchor])
    return _table(belief, counts, anchor, 0 if sequential else counts.duplicates, sigmas_off=3 if conservative else 0)


def rate_with_history(run: RunReader, points: int = 30) -> tuple[Ratings, list[tuple[int, dict[str, Rating]]]]:
    """The table, and at up to `points` stages the number of games and the ratings of all who had played.

    Where every match is known from the start, a stage is the first so many games of each. Otherwise it follows the ids.
    """
    period = run.last_id() or 1
    if run.tournament.format in ("round-robin", "gauntlet"):
        period = min(period, run.tournament.games)
    counts, history = Tally(), []
    for stage in tally_stages(run, period, ids_per_stage=2 * ceil(period / (2 * points))):
        counts.update(stage)
        history.append((counts.games.total(), _centred_fit(_players(counts), counts, CHART_TOLERANCE).ratings()))
    return _table(_centred_fit(run.tournament.names, counts), counts, None, counts.duplicates, sigmas_off=0), history


def _table(belief: Belief, counts: Tally, anchor: str | None, duplicates: int, sigmas_off: int) -> Ratings:
    by_colours = _white_scores(counts)
    standings, crosstable = _standings(belief, counts, by_colours, sigmas_off), _crosstable(by_colours)
    notes = write_notes(standings, crosstable, duplicates)
    return Ratings(standings, crosstable, _endings(counts), duplicates, belief.advantage, anchor, notes)


def _centred_fit(names: list[str], counts: Tally, tolerance: float = TOLERANCE) -> Belief:
    # An engine that has not played stays out of the centre, where it would widen every other engine's interval.
    return fit(names, counts.evidence, tolerance=tolerance).centred_on(set(_players(counts) or names))


def _players(counts: Tally) -> list[str]:
    return list({name for white, black, _, _ in counts.games for name in (white, black)})


def _white_scores(counts: Tally) -> dict[tuple[str, str], Results]:
    results: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    for (white, black, winner, _), count in counts.games.items():
        results[white, black][_WHITE_RESULT[winner]] += count
    return {colours: Results(*result) for colours, result in results.items()}


def _crosstable(by_colours: dict[tuple[str, str], Results]) -> dict[tuple[str, str], Results]:
    crosstable = dict(by_colours)
    for (white, black), score in by_colours.items():
        crosstable[black, white] = by_colours.get((black, white), Results()) + score.opposite
    return crosstable


def _endings(counts: Tally) -> dict[str, int]:
    endings: Counter[str] = Counter()
    for (_, _, _, reason), count in counts.games.items():
        endings[reason] += count
    return dict(sorted(endings.items(), key=lambda ending: (-ending[1], ending[0])))


def _standings(
    belief: Belief, counts: Tally, by_colours: dict[tuple[str, str], Results], sigmas_off: int
) -> list[Standing]:
    as_white: dict[str, Results] = defaultdict(Results)
    against_black: dict[str, Results] = defaultdict(Results)
    for (white, black), score in by_colours.items():
        as_white[white] += score
        against_black[black] += score
    forfeits: Counter[str] = Counter()
    for (white, black, winner, reason), count in counts.games.items():
        if reason in FORFEIT_REASONS:
            forfeits[black if winner == "white" else white] += count
    ratings = belief.ratings()
    # Rounded, so that engines with the same record are listed by name and not by floating-point noise.
    order = sorted(ratings, key=lambda name: (-round(ratings[name].mu - sigmas_off * ratings[name].sigma, 6), name))
    return [
        Standing(
            rank,
            name,
            *ratings[name],
            better_than_next=None if following is None else belief.chance_better(name, following),
            as_white=as_white[name],
            as_black=against_black[name].opposite,
            forfeits=forfeits[name],
        )
        for rank, (name, following) in enumerate(zip_longest(order, order[1:]), start=1)
    ]
