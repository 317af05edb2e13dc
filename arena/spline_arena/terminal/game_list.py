"""A run's games as a table, made one game at a time, so that any number fit."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from ..model.records import GameRecord
from ..presentation.game_list import RESULTS
from ..store import RunReader
from ..support.text import printable
from .layout import pad


def as_table(run: RunReader, games: Iterable[GameRecord]) -> Iterator[str]:
    names = {name: printable(name) for name in run.tournament.names}
    width = max(map(cell_len, ["White", *names.values()]))
    digits = len(str(run.last_id()))

    def line(
        game_id: object, round_number: object, white: str, black: str, result: str, plies: object, why: str
    ) -> str:
        players = f"{pad(white, width)}  {pad(black, width)}"
        return f"{game_id:>{max(digits, 2)}}  {round_number:>5}  {players}  {result:<7}  {plies:>5}  {why}\n"

    yield line("ID", "Round", "White", "Black", "Result", "Plies", "Reason")
    for game in games:
        white, black = names[game.white], names[game.black]
        why = game.reason if game.voided is None else f"{game.reason}; voided: {printable(game.voided)}"
        yield line(game.id, game.round, white, black, RESULTS[game.winner], len(game.moves), why)
