"""One game, move by move."""

from rich.text import Text

from spline_rules import Position

from ..model.faults import describe_fault
from ..model.grades import GameGrade, Mistake
from ..model.records import GameRecord
from ..presentation.game_list import RESULTS
from ..presentation.searches import Turn, describe_effort, turns
from ..store import RunReader
from ..support.text import duration, plural, printable
from .board import board, board_after, legend
from .layout import Block, paragraph, print_blocks

_FORFEITS = {"time": "on time", "illegal": "by an illegal move", "crash": "by a crash"}


def print_replay(run: RunReader, game: GameRecord) -> None:
    opening, grade = game.moves[: game.opening_plies], run.grade(game.id)
    mistakes = {mistake.ply: mistake for mistake in grade.mistakes} if grade else {}
    rules = run.tournament.rules
    position = rules.start().after(opening)
    blocks = [
        paragraph(f"Game {game.id} of {run.tournament.name}: {game.white} (White) v {game.black} (Black)", "bold"),
        [legend(rules)],
        [*paragraph(" ".join(opening) or "none", bullet="Opening: "), board_after(rules, opening)],
    ]
    for turn in turns(game):
        mover = f"{game.mover(turn.ply)} ({position.turn.title()})"
        effect, position = rules.effect(position, turn.move), position.play(turn.move)
        blocks.append([*_describe_turn(turn, mover, mistakes.get(turn.ply)), board(position, effect)])
    blocks.append(paragraph(" ".join(game.moves) or "none", bullet="Moves: ") + _ending(game, position))
    if grade:
        blocks[-1] += paragraph(_describe_grade(grade), bullet="Graded: ")
    if game.fault:
        blocks.append([Text(printable(describe_fault(game.fault), keep="\n"))])
    print_blocks(blocks)


def _describe_turn(turn: Turn, mover: str, mistake: Mistake | None) -> Block:
    depth, nodes, pv = turn.search or (None, None, ())
    details = (
        duration(round(turn.time_us / 1000, 2)),
        turn.score and f"score {turn.score}",
        describe_effort(depth, nodes),
    )
    lines = paragraph(f"Ply {turn.ply}: {mover} plays {turn.move} ({', '.join(filter(None, details))})")
    if len(pv) > 1:
        lines += paragraph(" ".join(pv), "dim", bullet="Expects: ")
    if mistake:
        lines += paragraph(f"it throws away the win that {' or '.join(mistake.winning)} keeps", "bold red", "Mistake: ")
    return lines


def _describe_grade(grade: GameGrade) -> str:
    mistakes = ", ".join(
        f"{mistake.move} by {grade.mover(mistake.ply)} on ply {mistake.ply}" for mistake in grade.mistakes
    )
    found = f"{plural(len(grade.mistakes), 'mistake')}: {mistakes}" if mistakes else "no mistake"
    return found + (f"; too hard to solve before ply {grade.first_ply + grade.unsolved}" if grade.unsolved else "")


def _ending(game: GameRecord, position: Position) -> Block:
    winner, loser = (game.white, game.black) if game.winner == "white" else (game.black, game.white)
    if game.reason in _FORFEITS:
        how = f"{winner} wins, as {loser} forfeits {_FORFEITS[game.reason]}"
    else:
        how = f"{f'{winner} wins' if game.winner else 'drawn'} {position.game.describe_ending(position)}"
    return paragraph(f"Result: {RESULTS[game.winner]}, {how}", "bold")
