"""A result of Spline's solver, in a form that holds for a whole family of positions.

That one side reaches a score relies on few facts: that certain lines are still open to it, and that certain lines are
already closed to the other side. The same play works in every position with the same filled cells in which those
facts hold, whatever the colours of the other balls.
"""

from __future__ import annotations

from .native import Int, Lines, Void, cclass, cfunc, final, inline


@final
@cclass
class Proof:
    """A bound on the score of the side to move, and each side's lines on which it relies.

    For a lower bound, `mine` must be open and `theirs` closed. For an upper bound it is the other way round.
    """

    score: Int
    mine: Lines
    theirs: Lines

    def __init__(self) -> None:
        """A search that runs out of budget at once reads a proof that nothing has set."""
        self.set(0, 0, 0)

    @cfunc
    @inline
    def set(self, score: Int, mine: Lines, theirs: Lines) -> Void:
        self.score = score
        self.mine = mine
        self.theirs = theirs

    @cfunc
    @inline
    def back_up(self, closed_by_move: Lines) -> Void:
        """Turn the proof for the position after a move into one for the move, which closes some lines by itself."""
        self.set(-self.score, self.theirs, self.mine & ~closed_by_move)

    @cfunc
    @inline
    def widen(self, other: Proof) -> Void:
        """Make an upper bound for some moves cover another move too."""
        self.set(max(self.score, other.score), self.mine | other.mine, self.theirs | other.theirs)
