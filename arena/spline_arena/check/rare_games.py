"""Games that between them show each kind of move, of forbidden move and of ending, however rare it is in play.

They are found by a search that knows only the `Game` interface. Those of the bundled games come from a long search and
are kept in `games/`, one to a line. To find them again, run `python -m spline_arena.check.rare_games GAME SIZE`.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from spline_rules import Game, Position, RulesError, get_game
from spline_rules.catalogue import BUNDLED

FOLDER = Path(__file__).with_name("games")
PLIES_OF_A_QUICK_SEARCH = 8000
PLIES_OF_A_LONG_SEARCH = 30_000
PLIES_OF_A_TRY = 40
_CELL = re.compile(r"(\d)[a-f]\d")
_CELLS = re.compile(r"\S*\d[a-f]\d\S*( (and )?\d[a-f]\d)*")


class _Find(NamedTuple):
    positions: list[Position]
    moves: list[str]


def rare_games(game: Game) -> list[tuple[str, ...]]:
    """Games that show each kind of move and ending. Each stops at the move that it is there to show."""
    if game.name in BUNDLED:
        return [tuple(line.split()) for line in _file_of(game).read_text("ascii").splitlines()]
    return search(game, PLIES_OF_A_QUICK_SEARCH)


def search(game: Game, plies: int) -> list[tuple[str, ...]]:
    """Keep the shortest game of each kind and milestone. Again and again, go back into one and play on at random.

    Mostly that is a game that has been tried little. Otherwise it is the longest, so as to reach any move limit.
    """
    random = Random(3)
    longest = _Find([game.start()], [])
    finds, tries = {"milestone: the start": longest}, {"milestone: the start": 1}
    while plies > 0:
        if random.random() < 0.3:
            find, style = longest, random.choice((_emptying_move, _emptying_move, _filling_move))
        else:
            [tried] = random.choices(list(tries), [count**-2 for count in tries.values()])
            tries[tried] += 1
            find, style = finds[tried], random.choice((_any_move, _any_shape_of_move, _repeating_move))
        kept = max(len(find.moves) - int(random.expovariate(1 / random.choice((3, 15)))), 0)
        positions, moves = find.positions[: kept + 1], find.moves[:kept]
        while not (before := positions[-1]).outcome and len(moves) < kept + PLIES_OF_A_TRY:
            moves.append(style(before, moves, random))
            positions.append(after := before.play(moves[-1]))
            for kind in (*kinds(before, moves[-1], after), *_refusals(after, moves), *_milestones(after)):
                if kind not in finds or len(moves) < len(finds[kind].moves):
                    finds[kind] = _Find(positions[:], moves[:])
                    tries.setdefault(kind, 1)
        if len(moves) >= len(longest.moves):
            longest = _Find(positions, moves)
            if (outcome := positions[-1].outcome) and any("move-limit" in kind for kind in finds):
                finds[f"ends by {outcome.reason} on the last ply"] = longest
        plies -= len(moves) - kept + 1
    games = {tuple(find.moves) for kind, find in finds.items() if not kind.startswith("milestone")}
    return sorted(games, key=lambda moves: (len(moves), moves))


def kinds(before: Position, move: str, after: Position) -> Iterator[str]:
    """What is special about a move, in words that name levels but no cells."""
    effect = before.game.effect(before, move)
    taken = sorted((cell[0] for cell in effect.removed), reverse=True)
    parts = [
        *(f"places {'a red' if colour == 'red' else 'a'} ball on {cell[0]}" for cell, colour in effect.placed),
        *(f"moves a ball from {origin[0]} to {target[0]}" for origin, target in effect.moved),
        *(f"drops a ball from {origin[0]}" for origin, _ in effect.dropped),
        *(f"removes a ball from {level}" for level in taken[:2]),
        *(["removes more"] if taken[2:] else []),
    ]
    yield ", ".join(parts)
    board = after.white, after.black
    same, other = after.history[-2::-2].count(board), after.history[::-2].count(board)
    if same or other:
        yield f"repeats a board, seen {min(same, 2)} times with this side to move and {min(other, 2)} with the other"
    if after.outcome:
        winner, reason, _ = after.outcome
        own, others = board if before.turn == "white" else board[::-1]
        lines = [
            max((line.bit_count() for line in after.game.winning_lines if line & balls == line), default=0)
            for balls in (own, others)
        ]
        yield f"ends by {reason}: {before.turn} moves and {winner or 'nobody'} wins"
        yield f"ends by {reason} with lines of {lines[0]} for the mover and {lines[1]} for the other"


def _refusals(position: Position, moves: Sequence[str]) -> Iterator[str]:
    """Why the rules forbid a playable cell, or a recent move."""
    geometry = position.game.geometry
    tempting = {*geometry.cell_names(geometry.playable(position.white | position.black)), *moves[-6:]}
    for move in sorted(tempting.difference(position.legal_moves())) if not position.outcome else ():
        try:
            position.play(move)
        except RulesError as error:
            yield f"forbids a move on {max(_CELL.findall(move), default='')}: {_CELLS.sub('', str(error))}"


def _milestones(position: Position) -> Iterator[str]:
    """Steps towards what only a high pile can show."""
    if position.outcome or not (filled := position.white | position.black):
        return
    geometry = position.game.geometry
    top = geometry.coordinates[filled.bit_length() - 1][0]
    white, black = (balls >> geometry.cell_at(top, 0, 0) for balls in (position.white, position.black))
    yield f"milestone: {min(white.bit_count(), 4)} white and {min(black.bit_count(), 4)} black balls on {top}"


def _any_move(position: Position, played: list[str], random: Random) -> str:
    return random.choice(position.legal_moves())


def _any_shape_of_move(position: Position, played: list[str], random: Random) -> str:
    """A move that is written like few others is as likely as one that is written like many."""
    shapes = {move: _CELL.sub(r"\1", move) for move in position.legal_moves()}
    shape = random.choice(sorted(set(shapes.values())))
    return random.choice([move for move in shapes if shapes[move] == shape])


def _repeating_move(position: Position, played: list[str], random: Random) -> str:
    """A move on the cells that were last used, and mostly one that puts the mover's balls back as they once were."""
    legal, recent, side = position.legal_moves(), " ".join(played[-6:]), position.turn == "black"
    near = [move for move in legal if all(cell[0] in recent for cell in _CELL.finditer(move))] or legal
    earlier = {board[side] for board in position.history[-8:]}
    afters = {move: position.play(move) for move in random.sample(near, min(len(near), 8))}
    back = [move for move, after in afters.items() if (after.white, after.black)[side] in earlier]
    return random.choice(back if back and random.random() < 0.8 else near)


def _emptying_move(position: Position, played: list[str], random: Random) -> str:
    """Of a few moves, one that does not end the game and leaves the fewest balls."""
    return min(_few_moves(position, random), key=lambda tried: (tried[1].outcome is not None, _balls(tried[1])))[0]


def _filling_move(position: Position, played: list[str], random: Random) -> str:
    return max(_few_moves(position, random), key=lambda tried: _balls(tried[1]))[0]


def _few_moves(position: Position, random: Random) -> list[tuple[str, Position]]:
    return [(move, position.play(move)) for move in random.choices(position.legal_moves(), k=4)]


def _balls(position: Position) -> int:
    return (position.white | position.black).bit_count()


def _file_of(game: Game) -> Path:
    return FOLDER / f"{game.name}-{game.size}.txt"


if __name__ == "__main__":
    searched = get_game(sys.argv[1], int(sys.argv[2]))
    _file_of(searched).write_text("".join(f"{' '.join(moves)}\n" for moves in search(searched, PLIES_OF_A_LONG_SEARCH)))
