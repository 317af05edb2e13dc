"""The slow and thorough checks of what a run holds. Each raises one of `rows.UNREADABLE`."""

import json
from collections.abc import Container

import msgspec

from spline_rules import Game

from ..model.grades import GameGrade
from ..model.records import FORFEIT_REASONS, GameRecord, Opening
from ..support.text import shorten
from .rows import checked


def describe_damage(place: str, error: Exception) -> str:
    match error:
        case msgspec.ValidationError():
            cause = str(error)
        case json.JSONDecodeError() | msgspec.DecodeError():
            cause = "a value is not JSON"
        case KeyError():
            cause = f"{error} is missing"
        case TypeError() | AttributeError():
            cause = "a value is of the wrong kind"
        case _:
            cause = str(error)
    return f"{place} cannot be read ({shorten(cause, 160)})"


def check_opening(opening: Opening, rules: Game) -> None:
    if rules.start().after(opening).outcome:
        raise ValueError("it finishes the game")


def check_record(game: GameRecord, rules: Game, names: Container[str]) -> None:
    if checked(GameRecord, tuple(game)) != game:
        raise TypeError
    for name in (game.white, game.black):
        if name not in names:
            raise ValueError(f"{name!r} is not an engine of this run")
    outcome = rules.start().after(game.moves).outcome
    forfeited = game.reason in FORFEIT_REASONS and game.winner
    if not forfeited and (outcome and outcome[:2]) != (game.winner, game.reason):
        raise ValueError("its result is not the one that its moves lead to")


def check_grade(grade: GameGrade, game: GameRecord | None, rules: Game) -> None:
    if game is None or (grade.white, grade.black) != (game.white, game.black):
        raise ValueError("the run has no such game")
    plies = [*grade.decisions, *(mistake.ply for mistake in grade.mistakes), *(each.ply for each in grade.blunders)]
    plies += [slip.ply for slip in grade.lesser_slips or ()]
    if grade.last_ply != len(game.moves) or not all(game.opening_plies < ply <= len(game.moves) for ply in plies):
        raise ValueError("it names a ply that the engines did not play")
    for mistake in grade.mistakes:
        if mistake.ply not in grade.decisions:
            raise ValueError(f"its mistake on ply {mistake.ply} is not among its decisions")
        for move in mistake.winning:
            rules.start().after([*game.moves[: mistake.ply - 1], move])
    for blunder in grade.blunders:
        rules.start().after([*game.moves[: blunder.ply - 1], blunder.better])
    for slip in grade.lesser_slips or ():
        rules.start().after([*game.moves[: slip.ply - 1], slip.better[0]])
