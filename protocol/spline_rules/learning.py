"""For a player that learns: a position as numbers, a move as actions, and the turns and reflections of both.

An action is one touch of the board, so a move of several parts is several actions. Its number is the index of its kind
times the number of cells, plus its cell.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from .errors import IllegalMove
from .game import WHITE, Game, Pick, Position, Side
from .geometry import indices


class Turn:
    """The side to move's turn, from before its first action until they make a `move`. It is immutable."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.taken: tuple[int, ...] = ()
        """The actions so far."""
        self.move: str | None = None
        self._kinds = position.game.action_kinds
        self._cells = len(position.game.geometry.names)

    @property
    def action_count(self) -> int:
        """How many actions the game has, legal or not."""
        return len(self._kinds) * self._cells

    def actions(self) -> list[int]:
        """The legal actions, in order. There are none once the move is made, or in a finished game."""
        return [] if self.move else sorted({way[len(self.taken)] for way in self._ways})

    def action_mask(self) -> list[int]:
        """For each action, 1 if it is legal and 0 if not."""
        mask = [0] * self.action_count
        for action in self.actions():
            mask[action] = 1
        return mask

    def actions_for(self, move: str) -> tuple[int, ...]:
        """The actions that make a legal move, or the rest of it."""
        spelling = self.position.game.spelling(move)
        for way, made in self._ways.items():
            if made == spelling:
                return way[len(self.taken) :]
        raise IllegalMove(f"{move} is not a legal move here")

    def then(self, action: int) -> "Turn":
        """The turn after a legal action. Raises IllegalMove."""
        taken = (*self.taken, int(action))
        ways = {way: move for way, move in self._ways.items() if way[: len(taken)] == taken}
        if not ways:
            raise IllegalMove(f"action {action} is not legal here; the legal ones are {self.actions()}")
        after = Turn(self.position)
        after.taken, after.move, after._ways = taken, ways.get(taken), ways
        return after

    def observation(self, side: Side | None = None) -> list[list[int]]:
        """Planes of 0 and 1, each with a number for every cell, as `side` sees them; by default the side to move.

        They are its balls; the other side's; the red ones, in a game that has them; all ones if it is White; and, in a
        game whose moves have parts, the cells touched so far by each kind of action but `end`.
        """
        position = self.position
        is_white = (side or position.turn) == WHITE
        own, other = (position.white, position.black) if is_white else (position.black, position.white)
        planes = [own & ~other, other & ~own, *([own & other] if position.game.has_red else []), -is_white]
        if len(self._kinds) > 1:
            touched = sum(1 << action for action in set(self.taken))
            planes += [touched >> at * self._cells for at, kind in enumerate(self._kinds) if kind != "end"]
        return [[plane >> cell & 1 for cell in range(self._cells)] for plane in planes]

    @cached_property
    def _ways(self) -> dict[tuple[int, ...], str]:
        """Each sequence of actions that begins with those taken, and the move that it makes. `then` narrows them."""
        position, game = self.position, self.position.game
        if self._kinds == ("place",):
            return {(game.geometry.index[move],): move for move in position.legal_moves()}
        entered: dict[tuple[int, ...], list[str]] = {}
        for move in sorted(position.legal_moves()):
            for picks in game.picks(position, move):
                entered.setdefault(self._actions(picks), []).append(move)
        beginnings = {(), *(way[:length] for way in entered for length in range(len(way)))}
        ways = {}
        for way, moves in entered.items():
            if len(moves) == 1 and way not in beginnings:
                ways[way] = moves[0]
            elif len(moves) > self._cells:
                raise ValueError(f"{game.name} has {len(moves)} moves with the same picks; {self._cells} would fit")
            else:
                first = self._kinds.index("end") * self._cells
                ways |= {(*way, first + place): move for place, move in enumerate(moves)}
        return ways

    def _actions(self, picks: Sequence[Pick]) -> tuple[int, ...]:
        placing = {self.position.turn.value: "place", "red": "place red"}
        kinds = (placing.get(pick.colour, "place other") if pick.action == "place" else pick.action for pick in picks)
        cells = (self.position.game.geometry.index[pick.cell] for pick in picks)
        return tuple(self._kinds.index(kind) * self._cells + cell for kind, cell in zip(kinds, cells, strict=True))


class Symmetry:
    """`cells` and `actions` give the image of each cell and of each action, by its number."""

    def __init__(self, game: Game, cells: tuple[int, ...]) -> None:
        self._game = game
        self.cells = cells
        self.actions = tuple(
            at * len(cells) + (cell if kind == "end" else image)
            for at, kind in enumerate(game.action_kinds)
            for cell, image in enumerate(cells)
        )
        names = game.geometry.names
        self._names = {name: names[image] for name, image in zip(names, cells, strict=True)}

    def move(self, move: str) -> str:
        return self._game.spelling(re.sub(r"\d[a-f]\d", lambda cell: self._names[cell[0]], move.lower()))

    def position(self, position: Position) -> Position:
        outcome = position.outcome
        if outcome:
            line = sorted((self._names[name] for name in outcome.line), key=self._game.geometry.index.__getitem__)
            outcome = outcome._replace(line=tuple(line))
        return position._replace(
            white=self._balls(position.white),
            black=self._balls(position.black),
            outcome=outcome,
            history=tuple((self._balls(white), self._balls(black)) for white, black in position.history),
        )

    def _balls(self, balls: int) -> int:
        return sum(1 << self.cells[cell] for cell in indices(balls))


def symmetries(game: Game) -> list[Symmetry]:
    """The board's eight, with the identity first. The rules of every bundled game are the same under each."""
    return [Symmetry(game, cells) for cells in game.geometry.symmetries]
