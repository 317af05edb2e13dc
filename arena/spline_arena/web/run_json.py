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

GAMES_A_PAGE = 50
MISTAKE, BLUNDER = "mistake", "blunder"


def identity_of(run: RunReader) -> str:
    """Tells a run from another that has taken its folder's name."""
    tournament = run.tournament
    return f"{run.started} {tournament.seed} {tournament.format} {tournament.board}"


def games_document(run: RunReader, after: int, limit: int, *, public: bool) -> dict[str, Any]:
    """`next` is the `after` that gives the following page, or None at the end."""
    games = list(islice(run.games(after), limit + 1))
    return {
        "total": run.count(),
        "next": games[limit - 1].id if games[limit:] else None,
        "games": [game_as_json(_shown(game, public)) for game in games[:limit]],
    }


def replay_document(run: RunReader, game_id: int, *, public: bool) -> dict[str, Any]:
    if not (stored := run.game(game_id)):
        return {"game": None, "voided": any(game.id == game_id for game in run.voided_games())}
    data = served_game(run.tournament.rules, _shown(stored, public), run.grade(game_id))
    if stored.fault and not public:
        data["report"] = describe_fault(stored.fault)
    return {"game": data, "identity": identity_of(run)}


def list_document(
    run: RunReader, wanted: GameFilter, offset: int | None, around: int, *, public: bool
) -> dict[str, Any]:
    """The page of the list that starts at `offset`, or else the one where the game `around` belongs."""
    names = {printable(name): name for name in run.tournament.names}
    engine, opponent = (names.get(name, name) for name in (wanted.engine, wanted.opponent))
    wanted = GameFilter(engine, opponent, wanted.result)
    erring = _ids_with_errors(run, wanted) if wanted.result in (MISTAKE, BLUNDER) else None
    total = count_matching(run, wanted) if erring is None else len(erring)
    if offset is None:
        place = count_matching(run, wanted, around) if erring is None else sum(other < around for other in erring)
        offset = max(min(place, total - 1), 0) // GAMES_A_PAGE * GAMES_A_PAGE
    ids = matching_ids(run, wanted, offset, GAMES_A_PAGE) if erring is None else erring[offset:][:GAMES_A_PAGE]
    rules, grades = run.tournament.rules, grades_of(run, ids)
    rows = [game_summary(rules, _shown(game, public), grades.get(game.id)) for game in run.games_with(ids)]
    return {"total": total, "offset": offset, "games": rows}


def _ids_with_errors(run: RunReader, wanted: GameFilter) -> list[int]:
    return [
        grade.id
        for grade in run.grades()
        if wanted.seats(grade.white, grade.black)
        and any(
            wanted.engine in ("", grade.mover(error.ply))
            for error in (grade.mistakes if wanted.result == MISTAKE else grade.blunders)
        )
    ]


def _shown(game: GameRecord, public: bool) -> GameRecord:
    return public_game(game) if public else game
