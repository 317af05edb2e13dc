"""What the server sends of a stored run as JSON: the command line's documents, and the games for its own page."""

from itertools import islice
from typing import Any

from ..model.records import GameRecord, describe_fault
from ..presentation.game_list import game_as_json
from ..report.public import public_game
from ..report.replay import game_summary, served_game
from ..store import RunReader
from ..store.selections import GameFilter, count_matching, grades_of, matching_ids
from ..support.text import printable
from .queries import GamesQuery, ListQuery

GAMES_A_PAGE = 50


def identity_of(run: RunReader) -> str:
    """Tells a run from another that has taken its folder's name."""
    tournament = run.tournament
    return f"{run.started} {tournament.seed} {tournament.format} {tournament.board}"


def games_document(run: RunReader, asked: GamesQuery, *, public: bool) -> dict[str, Any]:
    """`next` is the `after` that gives the following page, or None at the end."""
    rest = run.games(asked.after)
    games = list(islice(rest, asked.limit))
    return {
        "total": run.count(),
        "next": games[-1].id if next(rest, None) else None,
        "games": [game_as_json(_shown(game, public)) for game in games],
    }


def replay_document(run: RunReader, game_id: int, *, public: bool) -> dict[str, Any]:
    if not (stored := run.game(game_id)):
        return {"game": None, "voided": any(game.id == game_id for game in run.voided_games())}
    data = served_game(run.tournament.rules, _shown(stored, public), run.grade(game_id))
    if stored.fault and not public:
        data["report"] = describe_fault(stored.fault)
    return {"game": data, "identity": identity_of(run)}


def list_document(run: RunReader, asked: ListQuery, *, public: bool) -> dict[str, Any]:
    """The page of the list that starts at the query's `offset`, or else the one where the game `around` belongs."""
    names = {printable(name): name for name in run.tournament.names}
    wanted = GameFilter(names.get(asked.engine, asked.engine), names.get(asked.opponent, asked.opponent), asked.result)
    total, offset = count_matching(run, wanted), asked.offset
    if offset is None:
        place = max(min(count_matching(run, wanted, asked.around), total - 1), 0)
        offset = place - place % GAMES_A_PAGE
    ids = matching_ids(run, wanted, offset, GAMES_A_PAGE)
    rules, grades = run.tournament.rules, grades_of(run, ids)
    rows = [game_summary(rules, _shown(game, public), grades.get(game.id)) for game in run.games_with(ids)]
    return {"total": total, "offset": offset, "games": rows}


def _shown(game: GameRecord, public: bool) -> GameRecord:
    return public_game(game) if public else game
