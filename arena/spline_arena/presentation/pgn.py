"""A run's games as PGN, made one game at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from textwrap import fill

from spline_rules import Game, Side

from ..model.records import GameRecord
from ..store import RunReader
from ..support.text import printable
from .game_list import RESULTS, PlayedMove, played_moves

LINE_LENGTH = 79

_TERMINATIONS = {"time": "time forfeit", "illegal": "rules infraction", "crash": "abandoned"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"'})
_BOUNDS = {"lowerbound": ">=", "upperbound": "<="}
# An engine's `pv` is not checked, and must not close the comment or pass for a tag.
_FITS_A_COMMENT = re.compile(r"[\w+-]+", re.ASCII).fullmatch


def as_pgn(run: RunReader, games: Iterable[GameRecord]) -> Iterator[str]:
    tournament, date, rules = run.tournament, run.started[:10].replace("-", "."), run.tournament.rules
    for game in games:
        tags = {
            "Event": tournament.name,
            "Site": "?",
            "Date": date,
            "Round": game.round,
            "White": game.white,
            "Black": game.black,
            "Result": RESULTS[game.winner],
            # PGN has the further tags in alphabetical order.
            "GameId": game.id,
            "OpeningPlies": game.opening_plies,
            "PlyCount": len(game.moves),
            "Size": tournament.size,
            "Termination": _TERMINATIONS.get(game.reason, "normal"),
            "Variant": tournament.game,
        }
        header = "".join(f'[{tag} "{printable(str(value)).translate(_ESCAPES)}"]\n' for tag, value in tags.items())
        movetext = " ".join([*_annotated_moves(game, rules), RESULTS[game.winner]])
        yield f"{header}\n{fill(movetext, LINE_LENGTH, break_on_hyphens=False, break_long_words=False)}\n\n"


def _annotated_moves(game: GameRecord, rules: Game) -> Iterator[str]:
    comments = {played.ply: _comment(played) for played in played_moves(game) if played.score or played.has_figures}
    for ply, move in enumerate(game.moves, start=1):
        if rules.turn_at(ply - 1) is Side.WHITE:
            yield f"{(ply + 1) // 2}."
        elif ply - 1 in comments:
            yield f"{ply // 2}..."
        yield move
        if ply in comments:
            yield comments[ply]


def _comment(played: PlayedMove) -> str:
    """A move's comment, as chess tools read it: `{+0.35/7 0.020s, n=48211, pv="1b2 1c3"}`."""
    *_, depth, nodes, pv = played
    evaluation = _in_points(played.score) + ("" if depth is None else f"/{depth}")
    parts = [f"{evaluation} {played.time_us / 1e6:.3f}s".lstrip()]
    if nodes is not None:
        parts.append(f"n={nodes}")
    if line := " ".join(takewhile(_FITS_A_COMMENT, pv)):
        parts.append(f'pv="{line}"')
    return f"{{{', '.join(parts)}}}"


def _in_points(score: str | None) -> str:
    if not score:
        return ""
    unit, value, *bound = score.split()
    sign = "-" if value.startswith("-") else "+"
    size = f"M{abs(int(value))}" if unit == "mate" else f"{abs(int(value)) / 100:.2f}"
    return _BOUNDS.get("".join(bound), "") + sign + size
