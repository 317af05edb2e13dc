"""One game, move by move."""

from rich.text import Text

from spline_rules import Position

from ..model.faults import describe_fault
from ..model.records import GameRecord
from ..presentation.game_list import RESULTS
from ..store import RunReader
from ..support.text import duration, printable
from .board import board, legend
from .layout import Block, paragraph, print_blocks

_FORFEITS = {"time": "on time", "illegal": "by an illegal move", "crash": "by a crash"}
_DRAWS = {"repetition": "by repetition", "move-limit": "at the move limit"}


def print_replay(run: RunReader, game: GameRecord) -> None:
    opening, own_moves = game.moves[: game.opening_plies], game.moves[game.opening_plies :]
    position = run.tournament.rules.start().after(opening)
    blocks = [
        paragraph(f"Game {game.id} of {run.tournament.name}: {game.white} (White) v {game.black} (Black)", "bold"),
        [legend()],
        [
            *paragraph(" ".join(opening) or "none", bullet="Opening: "),
            board(position, opening[-1] if opening else None),
        ],
    ]
    for move, time_us, score in zip(own_moves, game.times_us, game.scores, strict=True):
        mover = f"{game.black if position.ply % 2 else game.white} ({position.turn.title()})"
        position = position.play(move)
        details = duration(round(time_us / 1000, 2)) + (f", score {score}" if score else "")
        blocks.append([*paragraph(f"Ply {position.ply}: {mover} plays {move} ({details})"), board(position, move)])
    blocks.append(paragraph(" ".join(game.moves) or "none", bullet="Moves: ") + _ending(game, position))
    if game.fault:
        blocks.append([Text(printable(describe_fault(game.fault), keep="\n"))])
    print_blocks(blocks)


def _ending(game: GameRecord, position: Position) -> Block:
    winner, loser = (game.white, game.black) if game.winner == "white" else (game.black, game.white)
    if game.winner is None:
        how = f"drawn {_DRAWS[game.reason]}"
    elif game.reason in _FORFEITS:
        how = f"{winner} wins, as {loser} forfeits {_FORFEITS[game.reason]}"
    else:
        how = f"{winner} wins with the line {' '.join(position.outcome.line if position.outcome else ())}"
    return paragraph(f"Result: {RESULTS[game.winner]}, {how}", "bold")
