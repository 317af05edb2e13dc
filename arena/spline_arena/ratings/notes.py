"""Says in plain words what the games cannot tell."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from ..support.text import MOST_LISTED, listing, plural
from .results import Results, Standing

SURE = 0.975
GAMES_TO_BLAME_COLOUR = 20
ONE_SIDED = 0.95

Crosstable = Mapping[tuple[str, str], Results]


def write_notes(standings: Sequence[Standing], crosstable: Crosstable, duplicates: int) -> list[str]:
    if not crosstable:
        return ["No games have finished, so nobody has a rank yet."]
    played = [standing.name for standing in standings if standing.total.games]
    groups = _groups(played, crosstable)
    notes = [
        _idle([standing.name for standing in standings if not standing.total.games]),
        _never_met(groups),
        _too_close(standings, groups),
        *(_clean_sweeps(group, crosstable) for group in groups[:MOST_LISTED]),
        _colour_decides(sum((standing.as_white for standing in standings), Results())),
        _duplicates(duplicates),
    ]
    return [note for note in notes if note]


def _idle(names: list[str]) -> str | None:
    return f"No games yet, and so no rank, for {listing(names)}." if names else None


def _groups(names: list[str], crosstable: Crosstable) -> list[list[str]]:
    """The sets of engines that are linked by games, each in the order of `names`."""
    opponents: dict[str, set[str]] = defaultdict(set)
    for name, opponent in crosstable:
        opponents[name].add(opponent)
    groups, unplaced = [], set(names)
    for name in names:
        if name in unplaced:
            found, newest = {name}, {name}
            while newest := {opponent for member in newest for opponent in opponents[member]} - found:
                found |= newest
            groups.append([member for member in names if member in found])
            unplaced -= found
    return groups


def _never_met(groups: list[list[str]]) -> str | None:
    if len(groups) == 1:
        return None
    listed = listing([f"({listing(group)})" for group in groups])
    return f"These groups never met, so ratings compare only within each: {listed}."


def _too_close(standings: Sequence[Standing], groups: list[list[str]]) -> str | None:
    group_of = {name: number for number, group in enumerate(groups) for name in group}
    pairs = [
        f"{upper.name} from {lower.name}"
        for upper, lower in pairwise(standings)
        if lower.rank
        and group_of[lower.name] == group_of[upper.name]
        and 1 - SURE < (upper.better_than_next or 0) < SURE
    ]
    return f"The games cannot separate {listing(pairs, 'or')}." if pairs else None


def _clean_sweeps(group: list[str], crosstable: Crosstable) -> str | None:
    """Find the places in the ranking where nobody below took a point from anybody above."""
    places = {name: place for place, name in enumerate(group)}
    lowest_to_score = list(range(len(group)))
    for (name, opponent), score in crosstable.items():
        if name in places and (score.losses or score.draws):
            lowest_to_score[places[name]] = max(lowest_to_score[places[name]], places[opponent])
    cuts = [
        f"between {group[place]} and {group[place + 1]}"
        for place, lowest in enumerate(accumulate(lowest_to_score[:-1], max))
        if lowest == place
    ]
    if not cuts:
        return None
    gaps = listing(cuts, "or")
    return f"The games cannot tell how wide the gap is {gaps}: nobody lower took a point from anybody higher."


def _colour_decides(white: Results) -> str | None:
    side, wins = ("White", white.wins) if white.wins > white.losses else ("Black", white.losses)
    if white.games < GAMES_TO_BLAME_COLOUR or wins < ONE_SIDED * white.games:
        return None
    return f"{side} won {wins:,} of {white.games:,} games: these openings say more about the colours than the engines."


def _duplicates(count: int) -> str | None:
    if not count:
        return None
    return (
        f"{plural(count, 'duplicate game')} repeated another move for move, so an opening that was played again "
        "added little or nothing. More openings would give new games."
    )
