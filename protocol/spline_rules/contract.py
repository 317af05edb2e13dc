"""What every game must do, as a test that its author can run: `python -m spline_rules.contract NAME`."""

import re
import sys
from collections.abc import Sequence
from random import Random

from .catalogue import game_class
from .errors import BrokenGame, IllegalMove, MalformedMove, RulesError
from .game import WHITE, Colour, Effect, Game, Outcome, Position, Side
from .geometry import indices
from .plugins import require_declarations

__all__ = ["check_game"]

MOST_PLIES = 5000
STRANGE_MOVES_A_PLY = 8
NONSENSE = ("", "none", "9z9", "1a1-1a1-1a1-1a1?")
FORFEITS = ("time", "illegal", "crash")


def check_game(kind: type[Game], games: int = 20, seed: int = 0) -> None:
    """Play random games on each size. Raises BrokenGame, with the moves that lead to the first fault."""
    place, moves = kind.__name__, list[str]()
    try:
        require_declarations(kind)
        for size in kind.sizes:
            place, random = f"{kind.name} on size {size}", Random(seed)
            game = kind(size)
            known = dict.fromkeys(game.geometry.names)
            for _ in range(games):
                _check_one_game(game, random, moves, known)
                moves.clear()
    except Exception as error:
        cause = error if isinstance(error, BrokenGame | RulesError) else f"{type(error).__name__}: {error}"
        raise BrokenGame(f"{place}{', after ' if moves else ''}{' '.join(moves)}: {cause}") from error


def _require(truth: object, otherwise: str) -> None:
    if not truth:
        raise BrokenGame(otherwise)


def _check_one_game(game: Game, random: Random, moves: list[str], known: dict[str, None]) -> None:
    """Check one random game. It adds its moves to `moves`, and all that were legal in it to `known`."""
    position = game.start()
    _require((position.turn, position.ply, position.outcome) == (WHITE, 0, None), "White must start, at ply 0")
    while True:
        legal = game.legal_moves(position)
        _check_board(game, position)
        _check_move_list(position, legal)
        known |= dict.fromkeys(legal)
        _check_refusals(position, legal, [*random.sample(list(known), STRANGE_MOVES_A_PLY), *NONSENSE])
        if position.outcome:
            break
        _require(position.ply < MOST_PLIES, f"the game must end, but has lasted {MOST_PLIES} plies")
        moves.append(random.choice(legal))
        position = _check_move(position, moves[-1])
    _check_ending(position, position.outcome)
    _require(game.start().after(moves) == position, "the same moves must lead to an equal position")


def _check_board(game: Game, position: Position) -> None:
    _require(position.game is game, "a position must hold its own game")
    hash(position)
    filled = position.white | position.black
    _require(0 <= filled < 1 << len(game.geometry.names), "a ball is off the board")
    _require(not any(game.geometry.below[cell] & ~filled for cell in indices(filled)), "a ball floats")
    _require(game.has_red or not position.white & position.black, "a cell is white and black, but has_red is False")
    counts = game.counts(position)
    _require(list(counts) == list(game.counts(game.start())), "counts must always have the same labels")
    _require(all([*map(type, pair)] == [int, int] for pair in counts.values()), "a count must be two whole numbers")
    if not position.outcome:
        copy = game.from_fen(position.fen())
        _require(copy[1:4] == position[1:4] and not copy.outcome, "the position's FEN reads as another position")


def _check_move_list(position: Position, legal: Sequence[str]) -> None:
    _require(isinstance(legal, list), "legal_moves must return a list")
    _require(legal or position.outcome, "there is no legal move, so the position needs an outcome")
    _require(not (legal and position.outcome), "a finished game must have no legal moves")
    _require(len(set(legal)) == len(legal), "legal_moves lists a move twice")
    for move in legal:
        is_token = re.fullmatch(r"[!-~]+", move) and move == move.lower() and move != "none"
        _require(is_token, f"a move must be one word of lower-case ASCII other than none, not {move!r}")


def _check_refusals(position: Position, legal: Sequence[str], others: Sequence[str]) -> None:
    for move in others:
        try:
            position.play(move)
        except (IllegalMove, MalformedMove) as error:
            _require(move not in legal, f"play refuses the legal move {move}: {error}")
            _require(str(error), f"play must say why it refuses {move!r}")
        except Exception as error:
            raise BrokenGame(f"play({move!r}) may raise only IllegalMove or MalformedMove, not {error!r}") from error
        else:
            _require(position.game.spelling(move) in legal, f"play accepts {move!r}, which legal_moves does not list")


def _check_move(before: Position, move: str) -> Position:
    game, after = before.game, before.play(move)
    _require(isinstance(after, Position), "play must return a Position")
    _require(after.ply == before.ply + 1, "a move must add one to the ply")
    _require(after.turn is before.turn.other is game.turn_at(after.ply), "the sides must alternate")
    _require(game.spelling(move.upper()) == move and before.play(move.upper()) == after, "play must read upper case")
    effect = game.effect(before, move)
    _require(_applied(effect, game.balls(before)) == game.balls(after), f"{effect} does not lead to the board")
    if game.only_adds_balls:
        _require(effect.placed and effect == Effect(effect.placed), "only_adds_balls is True, but not of this move")
    ways = game.picks(before, move)
    _require(ways and all(pick.cell in game.geometry.index for way in ways for pick in way), "picks must name cells")
    return after


def _applied(effect: Effect, before: dict[str, Colour]) -> dict[str, Colour]:
    journeys = dict((*effect.moved, *effect.dropped))
    balls = {cell: colour for cell, colour in before.items() if cell not in journeys}
    balls |= {target: before[origin] for origin, target in journeys.items()} | dict(effect.placed)
    return {cell: colour for cell, colour in balls.items() if cell not in effect.removed}


def _check_ending(position: Position, outcome: Outcome) -> None:
    game = position.game
    _require(isinstance(outcome, Outcome), "an outcome must be an Outcome")
    _require(outcome.winner is None or isinstance(outcome.winner, Side), "the winner must be a Side, or None")
    _require(outcome.winner or game.has_draws, "the game is drawn, but has_draws is False")
    _require(re.fullmatch(r"[a-z][a-z-]*", outcome.reason), f"a reason is a word, such as line, not {outcome.reason!r}")
    _require(outcome.reason not in FORFEITS, f"the reason {outcome.reason!r} is kept for forfeits")
    _require(set(outcome.line) <= set(game.geometry.names), "an outcome's line must name cells")
    _require(game.describe_ending(position), "describe_ending must say something")


def main(names: Sequence[str]) -> None:
    if not names or any(name.startswith("-") for name in names):
        sys.exit("usage: python -m spline_rules.contract NAME...\nTests installed games, such as pylos.")
    for name in names:
        try:
            check_game(game_class(name))
        except (BrokenGame, RulesError) as error:
            sys.exit(f"error: {error}")
        print(f"{name} keeps the contract.")


if __name__ == "__main__":
    main(sys.argv[1:])
