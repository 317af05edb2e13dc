"""Squares: place a ball, and win by filling a 2x2 square with your colour. A full pyramid is a draw."""

from spline_rules import Game, IllegalMove, Outcome, Position, Side


class Squares(Game):
    name = "squares"
    sizes = (4, 5)
    has_draws = True
    instructions = ("To win, fill a 2x2 square with your colour. To place a ball, type its cell, such as 1b2.",)

    def legal_moves(self, position: Position) -> list[str]:
        if position.outcome:
            return []
        return list(self.geometry.cell_names(self.geometry.playable(position.white | position.black)))

    def play(self, position: Position, move: str) -> Position:
        cell = self.read_cell(move)
        if move.lower() not in self.legal_moves(position):
            raise IllegalMove(f"{move} is not a playable cell")
        white, black = position.white, position.black
        if position.turn is Side.WHITE:
            own = white = white | 1 << cell
        else:
            own = black = black | 1 << cell
        outcome = None
        if any(own & square == square for square in self.geometry.squares[cell]):
            outcome = Outcome(position.turn, "square")
        elif not self.geometry.playable(white | black):
            outcome = Outcome(None, "full-pyramid")
        return Position(self, white, black, position.turn.other, position.ply + 1, outcome)
