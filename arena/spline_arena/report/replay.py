"""The games of a run as the page's scripts read them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

from spline_rules import Game, Pick, Position

from ..model.grades import GameGrade, Slip
from ..model.records import FORFEIT_REASONS, GameRecord
from ..model.searches import read_report
from ..presentation.figures import reason_in_words
from ..presentation.grades import describe_grade
from ..solving.grades import chances_of, marked_slips, turning_point
from ..support.text import printable, shorten
from .steps import Step, board_data, ending_data, move_data, step_data, steps_between

LONGEST_CAUSE = 200
LONGEST_PV = 99


def replay_data(
    rules: Game, ranking: Sequence[str], games: Sequence[GameRecord], grades: Mapping[int, GameGrade]
) -> dict[str, Any]:
    """The games that a page embeds.

    Engines go by their place in `ranking`. Games repeat each other's steps, so those go by their place in a list.
    """
    places = {name: place for place, name in enumerate(ranking)}
    listed = [_game_data(rules, game, grades.get(game.id)) for game in games]
    steps: dict[Step, int] = {}
    for game, data in zip(games, listed, strict=True):
        numbers = [steps.setdefault(step, len(steps)) for step in data["steps"]]
        data |= {"white": places[game.white], "black": places[game.black], "steps": numbers}
    return {
        **board_data(rules),
        "engines": [printable(name) for name in ranking],
        "steps": [step_data(rules, step) for step in steps],
        "games": listed,
        "featured": featured_game(games, ranking),
    }


def game_summary(rules: Game, game: GameRecord, grade: GameGrade | None) -> dict[str, Any]:
    """What the list shows and filters by."""
    data: dict[str, Any] = {
        "id": game.id,
        "white": printable(game.white),
        "black": printable(game.black),
        "winner": game.winner,
        "reason": reason_in_words(game.reason),
        "plies": len(game.moves),
    }
    if game.fault:
        data["fault"] = printable(f"{game.fault.engine} {shorten(game.fault.cause, LONGEST_CAUSE)}")
    if grade:
        data["grade"] = describe_grade(rules, game, grade)
        data["erred"] = sorted({rules.turn_at(mistake.ply - 1) for mistake in grade.mistakes})
        data["blundered"] = sorted({rules.turn_at(blunder.ply - 1) for blunder in grade.blunders})
        data["costliest"] = bool(grade.lesser_slips)
    return data


def served_game(rules: Game, game: GameRecord, grade: GameGrade | None) -> dict[str, Any]:
    """One game as the server sends it, with its own steps."""
    data = _game_data(rules, game, grade)
    return data | {"steps": [step_data(rules, step) for step in data["steps"]]}


def _game_data(rules: Game, game: GameRecord, grade: GameGrade | None) -> dict[str, Any]:
    positions = list(accumulate(game.moves, rules.play, initial=rules.start()))
    data = game_summary(rules, game, grade) | {
        "opening": game.opening_plies,
        "steps": steps_between(positions, game.moves),
        "ending": ending_data(positions[-1]),
        "times": game.times_us,
    }
    searches = list(map(read_report, game.reports)) if any(game.reports) else []
    if any(scores := [search[0] for search in searches]):
        data["scores"] = scores
    if any(figures := [_search_data(depth, nodes, pv) for _, depth, nodes, pv in searches]):
        data["searches"] = figures
    if grade:
        data["review"] = _review_data(game, grade, positions)
    return data


def _search_data(depth: int | None, nodes: int | None, pv: str) -> tuple[int | None, int | None, str] | None:
    return (depth, nodes, printable(shorten(pv, LONGEST_PV))) if pv or depth is not None or nodes is not None else None


def _review_data(game: GameRecord, grade: GameGrade, positions: Sequence[Position]) -> dict[str, Any]:
    """A game's grade as the page's scripts chart it.

    `positions` are those after 0, 1, 2 and so on of the game's plies, and the `chances` are White's in each.

    A chance is a percentage, or None where it is unknown. It is proved from ply `proved` on, and estimated before.
    The `errors` are the slips that are marked, and `turning` is the ply of the one that is the turning point.
    """
    estimated, proved = chances_of(grade, game)
    percentages = {ply - 1: round(100 * chance) for ply, chance in (estimated | proved).items()}
    turning = turning_point(grade, game)
    return {
        "chances": [percentages.get(ply) for ply in range(len(positions))],
        "proved": min((ply - 1 for ply in proved), default=len(positions)),
        "errors": [_error(slip, positions[slip.ply - 1]) for slip in marked_slips(grade, game)],
        "turning": turning and turning.ply,
    }


def _error(slip: Slip, position: Position) -> dict[str, Any]:
    """A slip for the scripts. It has the `picks` of the best move, unless each better move only places a ball."""
    better = sorted(slip.better, key=lambda move: not position.play(move).outcome)  # A win at once comes first.
    error = {"kind": slip.kind, "ply": slip.ply, "better": better, "before": slip.before, "after": slip.after}
    if all(position.game.picks(position, move) == [(Pick("place", position.turn.value, move),)] for move in better):
        return error
    return {**error, "picks": move_data(position, better[0])["picks"]}


def featured_game(games: Iterable[GameRecord], ranking: Sequence[str]) -> int | None:
    """The page opens on the longest game that one of the best engines won by the rules."""
    places = {name: place for place, name in enumerate(ranking)}

    def dullness(game: GameRecord) -> tuple[bool, int, int]:
        undecided = not game.winner or game.reason in FORFEIT_REASONS
        return undecided, places[game.white] + places[game.black], -len(game.moves)

    featured = min(games, key=dullness, default=None)
    return featured.id if featured else None
