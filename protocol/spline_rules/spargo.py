"""Spargo: Go on the pyramid, in which only the holes of the base give life. On larger boards it is known as Margo.

A cell of the base is *breathing* if it lies beside an empty hole. A group lives if one of its balls is breathing.
"""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import chain
from operator import or_

from .errors import IllegalMove
from .game import BLACK, WHITE, Effect, Game, Outcome, Position, new_tuple, own_and_other
from .geometry import Geometry, Table

# This project's own: superko alone allows games too long to play out.
LAST_PLY = 1000


class Spargo(Game):
    name = "spargo"
    sizes = (4, 5, 6)
    has_draws = True
    action_kinds = ("place",)
    credit = "Cameron Browne"
    solvable = "partly"
    explanation = (
        "Take turns to place a ball in an empty hole, or on top of any four balls that form a square.",
        "Touching balls of one colour form a group, unless one is buried or two balls above cross their contact.",
        "A group that touches no empty hole of the base is captured. A captured ball stays if another rests on it.",
        "After your captures your own ball's group must touch an empty hole, and no position may be repeated.",
        "When the side to move has no move, the side with more balls on the board wins.",
    )
    instructions = (
        "To win, have more balls on the board when the side to move has no move. There is no pass.",
        "A group lives while it touches an empty hole of the base. A captured ball stays if another rests on it.",
        "To place a ball, type its level, file and rank, such as 1b2. It must live, and must not repeat a position.",
    )

    def __init__(self, size: int) -> None:
        super().__init__(size)
        geometry = self.geometry
        self._contacts = {1 << cell: _contact_table(geometry, cell) for cell in geometry.index.values()}
        # Only balls that rest on a ball, or on those, can cut its contacts. So a new one touches all its neighbours.
        self._neighbours = {ball: touching[0] for ball, (_, touching) in self._contacts.items()}
        self._cells = Table(self.read_cell)
        self._beside = Table(self._cells_beside)
        self._first_file = sum(1 << geometry.cell_at(0, rank, 0) for rank in range(size))
        self._last_searched: tuple[Position | None, int] = None, 0
        """A position and its legal cells. `play` may need them to judge it, just before `legal_moves` is asked."""

    def legal_moves(self, position: Position) -> list[str]:
        if position.outcome:
            return []
        searched, cells = self._last_searched
        return self.geometry.list_names(cells if searched is position else self._legal_cells(position))

    def play(self, position: Position, move: str) -> Position:
        cell = self._cells[move]
        _, white, black, turn, ply, outcome, history = position
        if outcome or (white | black) >> cell & 1 or self.geometry.below[cell] & ~(white | black):
            self._require_unfinished(position)
            self._require_playable(cell, white | black)
        board = self._board_after(position, 1 << cell)
        if board is None:
            name = self.geometry.names[cell]
            raise IllegalMove(f"a ball on {name} would not live: its group would touch no empty hole of the base")
        if board in _barred(position):
            raise IllegalMove(f"{self.geometry.names[cell]} would repeat an earlier position")
        history += ((white, black),)
        white, black = board
        after = new_tuple(Position, (self, white, black, BLACK if turn is WHITE else WHITE, ply + 1, None, history))
        outcome = self.judge(after)
        return after._replace(outcome=outcome) if outcome else after

    def judge(self, position: Position) -> Outcome | None:
        can_move = self._legal_cells(position, some_will_do=True)
        if can_move and position.ply < LAST_PLY:
            return None
        lead = position.white.bit_count() - position.black.bit_count()
        winner = None if lead == 0 else WHITE if lead > 0 else BLACK
        return Outcome(winner, "move-limit" if can_move else "count")

    def counts(self, position: Position) -> dict[str, tuple[int, int]]:
        white, black = position.white.bit_count(), position.black.bit_count()
        # Counted from the oldest board known, as a FEN does not say what was captured before it.
        first_white, first_black = position.history[0] if position.history else (position.white, position.black)
        plies = len(position.history)
        white_moves = (plies + (position.turn is not WHITE)) // 2
        white_lost = first_white.bit_count() + white_moves - white
        black_lost = first_black.bit_count() + plies - white_moves - black
        return {"on the board": (white, black), "captures": (black_lost, white_lost)}

    def effect(self, position: Position, move: str) -> Effect:
        white, black = self._board_after(position, 1 << self.read_cell(move)) or (position.white, position.black)
        captured = (position.white | position.black) & ~(white | black)
        return Effect(placed=((move.lower(), position.turn.value),), removed=self.geometry.cell_names(captured))

    def describe_ending(self, position: Position) -> str:
        fewer, more = sorted((position.white.bit_count(), position.black.bit_count()))
        count = f"with {more} balls each" if more == fewer else f"by {more} balls to {fewer}"
        return f"{count} at the move limit" if position.outcome and position.outcome.reason == "move-limit" else count

    def _board_after(self, position: Position, ball: int) -> tuple[int, int] | None:
        """White's and Black's balls once the captures are made, or None if the new ball does not live."""
        own, other = own_and_other(position)
        own |= ball
        breathing = self._beside[self.geometry.base & ~(own | other)]
        near = self._neighbours[ball]
        if enemies := near & other & ~breathing:
            other = self._survivors(enemies, own, other, breathing)
        if not ((near & own | ball) & breathing or self._lives(ball, own, other)):
            return None
        return (own, other) if position.turn is WHITE else (other, own)

    def _legal_cells(self, position: Position, some_will_do: bool = False) -> int:
        """The cells that `play` accepts. Most are known without making the move."""
        own, other = own_and_other(position)
        filled = own | other
        holes = self.geometry.base & ~filled
        breathing, may_repeat = self._beside[holes], _may_repeat(position, own)
        legal = holes & breathing & ~may_repeat
        if legal and some_will_do:
            return legal
        untried = self.geometry.playable(filled) ^ legal
        while untried:
            ball = untried & -untried
            untried ^= ball
            if ball & may_repeat:
                board = self._board_after(position, ball)
                if board and board not in _barred(position):
                    legal |= ball
            elif self._would_live(ball, own, other, self._beside[holes ^ ball] if ball & holes else breathing):
                legal |= ball
        self._last_searched = position, legal
        return legal

    def _would_live(self, ball: int, own: int, other: int, breathing: int) -> bool:
        """Whether a new ball that is not beside a hole lives. Captures can only help it, so they are tried last."""
        near = self._neighbours[ball]
        if friends := near & own:
            if friends & breathing or not self._dead_group(friends, own, own | other | ball, breathing):
                return True
        elif ball > self.geometry.base:
            return False
        enemies = near & other & ~breathing
        left = self._survivors(enemies, own | ball, other, breathing) if enemies else other
        return left != other and self._lives(ball, own | ball, left)

    def _survivors(self, enemies: int, own: int, other: int, breathing: int) -> int:
        """The other side's balls once the dead groups of these enemies are taken off, from the top down."""
        filled, captured = own | other, 0
        while enemies:
            enemy = enemies & -enemies
            captured |= self._dead_group(enemy, other, filled, breathing)
            enemies &= ~(captured | enemy)
        while captured:
            top = captured.bit_length() - 1
            captured ^= 1 << top
            if not self.geometry.above[top] & (own | other):
                other ^= 1 << top
        return other

    def _lives(self, ball: int, own: int, other: int) -> bool:
        breathing = self._beside[self.geometry.base & ~(own | other)]
        return bool(ball & breathing) or not self._dead_group(ball, own, own | other, breathing)

    def _cells_beside(self, holes: int) -> int:
        """The cells of the base that lie beside one of these holes. Nothing can cut such a contact."""
        size, first_file = self.size, self._first_file
        along_ranks = holes << 1 & ~first_file | (holes & ~first_file) >> 1
        return (along_ranks | holes << size | holes >> size) & self.geometry.base

    def _dead_group(self, balls: int, alike: int, filled: int, breathing: int) -> int:
        """These balls, which are not breathing, and all that are joined to them; or 0 if any of those is breathing."""
        unvisited, unreached = balls, alike & ~balls
        while unvisited:
            ball = unvisited & -unvisited
            cutting, touching = self._contacts[ball]
            joining = touching[filled & cutting] & unreached
            if joining & breathing:
                return 0
            unreached ^= joining
            unvisited ^= ball | joining
        return alike ^ unreached


def _contact_table(geometry: Geometry, cell: int) -> tuple[int, Table[int, int]]:
    """The cells that can cut a contact of this one, and the neighbours that it touches when some are filled."""
    contacts = dict(_contacts(geometry, cell))
    return reduce(or_, chain(*contacts.values()), 0), Table(partial(_uncut, contacts))


def _uncut(contacts: dict[int, list[int]], filled: int) -> int:
    return sum(neighbour for neighbour, cuts in contacts.items() if not any(cut & filled == cut for cut in cuts))


def _barred(position: Position) -> tuple[tuple[int, int], ...]:
    """The earlier boards in which the other side was to move."""
    return position.history[::-2]


def _may_repeat(position: Position, own: int) -> int:
    """The cells on which a new ball would give the mover just the balls that it had on a barred board."""
    history, side, cells = position.history, 0 if position.turn is WHITE else 1, 0
    # Each move adds a ball, so a side can only go back by as many moves as it has lost balls.
    if history and (lost := history[0][side].bit_count() + len(history) // 2 - own.bit_count()):
        for board in history[: -2 * lost : -2]:
            if board[side] & own == own and (board[side] ^ own).bit_count() == 1:
                cells |= board[side] ^ own
    return cells


def _contacts(geometry: Geometry, cell: int) -> Iterator[tuple[int, list[int]]]:
    """Each neighbour of a cell, with the sets of cells that end the contact when full: a cover, and an overpass."""
    level, rank, file = geometry.coordinates[cell]
    stacked = geometry.above[cell] | geometry.below[cell]
    for neighbour, (its_level, its_rank, its_file) in enumerate(geometry.coordinates):
        beside = its_level == level and abs(its_rank - rank) + abs(its_file - file) == 1
        if beside or stacked >> neighbour & 1:
            cuts = []
            last = geometry.size - its_level - 1
            if 0 < its_rank < last and 0 < its_file < last:
                cuts.append(1 << geometry.cell_at(its_level + 2, its_rank - 1, its_file - 1))
            if (across := geometry.above[cell] & geometry.above[neighbour]).bit_count() == 2:
                cuts.append(across)
            yield 1 << neighbour, cuts
