"""The positions that an engine is shown. They are the same in every check of a game."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from random import Random

from spline_rules import Game, Position, Side

from ..model.variation import Variation, variations_along
from .rare_games import rare_games

RANDOM_GAMES = 20
STACKED_GAMES = 3
LONGEST_ORDINARY_GAME = 100
MOST_WASTED_PLIES = 1500


def start(game: Game) -> Variation:
    return Variation(game.start())


@cache
def stacked_games(game: Game) -> list[list[Variation]]:
    """Three games that fill the base and build on it for as long as they can, without their finished positions.

    Some rules keep the base from filling. Then they are the games that end with the most balls.
    """
    random = Random(1)
    full: list[list[Variation]] = []
    others: list[list[Variation]] = []
    while len(full) < STACKED_GAMES and (len(others) < STACKED_GAMES or sum(map(len, others)) < MOST_WASTED_PLIES):
        samples = _game(game, random, _builds_up)[:-1]
        (full if base_is_full(samples[-1].position) else others).append(samples)
    others.sort(key=lambda samples: -len(game.balls(samples[-1].position)))
    return (full + others)[:STACKED_GAMES]


@cache
def key_positions(game: Game) -> list[Variation]:
    """The positions just before and after each kind of move and of ending, and each line. The shortest come first."""
    random = Random(2)
    games = [_game(game, random, _completes(game, line, side)) for line in game.winning_lines for side in Side]
    return _distinct(sample for samples in (*games, *_rare_games(game)) for sample in samples[-2:])


@cache
def ordinary_positions(game: Game) -> list[Variation]:
    """Positions from all through random, stacked and rare games, and after each first move."""
    random = Random(2)
    games = [_game(game, random, lambda before, after: 0) for _ in range(RANDOM_GAMES)]
    games += stacked_games(game)
    games.append([start(game).then(move) for move in game.start().legal_moves()])
    late = _distinct(sample for samples in _rare_games(game) for sample in samples[:LONGEST_ORDINARY_GAME][-12:-2])
    keys = {sample.moves for sample in key_positions(game)}
    return _distinct(sample for samples in (*games, late) for sample in samples if sample.moves not in keys)


@cache
def _rare_games(game: Game) -> list[list[Variation]]:
    return [variations_along(game, moves) for moves in rare_games(game)]


def _distinct(samples: Iterable[Variation]) -> list[Variation]:
    return sorted({sample.moves: sample for sample in samples}.values(), key=lambda sample: len(sample.moves))


def spread(samples: Sequence[Variation], count: int) -> Sequence[Variation]:
    """At most `count` samples, evenly spaced, from the first to the last."""
    if len(samples) <= count:
        return samples
    return [samples[step * (len(samples) - 1) // (count - 1)] for step in range(count)]


def base_is_full(position: Position) -> bool:
    return not position.game.geometry.base & ~(position.white | position.black)


Reluctance = Callable[[Position, Position], int]


def _game(game: Game, random: Random, reluctance: Reluctance) -> list[Variation]:
    """Play to the end, each time a random move among those with the least reluctance; 0 is the least there is."""
    samples = [start(game)]
    while not (position := samples[-1].position).outcome:
        moves = position.legal_moves()
        random.shuffle(moves)
        rated = {}
        for move in moves:
            rated[move] = reluctance(position, position.play(move))
            if rated[move] == 0:
                break
        samples.append(samples[-1].then(min(rated, key=rated.__getitem__)))
    return samples


def _added_ball(before: Position, after: Position) -> int:
    """The cell of the ball that a move brought to the board, or 0 if it only moved one."""
    old, new = before.white | before.black, after.white | after.black
    return new & ~old if new.bit_count() > old.bit_count() else 0


def _builds_up(before: Position, after: Position) -> int:
    return 2 if after.outcome else 0 if _added_ball(before, after) or before.ply % 5 == 4 else 1


def _completes(game: Game, line: int, owner: Side) -> Reluctance:
    """Both sides help `owner` to this line."""
    supports = 0
    for cell in reversed(range(len(game.geometry.names))):
        if (line | supports) >> cell & 1:
            supports |= game.geometry.below[cell]
    cells = game.geometry.cell_names(line)

    def reluctance(before: Position, after: Position) -> int:
        ball = _added_ball(before, after)
        if after.outcome:
            return 0 if after.outcome.line == cells else 4
        if ball & line:
            return 0 if before.turn is owner else 5
        if ball & supports:
            return 0
        return 2 if ball else 3

    return reluctance
