"""Pylos: save balls by raising them and by making squares, so as to have one left for the apex."""

from collections.abc import Iterator
from typing import NamedTuple

from .cycles import drawn
from .errors import IllegalMove, MalformedMove, RulesError
from .game import WHITE, Game, Outcome, Position, own_and_other
from .geometry import indices
from .moves import Effect, Pick

BALLS_A_SIDE = 15


class _Move(NamedTuple):
    origin: int | None
    target: int
    taken: tuple[int, ...] = ()
    """The later cell first, as only a higher ball can free another."""


class Pylos(Game):
    name = "pylos"
    sizes = (4,)
    has_draws = True
    credit = "David G. Royffe"
    explanation = (
        "Each side has 15 balls. Whoever puts a ball on the top wins, so try to save yours. A side with no move loses.",
        "Place a ball in an empty hole, or on top of any four balls that form a square.",
        "Or save a ball: raise one of yours to a higher level. It must be free, which means that nothing rests on it.",
        "If your move completes a 2×2 square of your colour, take back one or two of your free balls.",
        "The game is drawn when a position occurs for the third time, or after 200 moves in all.",
    )
    instructions = (
        "To win, put a ball on the top, or leave the other side with no move. Each side has 15 balls.",
        "To place a ball, type its level, file and rank, such as 1b2.",
        "To raise a free ball of yours, one on which nothing rests, type both cells: 1a1-2b2.",
        "If you complete a square of your colour, take back one or two free balls of yours: 1c3x1c3 or 1c3x1c3x1b2.",
    )

    def legal_moves(self, position: Position) -> list[str]:
        if position.outcome:
            return []
        own, other = own_and_other(position)
        moves = []
        for origin, target in self._steps(own, other):
            after = _stepped(own, origin, target)
            takings = self._takings(after, other) if self._completes_square(after, target) else [()]
            moves += [self._write(_Move(origin, target, taken)) for taken in takings]
        return moves

    def play(self, position: Position, move: str) -> Position:
        parts = self._read(move)
        self._require_unfinished(position)
        own, other = own_and_other(position)
        self._require_step(position, parts.origin, parts.target)
        own = _stepped(own, parts.origin, parts.target)
        target = self.geometry.names[parts.target]
        if self._completes_square(own, parts.target):
            if not parts.taken:
                raise IllegalMove(f"{target} completes a square, so take back one or two balls, as in {move}x{target}")
        elif parts.taken:
            raise IllegalMove(f"{target} completes no square of {position.turn} balls, so none may be taken back")
        for cell in parts.taken:
            self._require_free(cell, own, other, position)
            own ^= 1 << cell
        white, black = (own, other) if position.turn is WHITE else (other, own)
        history = (*position.history, (position.white, position.black))
        after = Position(self, white, black, position.turn.other, position.ply + 1, None, history)
        return after._replace(outcome=self._win(after) or drawn((white, black), history, after.ply))

    def judge(self, position: Position) -> Outcome | None:
        if max(position.white.bit_count(), position.black.bit_count()) > BALLS_A_SIDE:
            raise RulesError(f"each side has only {BALLS_A_SIDE} balls")
        return self._win(position)

    def spelling(self, move: str) -> str:
        return self._write(self._read(move))

    def counts(self, position: Position) -> dict[str, tuple[int, int]]:
        return {"in reserve": (BALLS_A_SIDE - position.white.bit_count(), BALLS_A_SIDE - position.black.bit_count())}

    def effect(self, position: Position, move: str) -> Effect:
        origin, target, taken = self._read(move)
        names = self.geometry.names
        removed = tuple(names[cell] for cell in taken)
        if origin is None:
            return Effect(placed=((names[target], position.turn.value),), removed=removed)
        return Effect(moved=((names[origin], names[target]),), removed=removed)

    def picks(self, position: Position, move: str) -> list[tuple[Pick, ...]]:
        [picks] = super().picks(position, self.spelling(move))
        match self._read(move).taken:
            case (first, second) if not self.geometry.below[first] >> second & 1:
                return [picks, (*picks[:-2], picks[-1], picks[-2])]
        return [picks]

    def describe_ending(self, position: Position) -> str:
        if position.outcome and position.outcome.reason == "apex":
            return "with the ball on the apex"
        return super().describe_ending(position)

    def _win(self, position: Position) -> Outcome | None:
        if owner := position.ball_at(self.geometry.names[-1]):
            return Outcome(owner, "apex")
        can_move = any(self._steps(*own_and_other(position)))
        return None if can_move else Outcome(position.turn.other, "no-move")

    def _steps(self, own: int, other: int) -> Iterator[tuple[int | None, int]]:
        """The first part of each move: where the ball comes from (None for the reserve) and where it goes."""
        geometry = self.geometry
        targets = list(indices(geometry.playable(own | other)))
        if own.bit_count() < BALLS_A_SIDE:
            yield from ((None, target) for target in targets)
        for origin in self._free(own, other):
            for target in targets:
                if self._level(target) > self._level(origin) and not geometry.below[target] >> origin & 1:
                    yield origin, target

    def _takings(self, own: int, other: int) -> Iterator[tuple[int, ...]]:
        for first in self._free(own, other):
            yield (first,)
            yield from ((first, second) for second in self._free(own ^ 1 << first, other) if second < first)

    def _free(self, own: int, other: int) -> list[int]:
        return [cell for cell in indices(own) if not self.geometry.above[cell] & (own | other)]

    def _completes_square(self, own: int, cell: int) -> bool:
        return any(own & square == square for square in self.geometry.squares[cell])

    def _level(self, cell: int) -> int:
        return self.geometry.coordinates[cell][0]

    def _require_step(self, position: Position, origin: int | None, target: int) -> None:
        own, other = own_and_other(position)
        names = self.geometry.names
        if origin is None:
            if own.bit_count() >= BALLS_A_SIDE:
                raise IllegalMove(f"{position.turn.title()} has no ball in reserve, and can only raise one")
        else:
            self._require_free(origin, own, other, position)
            if self._level(target) <= self._level(origin):
                raise IllegalMove(f"a ball may only move up, and {names[target]} is no higher than {names[origin]}")
            if self.geometry.below[target] >> origin & 1:
                raise IllegalMove(f"{names[target]} rests on {names[origin]}")
        self._require_playable(target, own | other)

    def _require_free(self, cell: int, own: int, other: int, position: Position) -> None:
        name = self.geometry.names[cell]
        if not own >> cell & 1:
            raise IllegalMove(f"{name} holds no {position.turn} ball")
        if resting := self.geometry.cell_names(self.geometry.above[cell] & (own | other)):
            raise IllegalMove(f"{name} is not free: it holds up {' '.join(resting)}")

    def _read(self, move: str) -> _Move:
        step, *taken = move.lower().split("x")
        if step.count("-") > 1 or len(taken) > 2:
            raise MalformedMove(f"{move!r} is not a move; moves look like 1b2, 1a1-2b2 or 1c3x1c3x1b2")
        *origin, target = map(self.read_cell, step.split("-"))
        return _Move(origin[0] if origin else None, target, tuple(sorted(map(self.read_cell, taken), reverse=True)))

    def _write(self, move: _Move) -> str:
        names = self.geometry.names
        step = names[move.target] if move.origin is None else f"{names[move.origin]}-{names[move.target]}"
        return "x".join([step, *(names[cell] for cell in move.taken)])


def _stepped(own: int, origin: int | None, target: int) -> int:
    return (own if origin is None else own ^ 1 << origin) | 1 << target
