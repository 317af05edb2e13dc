"""A run's games as a table, JSON Lines or PGN. Each is made one game at a time, so any number fit."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from textwrap import fill

from rich.cells import cell_len

from ..model.records import GameRecord
from ..store import RunReader
from ..support.text import printable
from ..terminal.layout import pad

RESULTS = {"white": "1-0", "black": "0-1", None: "1/2-1/2"}

_TERMINATIONS = {"time": "time forfeit", "illegal": "rules infraction", "crash": "abandoned"}
_PGN_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"'})


def as_table(run: RunReader) -> Iterator[str]:
    names = {name: printable(name) for name in run.tournament.names}
    width = max(map(cell_len, ["White", *names.values()]))
    digits = len(str(run.last_id()))

    def line(
        game_id: object, round_number: object, white: str, black: str, result: str, plies: object, why: str
    ) -> str:
        players = f"{pad(white, width)}  {pad(black, width)}"
        return f"{game_id:>{max(digits, 2)}}  {round_number:>5}  {players}  {result:<7}  {plies:>5}  {why}\n"

    yield line("ID", "Round", "White", "Black", "Result", "Plies", "Reason")
    for game in run.games():
        white, black = names[game.white], names[game.black]
        yield line(game.id, game.round, white, black, RESULTS[game.winner], len(game.moves), game.reason)


def as_jsonl(run: RunReader) -> Iterator[str]:
    for game in run.games():
        fields = game._asdict()
        fields.update(fault=game.fault and asdict(game.fault), transcript=None)
        present = {key: value for key, value in fields.items() if value is not None or key == "winner"}
        yield json.dumps(present) + "\n"


def as_pgn(run: RunReader) -> Iterator[str]:
    tournament, date = run.tournament, run.started[:10].replace("-", ".")
    for game in run.games():
        tags = {
            "Event": tournament.name,
            "Site": "?",
            "Date": date,
            "Round": game.round,
            "White": game.white,
            "Black": game.black,
            "Result": RESULTS[game.winner],
            "Variant": tournament.game,
            "Size": tournament.size,
            "GameId": game.id,
            "OpeningPlies": game.opening_plies,
            "PlyCount": len(game.moves),
            "Termination": _TERMINATIONS.get(game.reason, "normal"),
        }
        header = "".join(f'[{tag} "{printable(str(value)).translate(_PGN_ESCAPES)}"]\n' for tag, value in tags.items())
        yield f"{header}\n{_movetext(game)}\n\n"


def _numbered(moves: list[str]) -> list[str]:
    return [move if ply % 2 else f"{ply // 2 + 1}. {move}" for ply, move in enumerate(moves)]


def _movetext(game: GameRecord) -> str:
    return fill(" ".join([*_numbered(game.moves), RESULTS[game.winner]]), 79, break_on_hyphens=False)
