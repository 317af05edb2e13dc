"""Spire: build without crowding any colour, with red balls to help or hinder, until a side cannot."""

from .errors import IllegalMove, MalformedMove
from .game import BLACK, WHITE, Colour, Effect, Game, Outcome, Position, new_tuple
from .geometry import SquareRule, Table


class Spire(Game):
    name = "spire"
    sizes = (4,)
    has_draws = False
    action_kinds = ("place", "place red")
    has_red = True
    random_plies = 2
    only_adds_balls = True
    credit = "Dieter Stein"
    solvable = "quickly"
    explanation = (
        "Take turns to place a ball in an empty hole, or on top of any four balls that form a square.",
        "Before your own ball you may place a red one, which belongs to neither side.",
        "No 2×2 square may hold three balls of one colour, and no ball may rest on two of its colour. Red counts too.",
        "The first side that cannot place a ball of its own loses.",
    )
    instructions = (
        "To win, leave the other side with no move.",
        "No 2x2 square may hold three balls of a colour, and no ball may rest on two of its colour. Red counts too.",
        "To place a ball, type its level, file and rank, such as 1b2. To place a red one first, type both: r1c3+1b2.",
    )

    def __init__(self, size: int) -> None:
        super().__init__(size)
        tops = self.geometry.tops
        # Two balls of a colour in a square bar that colour from the rest of the square, and from the cell on it.
        self._barred = SquareRule(2, {square: square | top for square, top in tops.items()})
        self._nearly_supported = SquareRule(3, tops)
        self._parts = Table(self._read)
        names = self.geometry.names
        self._pairs = [[f"r{red}+{cell}" for cell in names] for red in names]

    def legal_moves(self, position: Position) -> list[str]:
        if position.outcome:
            return []
        geometry, filled = self.geometry, position.white | position.black
        playable, allowed = geometry.playable(filled), self._allowed(position)
        room = playable & allowed
        moves = geometry.list_names(room)
        if room_for_red := playable & ~self._barred.marked_by(position.white & position.black):
            # A red ball that completes a platform makes room on it.
            cells, soon = geometry.list_cells(room), self._nearly_supported.marked_by(filled) & allowed
            for red in geometry.list_cells(room_for_red):
                pairs, opened = self._pairs[red], soon & geometry.above[red]
                for cell in geometry.list_cells(room | opened) if opened else cells:
                    if cell != red:
                        moves.append(pairs[cell])
        return moves

    def play(self, position: Position, move: str) -> Position:
        red, cell = self._parts[move]
        self._require_unfinished(position)
        _, white, black, turn, ply, _, _ = position
        if red is not None:
            self._require_room(red, "red", white & black, white | black)
            white, black = white | 1 << red, black | 1 << red
        if turn is WHITE:
            self._require_room(cell, "white", white & ~black, white | black)
            white |= 1 << cell
        else:
            self._require_room(cell, "black", black & ~white, white | black)
            black |= 1 << cell
        after = new_tuple(Position, (self, white, black, BLACK if turn is WHITE else WHITE, ply + 1, None, ()))
        outcome = self.judge(after)
        return after._replace(outcome=outcome) if outcome else after

    def judge(self, position: Position) -> Outcome | None:
        has_room = self.geometry.playable(position.white | position.black) & self._allowed(position)
        return None if has_room or self.legal_moves(position) else Outcome(position.turn.other, "no-move")

    def effect(self, position: Position, move: str) -> Effect:
        names, (red, cell) = self.geometry.names, self._parts[move]
        own: tuple[str, Colour] = names[cell], position.turn.value
        return Effect(placed=(own,) if red is None else ((names[red], "red"), own))

    def _allowed(self, position: Position) -> int:
        """The cells, playable or not, from which the colour of the side to move is not barred."""
        white, black = position.white, position.black
        return ~self._barred.marked_by(white & ~black if position.turn is WHITE else black & ~white)

    def _require_room(self, cell: int, colour: Colour, alike: int, filled: int) -> None:
        self._require_playable(cell, filled)
        if self._barred.marked_by(alike) >> cell & 1:
            geometry = self.geometry
            squares = geometry.below[cell], *geometry.squares[cell]
            crowd = next(square & alike for square in squares if (square & alike).bit_count() >= 2)
            name, others = geometry.names[cell], " and ".join(geometry.cell_names(crowd))
            where = "rest on" if crowd & geometry.below[cell] else "share a square with"
            raise IllegalMove(f"a {colour} ball on {name} would {where} two of its colour, {others}")

    def _read(self, move: str) -> tuple[int | None, int]:
        """The cell of the red ball, if there is one, and that of the mover's own."""
        match move.lower().split("+"):
            case [cell] if not cell.startswith("r"):
                return None, self.read_cell(cell)
            case [red, cell] if red.startswith("r"):
                return self.read_cell(red[1:]), self.read_cell(cell)
            case [red]:
                self.read_cell(red[1:])
                raise IllegalMove("a ball of your own must follow the red, as in r1b2+1c3")
        raise MalformedMove(f"{move!r} is not a move; moves look like 1c3 or r1b2+1c3")
