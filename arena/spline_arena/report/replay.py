"""The games of a run as the page's scripts read them."""

from collections.abc import Mapping, Sequence
from typing import Any

from spline_rules import Game

from ..model.grades import GameGrade
from ..model.records import FORFEIT_REASONS, GameRecord
from ..presentation.wording import reason_in_words
from ..support.text import printable, shorten
from .steps import Step, board_data, ending_data, walk

LONGEST_CAUSE = 200


def replay_data(
    rules: Game, ranking: Sequence[str], games: Sequence[GameRecord], grades: Mapping[int, GameGrade]
) -> dict[str, Any]:
    """Engines go by their place in `ranking`. Games repeat each other's steps, so those go by their place in a list."""
    places = {name: place for place, name in enumerate(ranking)}
    listed = [game_data(rules, game, grades.get(game.id)) for game in games]
    steps: dict[Step, int] = {}

    def numbered(some: Sequence[Step]) -> list[int]:
        return [steps.setdefault(step, len(steps)) for step in some]

    for data in listed:
        data |= {"white": places[data["white"]], "black": places[data["black"]], "steps": numbered(data["steps"])}
        if "mistakes" in data:
            data["mistakes"] = {ply: numbered(better) for ply, better in data["mistakes"].items()}
    step_data = [step.data(rules) for step in steps]
    marks = {part for step in step_data for part in step} & {"moved", "dropped", "removed"}
    if any(data["ending"] and data["ending"]["line"] for data in listed):
        marks.add("line")
    return {
        **board_data(rules),
        "reasons": {game.reason: reason_in_words(game.reason) for game in games},
        "engines": [printable(name) for name in ranking],
        "steps": step_data,
        "marks": sorted(marks),
        "games": listed,
        "featured": min(games, key=lambda game: _dullness(game, places)).id if games else None,
    }


def game_data(rules: Game, game: GameRecord, grade: GameGrade | None) -> dict[str, Any]:
    """`steps` holds a Step for each ply, and `mistakes` those that would have kept the win."""
    positions, steps = [rules.start()], []
    for step, position in walk(rules.start(), game.moves):
        steps.append(step)
        positions.append(position)
    data: dict[str, Any] = {
        "id": game.id,
        "white": game.white,
        "black": game.black,
        "winner": game.winner,
        "reason": game.reason,
        "opening": game.opening_plies,
        "steps": steps,
        "ending": ending_data(positions[-1]),
        "times": game.times_us,
    }
    if any(game.scores):
        data["scores"] = game.scores
    if game.fault:
        data["fault"] = printable(shorten(f"{game.fault.engine} {game.fault.cause}", LONGEST_CAUSE))
    if grade and grade.mistakes:
        data["mistakes"] = {
            mistake.ply: [step for move in mistake.winning for step, _ in walk(positions[mistake.ply - 1], [move])]
            for mistake in grade.mistakes
        }
    return data


def _dullness(game: GameRecord, places: Mapping[str, int]) -> tuple[bool, int, int]:
    """The page opens on the longest game that one of the best engines won by the rules."""
    return not game.winner or game.reason in FORFEIT_REASONS, places[game.white] + places[game.black], -len(game.moves)
