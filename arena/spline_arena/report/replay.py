"""The games as the page's scripts read them. All that needs the rules is worked out here."""

from collections.abc import Mapping, Sequence
from typing import Any

from spline_rules import Game, Position
from spline_rules.geometry import indices

from ..model.records import GameRecord
from ..presentation.wording import REASONS
from ..solving.grades import GameGrade
from ..support.text import printable, shorten

LONGEST_CAUSE = 200


def replay_data(
    rules: Game, ranking: Sequence[str], games: Sequence[GameRecord], grades: Mapping[int, GameGrade]
) -> dict[str, Any]:
    """Engines go by their place in `ranking`, and cells by their place in cell order."""
    geometry = rules.geometry
    places = {name: place for place, name in enumerate(ranking)}
    return {
        "size": rules.size,
        "cells": [
            {"name": name, "level": level, "rank": rank, "file": file}
            for name, (level, rank, file) in zip(geometry.names, geometry.coordinates, strict=True)
        ],
        "reasons": {game.reason: REASONS.get(game.reason, game.reason) for game in games},
        "engines": [printable(name) for name in ranking],
        "games": [_game_data(rules, game, places, grades.get(game.id)) for game in games],
        "featured": min(games, key=lambda game: _dullness(game, places)).id if games else None,
    }


def _game_data(rules: Game, game: GameRecord, places: Mapping[str, int], grade: GameGrade | None) -> dict[str, Any]:
    position, paths = rules.start(), []
    for move in game.moves:
        paths.append(_path_of_lift(position, move) if "-" in move else rules.read_cell(move))
        position = rules.play(position, move)
    data: dict[str, Any] = {
        "id": game.id,
        "white": places[game.white],
        "black": places[game.black],
        "winner": game.winner,
        "reason": game.reason,
        "opening": game.opening_plies,
        "moves": " ".join(game.moves),
        "paths": paths,
        "line": [rules.read_cell(cell) for cell in position.outcome.line] if position.outcome else [],
        "times": game.times_us,
    }
    if any(game.scores):
        data["scores"] = game.scores
    if game.fault:
        data["fault"] = printable(shorten(f"{game.fault.engine} {game.fault.cause}", LONGEST_CAUSE))
    if grade and grade.mistakes:
        data["mistakes"] = {mistake.ply: mistake.winning for mistake in grade.mistakes}
    return data


def _path_of_lift(before: Position, move: str) -> list[int]:
    """The target, the origin, and then each cell whose ball drops into the one before it."""
    rules, filled = before.game, before.white | before.black
    path = [rules.read_cell(cell) for cell in reversed(move.split("-"))]
    while resting := rules.geometry.above[path[-1]] & filled:
        path += indices(resting)
    return path


def _dullness(game: GameRecord, places: Mapping[str, int]) -> tuple[bool, int, int]:
    """The page opens on the longest game that the best engines played to a line."""
    return game.reason != "line", places[game.white] + places[game.black], -len(game.moves)
