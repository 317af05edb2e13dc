"""Puts a rating table together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import ceil, sqrt
from statistics import NormalDist

from ..model.records import FORFEIT_REASONS
from ..store import RunReader
from ..store.reader import LAST_ID
from ..support.errors import BadInput
from ..support.text import suggestion
from .evidence import Sample, pairs_between
from .fit import NOISE, Skills, fit_sequentially, fitted_skills
from .libraries import np
from .notes import notes_on
from .results import Rating, Ratings, Results, Standing, entrants_ranks
from .tally import DRAWN, LOST, WON, Tally, tally


def rate(
    runs: Sequence[RunReader],
    up_to: int = LAST_ID,
    *,
    sequential: bool = False,
    anchor: str | None = None,
    conservative: bool = False,
    counts: Tally | None = None,
) -> Ratings:
    """Rate the games with ids up to `up_to`, pooling engines by name. `conservative` ranks by μ - 3σ.

    A caller that already has their tally gives it as `counts`.
    """
    counts = counts or tally(runs, up_to)
    if anchor is not None and anchor not in counts.names:
        raise BadInput(f"there is no engine {anchor!r} to anchor on; {suggestion(anchor, counts.names)}")
    skills = fit_sequentially(counts) if sequential else fitted_skills(counts)
    anchors = [counts.names.index(anchor)] if anchor else [] if sequential else counts.anchors()
    anchor = counts.names[anchors[0]] if len(anchors) == 1 else None
    standings, crosstable = standings_of(counts, skills, anchors, 3 if conservative else 0), _crosstable(counts)
    duplicates = 0 if sequential else counts.duplicates
    advantage, colour = (None, None) if sequential else _advantage_and_colour(counts)
    match = None
    if len(standings) == 2:
        listed = {standing.name for standing in standings}
        first, second = dict.fromkeys(name for run in runs for name in run.tournament.names if name in listed)
        match = Sample(pairs_between(runs, first, second, up_to)).head_to_head(first, second)
    endings = zip(counts.reasons, np.bincount(counts.games["reason"]).tolist(), strict=True)
    commonest_first = dict(sorted(endings, key=lambda ending: (-ending[1], ending[0])))
    notes = list(notes_on(standings, crosstable, duplicates, has_elo=match is not None))
    ranks = ranks_of(runs, standings)
    return Ratings(standings, ranks, crosstable, commonest_first, duplicates, advantage, anchor, notes, colour, match)


def history_of(counts: Tally, points: int = 30, by_pairing: bool = False) -> list[tuple[int, dict[str, Rating]]]:
    """At up to `points` stages, the number of games and the ratings of all who had played.

    The stages follow the ids or, `by_pairing`, take the same number of games from each pairing.
    """
    history, places = [], counts.games["id"] - 1
    if by_pairing:
        order = np.argsort(counts.pairings, kind="stable")
        places[order] = np.arange(len(order)) - np.searchsorted(counts.pairings[order], counts.pairings[order])
    stages = places // (2 * ceil((places.max(initial=0) + 1) / (2 * points)))
    for stage in sorted({*stages.tolist()}):
        so_far = counts.only(stages <= stage)
        ratings = zip(so_far.names, fitted_skills(so_far).ratings(so_far.anchors()), so_far.played, strict=True)
        history.append((len(so_far.games), {name: rating for name, rating, games in ratings if games}))
    return history


def standings_of(counts: Tally, skills: Skills, anchors: list[int], sigmas_off: int = 0) -> list[Standing]:
    """The table's rows, ranked by μ less `sigmas_off` times σ."""
    games, names, ratings, previous = counts.games, counts.names, skills.ratings(anchors), counts.previous_versions()
    as_white, as_black = (
        np.bincount(3 * games[side] + games["result"], minlength=3 * len(names)).reshape(-1, 3).tolist()
        for side in ("white", "black")
    )
    forfeited = games[np.isin(counts.reasons, FORFEIT_REASONS)[games["reason"]]]
    forfeits = Counter(np.where(forfeited["result"] == WON, forfeited["black"], forfeited["white"]).tolist())
    by_name = sorted(range(len(names)), key=names.__getitem__)
    # Rounded, so that engines with the same record are listed by name and not by floating-point noise.
    order = sorted(
        (engine for engine in by_name if counts.played[engine]),
        key=lambda engine: -round(ratings[engine].mu - sigmas_off * ratings[engine].sigma, 4),
    )
    # One that left a league before its first game will never have a rank.
    waiting = [engine for engine in by_name if not counts.played[engine] and counts.engines[engine].status == "active"]
    ranks = {engine: rank for rank, engine in enumerate(order, start=1)}
    above_next = {engine: skills.chance_better(engine, following) for engine, following in pairwise(order)}
    above_previous = {engine: skills.chance_better(engine, previous[engine]) for engine in order if engine in previous}
    return [
        Standing(
            ranks.get(engine),
            names[engine],
            *ratings[engine],
            better_than_next=above_next.get(engine),
            as_white=Results(*(as_white[engine][result] for result in (WON, LOST, DRAWN))),
            as_black=Results(*(as_black[engine][result] for result in (LOST, WON, DRAWN))),
            forfeits=forfeits[engine],
            previous=names[previous[engine]] if engine in previous else None,
            better_than_previous=above_previous.get(engine),
        )
        for engine in order + waiting
    ]


def ranks_of(runs: Sequence[RunReader], standings: Sequence[Standing]) -> dict[str, int]:
    if len(runs) == 1 and runs[0].settings.roster:
        return entrants_ranks(runs[0].state(), standings)
    return {standing.name: standing.rank for standing in standings if standing.rank}


def _crosstable(counts: Tally) -> dict[tuple[str, str], Results]:
    games, names = counts.games, counts.names
    by_result: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    for (white, black, result), count in Counter(games[["white", "black", "result"]].tolist()).items():
        by_result[names[white], names[black]][result] += count
        by_result[names[black], names[white]][WON - result] += count
    return {pairing: Results(won, lost, drawn) for pairing, (lost, drawn, won) in by_result.items()}


def _advantage_and_colour(counts: Tally) -> tuple[Rating, Rating | None]:
    """The leads in skill that would score as the move and White did. They differ only if each side has had the move."""
    leads, movers = [], sorted({*counts.games["mover"].tolist()}) or [0]
    for mover in movers:
        weights = counts.weights * (counts.games["mover"] == mover)
        # One drawn game is added, so that a clean sweep has a finite lead.
        games = weights.sum() + 1
        score = (weights @ counts.games["result"] + DRAWN) / (WON * games)
        lead = NormalDist().inv_cdf(score)
        leads.append(Rating(NOISE * lead, NOISE * sqrt(score * (1 - score) / games) / NormalDist().pdf(lead)))
    if len(leads) == 1:
        return Rating(-leads[0].mu if movers[0] else leads[0].mu, leads[0].sigma), None
    (with_move, without), sigma = (lead.mu for lead in leads), sqrt(sum(lead.sigma**2 for lead in leads)) / 2
    return Rating((with_move - without) / 2, sigma), Rating((with_move + without) / 2, sigma)
