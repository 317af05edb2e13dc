"""Says in plain words what the games cannot tell."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from ..support.text import MOST_LISTED, listing, plural
from .results import Results, Standing

SURE = 0.975
GAMES_TO_BLAME_COLOUR = 20
ONE_SIDED = 0.95

Crosstable = Mapping[tuple[str, str], Results]


def notes_on(standings: Sequence[Standing], crosstable: Crosstable, duplicates: int, has_elo: bool) -> Iterator[str]:
    """Where two engines have an Elo difference, that and their verdict say whether they are too close."""
    if not crosstable:
        yield "No games have been rated, so nobody has a rank."
        return
    if idle := [standing.name for standing in standings if not standing.total.games]:
        yield f"No games yet, and so no rank, for {listing(idle)}."
    groups = _groups([standing.name for standing in standings if standing.total.games], crosstable)
    if len(groups) > 1:
        listed = listing([f"({listing(group)})" for group in groups])
        yield f"These groups never met, so ratings compare only within each: {listed}."
    if not has_elo and (neighbours := _too_close(standings, groups)):
        yield f"The games cannot separate {listing(neighbours, 'or')}."
    for group in groups[:MOST_LISTED]:
        if gaps := _clean_sweeps(group, crosstable):
            cause = "nobody lower took a point from anybody higher"
            yield f"The games cannot tell how wide the gap is {listing(gaps, 'or')}: {cause}."
    white = sum((standing.as_white for standing in standings), Results())
    side, wins = ("White", white.wins) if white.wins > white.losses else ("Black", white.losses)
    if white.games >= GAMES_TO_BLAME_COLOUR and wins >= ONE_SIDED * white.games:
        meaning = "these openings say more about the colours than the engines"
        yield f"{side} won {wins:,} of {white.games:,} games: {meaning}."
    if duplicates:
        yield (
            f"{plural(duplicates, 'duplicate game')} repeated another move for move, so an opening that was played "
            "again added little or nothing. More openings would give new games."
        )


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


def _too_close(standings: Sequence[Standing], groups: list[list[str]]) -> list[str]:
    group_of = {name: number for number, group in enumerate(groups) for name in group}
    return [
        f"{upper.name} from {lower.name}"
        for upper, lower in pairwise(standings)
        if lower.rank
        and group_of[lower.name] == group_of[upper.name]
        and 1 - SURE < (upper.better_than_next or 0) < SURE
    ]


def _clean_sweeps(group: list[str], crosstable: Crosstable) -> list[str]:
    """The places in the ranking where nobody below took a point from anybody above."""
    places = {name: place for place, name in enumerate(group)}
    lowest_to_score = list(range(len(group)))
    for (name, opponent), score in crosstable.items():
        if name in places and (score.losses or score.draws):
            lowest_to_score[places[name]] = max(lowest_to_score[places[name]], places[opponent])
    return [
        f"between {group[place]} and {group[place + 1]}"
        for place, lowest in enumerate(accumulate(lowest_to_score[:-1], max))
        if lowest == place
    ]
