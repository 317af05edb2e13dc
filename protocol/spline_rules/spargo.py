"""Spargo: Go on the pyramid, in which only the holes of the base give life. On larger boards it is known as Margo."""

from collections.abc import Iterator

from .errors import IllegalMove
from .game import WHITE, Game, Outcome, Position, own_and_other
from .geometry import Geometry, indices
from .moves import Effect

# This project's own: superko alone allows games too long to play out.
LAST_PLY = 1000


class Spargo(Game):
    name = "spargo"
    sizes = (4, 5, 6)
    has_draws = True
    credit = "Cameron Browne"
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
        self._base = (1 << size**2) - 1
        contacts = [dict(_contacts(self.geometry, cell)) for cell in range(len(self.geometry.names))]
        self._neighbours = [sum(of_cell) for of_cell in contacts]
        self._cuts = [[(cut, to) for to, cuts in of_cell.items() for cut in cuts] for of_cell in contacts]

    def legal_moves(self, position: Position) -> list[str]:
        return [] if position.outcome else list(self._moves(position))

    def play(self, position: Position, move: str) -> Position:
        cell = self.read_cell(move)
        self._require_unfinished(position)
        self._require_playable(cell, position.white | position.black)
        name, board = self.geometry.names[cell], self._board_after(position, cell)
        if board is None:
            raise IllegalMove(f"a ball on {name} would not live: its group would touch no empty hole of the base")
        if board in _barred(position):
            raise IllegalMove(f"{name} would repeat an earlier position")
        history = (*position.history, (position.white, position.black))
        after = Position(self, *board, position.turn.other, position.ply + 1, None, history)
        return after._replace(outcome=self.judge(after))

    def judge(self, position: Position) -> Outcome | None:
        can_move = any(self._moves(position))
        if can_move and position.ply < LAST_PLY:
            return None
        lead = position.white.bit_count() - position.black.bit_count()
        winner = None if lead == 0 else WHITE if lead > 0 else WHITE.other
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
        white, black = self._board_after(position, self.read_cell(move)) or (position.white, position.black)
        captured = (position.white | position.black) & ~(white | black)
        return Effect(placed=((move.lower(), position.turn.value),), removed=self.geometry.cell_names(captured))

    def describe_ending(self, position: Position) -> str:
        fewer, more = sorted((position.white.bit_count(), position.black.bit_count()))
        count = f"with {more} balls each" if more == fewer else f"by {more} balls to {fewer}"
        return f"{count} at the move limit" if position.outcome and position.outcome.reason == "move-limit" else count

    def _moves(self, position: Position) -> Iterator[str]:
        barred = _barred(position)
        for cell in indices(self.geometry.playable(position.white | position.black)):
            board = self._board_after(position, cell)
            if board and board not in barred:
                yield self.geometry.names[cell]

    def _board_after(self, position: Position, cell: int) -> tuple[int, int] | None:
        """White's and Black's balls once the captures are made, or None if the new ball does not live."""
        own, other = own_and_other(position)
        own |= 1 << cell
        captured = 0
        for enemy in indices(self._touching(cell, own | other) & other):
            if not captured >> enemy & 1:
                captured |= self._dead_group(enemy, other, own | other)
        for ball in sorted(indices(captured), reverse=True):
            if not self.geometry.above[ball] & (own | other):
                other ^= 1 << ball
        if self._dead_group(cell, own, own | other):
            return None
        return (own, other) if position.turn is WHITE else (other, own)

    def _dead_group(self, cell: int, alike: int, filled: int) -> int:
        """The group of the ball on a cell, or 0 if it lives."""
        group, unvisited = 1 << cell, [cell]
        while unvisited:
            touching = self._touching(unvisited.pop(), filled)
            if touching & self._base & ~filled:
                return 0
            if joining := touching & alike & ~group:
                unvisited += indices(joining)
                group |= joining
        return group

    def _touching(self, cell: int, filled: int) -> int:
        touching = self._neighbours[cell]
        for cut, neighbour in self._cuts[cell]:
            if cut & filled == cut:
                touching &= ~neighbour
        return touching


def _barred(position: Position) -> tuple[tuple[int, int], ...]:
    """The earlier boards in which the other side was to move."""
    return position.history[::-2]


def _contacts(geometry: Geometry, cell: int) -> Iterator[tuple[int, list[int]]]:
    """Each neighbour of a cell, with the sets of cells that end the contact when full: a cover, and an overpass."""
    level, rank, file = geometry.coordinates[cell]
    for neighbour, (its_level, its_rank, its_file) in enumerate(geometry.coordinates):
        beside = its_level == level and abs(its_rank - rank) + abs(its_file - file) == 1
        if beside or (geometry.above[cell] | geometry.below[cell]) >> neighbour & 1:
            cuts = []
            if all(0 < step < geometry.size - its_level - 1 for step in (its_rank, its_file)):
                cuts.append(1 << geometry.cell_at(its_level + 2, its_rank - 1, its_file - 1))
            if (across := geometry.above[cell] & geometry.above[neighbour]).bit_count() == 2:
                cuts.append(across)
            yield 1 << neighbour, cuts
