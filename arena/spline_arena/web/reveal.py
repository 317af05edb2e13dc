"""A finished run, told one match at a time. A step holds nothing of the matches that come after it."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from ..formats import Format
from ..formats.conclusion import Bracket, Conclusion, Ranking, RankingRow, Tie
from ..formats.match_scores import MatchScore, Round, read_rounds
from ..formats.swiss import as_ranking, standings_after
from ..store import RunReader


class Result(NamedTuple):
    """All the games that two engines played in one round. `first` is the better seed."""

    round: int
    first: str
    second: str
    first_points: float
    second_points: float


def can_be_revealed(kind: type[Format]) -> bool:
    """A test of one engine or one pairing has no story of several matches."""
    return kind.has_an_end and not kind.exact_engines


def official_standings(conclusion: Conclusion | None) -> Bracket | Ranking | None:
    """What decides the run, where that is not its ratings."""
    parts = conclusion.parts if conclusion else ()
    return next((part for part in parts if isinstance(part, Bracket | Ranking)), None)


def reveal_step(run: RunReader, official: Bracket | Ranking | None, shown: int) -> dict[str, Any]:
    """What the templates need once `shown` matches are known, with the ids of the last and the next deciding game."""
    results = _bracket_results(official) if isinstance(official, Bracket) else _table_results(run)
    known, coming = results[:shown], results[shown:]
    last, upcoming = known[-1] if known else None, coming[0] if coming else None
    step: dict[str, Any] = {
        "shown": len(known),
        "matches": len(results),
        "last": last,
        "upcoming": upcoming,
        "last_game": last and _deciding_game(run, last),
        "next_game": upcoming and _deciding_game(run, upcoming),
    }
    if isinstance(official, Bracket) and coming:
        step["official"] = _bracket_before(official, coming)
    elif coming:
        step["official"] = _table_after(run.tournament.names, known, is_swiss=official is not None)
    return step


def _bracket_results(bracket: Bracket) -> list[Result]:
    return [
        Result(number, tie.first, tie.second, tie.first_points, tie.second_points)
        for number, ties in enumerate(bracket.rounds.values(), start=1)
        for tie in ties
        if tie.first and tie.second
    ]


def _table_results(run: RunReader) -> list[Result]:
    """The matches in the order of their showing. In each round the best seeds meet last."""
    seed = {name: place for place, name in enumerate(run.tournament.names)}
    results = [
        Result(number, first, second, *score)
        for number, scores in read_rounds(run).items()
        for (first, second), score in scores.items()
        if seed[first] < seed[second]
    ]
    return sorted(results, key=lambda each: (each.round, -seed[each.first] - seed[each.second], seed[each.first]))


def _bracket_before(bracket: Bracket, coming: list[Result]) -> Bracket:
    """The bracket as it stood before these matches."""
    hidden = {(result.round, result.first) for result in coming}
    rounds: dict[str, list[Tie]] = {}
    through: list[str | None] = []
    for number, (title, ties) in enumerate(bracket.rounds.items(), start=1):
        sides = zip(through[::2], through[1::2], strict=True) if through else (tie[:2] for tie in ties)
        rounds[title] = [
            Tie(first, second) if (number, tie.first) in hidden else tie
            for tie, (first, second) in zip(ties, sides, strict=True)
        ]
        through = [tie.winner for tie in rounds[title]]
    return replace(bracket, rounds=rounds, champion=None)


def _table_after(names: list[str], known: list[Result], *, is_swiss: bool) -> Ranking:
    """Engines that are level stay in the order of their seeds."""
    rounds: dict[int, Round] = defaultdict(dict)
    for number, first, second, first_points, second_points in known:
        rounds[number][first, second] = MatchScore(first_points, second_points)
        rounds[number][second, first] = MatchScore(second_points, first_points)
    table = standings_after(names, [*rounds.values()])
    if is_swiss:
        return as_ranking("So far", table)
    table.sort(key=lambda row: (-row.game_points, names.index(row.name)))
    rows = [RankingRow(row.name, [row.game_points, sum(map(bool, row.opponents))]) for row in table]
    return Ranking("So far", ["Game points", "Matches"], rows)


def _deciding_game(run: RunReader, result: Result) -> int | None:
    """The game that put the winner out of reach, or the last of a level match."""
    sides = {result.first, result.second}
    matches = (match for match in run.matches() if match.round == result.round and {match.first, match.second} == sides)
    points, half, deciding = dict.fromkeys(sides, 0.0), (result.first_points + result.second_points) / 2, None
    for game in run.games_with(game_id for match in matches for game_id in match.ids):
        deciding = game.id
        for colour, name in (("white", game.white), ("black", game.black)):
            points[name] += 0.5 if game.winner is None else game.winner == colour
        if max(points.values()) > half:
            break
    return deciding
