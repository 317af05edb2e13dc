"""One game, move by move."""

from rich.text import Text

from spline_rules import Position, Side

from ..model.faults import describe_fault
from ..model.records import GameRecord
from ..presentation.game_list import RESULTS
from ..store import RunReader
from ..support.text import duration, printable
from .board import board, board_after, legend
from .layout import Block, paragraph, print_blocks

_FORFEITS = {"time": "on time", "illegal": "by an illegal move", "crash": "by a crash"}


def print_replay(run: RunReader, game: GameRecord) -> None:
    opening, own_moves = game.moves[: game.opening_plies], game.moves[game.opening_plies :]
    rules = run.tournament.rules
    position = rules.start().after(opening)
    blocks = [
        paragraph(f"Game {game.id} of {run.tournament.name}: {game.white} (White) v {game.black} (Black)", "bold"),
        [legend(rules)],
        [*paragraph(" ".join(opening) or "none", bullet="Opening: "), board_after(rules, opening)],
    ]
    for move, time_us, score in zip(own_moves, game.times_us, game.scores, strict=True):
        mover = f"{game.white if position.turn is Side.WHITE else game.black} ({position.turn.title()})"
        effect, position = rules.effect(position, move), position.play(move)
        details = duration(round(time_us / 1000, 2)) + (f", score {score}" if score else "")
        blocks.append([*paragraph(f"Ply {position.ply}: {mover} plays {move} ({details})"), board(position, effect)])
    blocks.append(paragraph(" ".join(game.moves) or "none", bullet="Moves: ") + _ending(game, position))
    if game.fault:
        blocks.append([Text(printable(describe_fault(game.fault), keep="\n"))])
    print_blocks(blocks)


def _ending(game: GameRecord, position: Position) -> Block:
    winner, loser = (game.white, game.black) if game.winner == "white" else (game.black, game.white)
    if game.reason in _FORFEITS:
        how = f"{winner} wins, as {loser} forfeits {_FORFEITS[game.reason]}"
    else:
        how = f"{f'{winner} wins' if game.winner else 'drawn'} {position.game.describe_ending(position)}"
    return paragraph(f"Result: {RESULTS[game.winner]}, {how}", "bold")
