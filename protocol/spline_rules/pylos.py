"""Pylos: save balls by raising them and by making squares, so as to have one left for the apex."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from .errors import IllegalMove, MalformedMove, RulesError
from .game import BLACK, WHITE, Effect, Game, Outcome, Pick, Position, Side, drawn, new_tuple, own_and_other
from .geometry import SquareRule, Table, indices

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
    action_kinds = ("place", "lift", "remove", "end")
    credit = "David G. Royffe"
    solvable = "partly"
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

    def __init__(self, size: int) -> None:
        super().__init__(size)
        geometry = self.geometry
        self._apex = 1 << len(geometry.names) - 1
        self._nearly_square = SquareRule(3, {square: square for square in geometry.tops})
        self._holding_up = Table(self._platforms_of)
        self._raises = Table(self._raises_from)
        self._can_rise_to = Table(self._origins_for)
        self._parts = Table(self._read)

    def legal_moves(self, position: Position) -> list[str]:
        if position.outcome:
            return []
        geometry = self.geometry
        own, other = own_and_other(position)
        playable, closing = geometry.playable(own | other), self._nearly_square.marked_by(own)
        moves = []
        if own.bit_count() < BALLS_A_SIDE:
            if playable & closing:
                moves = self._moves(geometry.names, playable, own, other)
            else:
                moves = geometry.list_names(playable)
        if platforms := playable & ~geometry.base:
            for origin in geometry.list_cells(self._free(own, other) & self._can_rise_to[platforms]):
                steps, targets = self._raises[origin]
                if targets & platforms & closing:
                    moves += self._moves(steps, targets & platforms, own ^ 1 << origin, other)
                else:
                    for target in geometry.list_cells(targets & platforms):
                        moves.append(steps[target])
        return moves

    def play(self, position: Position, move: str) -> Position:
        origin, target, taken = self._parts[move]
        self._require_unfinished(position)
        _, white, black, turn, ply, _, history = position
        own, other = (white, black) if turn is WHITE else (black, white)
        if origin is not None:
            self._require_raise(origin, target, own, other, turn)
            own ^= 1 << origin
        elif own.bit_count() >= BALLS_A_SIDE:
            raise IllegalMove(f"{turn.title()} has no ball in reserve, and can only raise one")
        self._require_playable(target, white | black)
        if self._nearly_square.marked_by(own) >> target & 1:
            if not taken:
                name = self.geometry.names[target]
                raise IllegalMove(f"{name} completes a square, so take back one or two balls, as in {move}x{name}")
        elif taken:
            name = self.geometry.names[target]
            raise IllegalMove(f"{name} completes no square of {turn} balls, so none may be taken back")
        own |= 1 << target
        for cell in taken:
            self._require_free(cell, own, other, turn)
            own ^= 1 << cell
        history += ((white, black),)
        white, black, turn = (own, other, BLACK) if turn is WHITE else (other, own, WHITE)
        after = new_tuple(Position, (self, white, black, turn, ply + 1, None, history))
        outcome = self._win(after) or drawn((white, black), history, ply + 1)
        return after._replace(outcome=outcome) if outcome else after

    def judge(self, position: Position) -> Outcome | None:
        if max(position.white.bit_count(), position.black.bit_count()) > BALLS_A_SIDE:
            raise RulesError(f"each side has only {BALLS_A_SIDE} balls")
        return self._win(position)

    def spelling(self, move: str) -> str:
        names, (origin, target, taken) = self.geometry.names, self._parts[move]
        step = names[target] if origin is None else f"{names[origin]}-{names[target]}"
        return "x".join([step, *(names[cell] for cell in taken)])

    def counts(self, position: Position) -> dict[str, tuple[int, int]]:
        return {"in reserve": (BALLS_A_SIDE - position.white.bit_count(), BALLS_A_SIDE - position.black.bit_count())}

    def effect(self, position: Position, move: str) -> Effect:
        origin, target, taken = self._parts[move]
        names = self.geometry.names
        removed = tuple(names[cell] for cell in taken)
        if origin is None:
            return Effect(placed=((names[target], position.turn.value),), removed=removed)
        return Effect(moved=((names[origin], names[target]),), removed=removed)

    def picks(self, position: Position, move: str) -> list[tuple[Pick, ...]]:
        [picks] = super().picks(position, self.spelling(move))
        match self._parts[move].taken:
            case (first, second) if not self.geometry.below[first] >> second & 1:
                return [picks, (*picks[:-2], picks[-1], picks[-2])]
        return [picks]

    def describe_ending(self, position: Position) -> str:
        if position.outcome and position.outcome.reason == "apex":
            return "with the ball on the apex"
        return super().describe_ending(position)

    def _win(self, position: Position) -> Outcome | None:
        white, black = position.white, position.black
        if (white | black) & self._apex:
            return Outcome(WHITE if white & self._apex else BLACK, "apex")
        # Until the apex is filled, some cell is playable.
        has_reserve = (white if position.turn is WHITE else black).bit_count() < BALLS_A_SIDE
        return None if has_reserve or self.legal_moves(position) else Outcome(position.turn.other, "no-move")

    def _moves(self, steps: Sequence[str], targets: int, own: int, other: int) -> list[str]:
        """The moves that put the ball in hand on one of the targets. `steps` has the text of that step, by target."""
        moves, completing = [], self._nearly_square.marked_by(own)
        for target in self.geometry.list_cells(targets):
            if completing >> target & 1:
                moves += self._takings(steps[target], own | 1 << target, other)
            else:
                moves.append(steps[target])
        return moves

    def _takings(self, step: str, own: int, other: int) -> list[str]:
        """The moves that follow this step by taking back one ball, or that ball and one on an earlier cell."""
        geometry, moves = self.geometry, []
        free = self._free(own, other)
        for first in geometry.list_cells(free):
            one = f"{step}x{geometry.names[first]}"
            moves.append(one)
            still_free = self._free(own ^ 1 << first, other) if geometry.below[first] else free
            if earlier := still_free & (1 << first) - 1:
                for second in geometry.list_names(earlier):
                    moves.append(f"{one}x{second}")
        return moves

    def _free(self, own: int, other: int) -> int:
        return own & ~self._holding_up[(own | other) & ~self.geometry.base]

    def _platforms_of(self, balls: int) -> int:
        return reduce(or_, (self.geometry.below[cell] for cell in indices(balls)), 0)

    def _raises_from(self, origin: int) -> tuple[list[str], int]:
        """The text of a raise from this cell, by target, and the cells to which it may go if they are playable."""
        geometry = self.geometry
        higher = sum(1 << cell for cell in geometry.index.values() if self._level(cell) > self._level(origin))
        return [f"{geometry.names[origin]}-{target}" for target in geometry.names], higher & ~geometry.above[origin]

    def _origins_for(self, targets: int) -> int:
        """The cells from which a free ball may be raised to at least one of the targets."""
        return sum(1 << origin for origin in self.geometry.index.values() if self._raises[origin][1] & targets)

    def _level(self, cell: int) -> int:
        return self.geometry.coordinates[cell][0]

    def _require_raise(self, origin: int, target: int, own: int, other: int, turn: Side) -> None:
        self._require_free(origin, own, other, turn)
        names = self.geometry.names
        if self._level(target) <= self._level(origin):
            raise IllegalMove(f"a ball may only move up, and {names[target]} is no higher than {names[origin]}")
        if self.geometry.below[target] >> origin & 1:
            raise IllegalMove(f"{names[target]} rests on {names[origin]}")

    def _require_free(self, cell: int, own: int, other: int, turn: Side) -> None:
        geometry = self.geometry
        if not own >> cell & 1:
            raise IllegalMove(f"{geometry.names[cell]} holds no {turn} ball")
        if resting := geometry.above[cell] & (own | other):
            names = " ".join(geometry.cell_names(resting))
            raise IllegalMove(f"{geometry.names[cell]} is not free: it holds up {names}")

    def _read(self, move: str) -> _Move:
        step, *taken = move.lower().split("x")
        if step.count("-") > 1 or len(taken) > 2:
            raise MalformedMove(f"{move!r} is not a move; moves look like 1b2, 1a1-2b2 or 1c3x1c3x1b2")
        *origin, target = map(self.read_cell, step.split("-"))
        return _Move(origin[0] if origin else None, target, tuple(sorted(map(self.read_cell, taken), reverse=True)))
