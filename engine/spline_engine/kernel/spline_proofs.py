"""The results of Spline's solver, each of which holds for a whole family of positions, and their table.

That one side reaches a score relies on few facts: that certain lines are still open to it, and that certain lines are
already closed to the other side. The same play works in every position with the same filled cells in which those
facts hold, whatever the colours of the other balls.
"""

from __future__ import annotations

from spline_engine.tables.memory import allocate_table

from .board import SYMMETRIES, Board
from .hashing import hash_cells
from .native import (
    Cells,
    CellsArray,
    Flag,
    Int,
    Lines,
    Void,
    Word,
    WordArray,
    cells_in,
    cfunc,
    final,
    inline,
    popcount,
    prefetch,
    words_in,
)
from .slots import Slots
from .spline_symmetry import Symmetry

BUCKET = 16
PROOFS_PER_BUCKET = 3
FREE = 0
LINE_BITS = 56
LINE_MASK = 0xFFFFFFFFFFFFFF
SCORE_BIAS = 128


@final
class Proof:
    """A bound on the score of the side to move, and each side's lines on which it relies.

    For a lower bound, `mine` must be open and `theirs` closed. For an upper bound it is the other way round.
    """

    score: Int
    mine: Lines
    theirs: Lines

    def __init__(self) -> None:
        """Start as an empty proof, which a search reads if its budget runs out at once."""
        self.set(0, 0, 0)

    @inline
    def set(self, score: Int, mine: Lines, theirs: Lines) -> Void:
        self.score = score
        self.mine = mine
        self.theirs = theirs

    @inline
    def back_up(self, closed_by_move: Lines) -> Void:
        """Turn the proof for the position after a move into one for the move, which closes some lines by itself."""
        self.set(-self.score, self.theirs, self.mine & ~closed_by_move)

    @inline
    def widen(self, other: Proof) -> Void:
        """Make an upper bound for some moves cover another move too."""
        self.set(max(self.score, other.score), self.mine | other.mine, self.theirs | other.theirs)


@inline
def key_of(shape: Cells) -> Cells:
    """A key that is the same for all mirror images, and never FREE."""
    return shape | SYMMETRIES - 1


@final
class ProofTable:
    """Its keys are whole, not hashed, so it can forget a proof but never mistake one.

    All the proofs for one set of filled cells share a bucket. The newest come first, and free records last.
    """

    _symmetry: Symmetry
    _buckets: Slots
    _used: Word
    _memory: list[object]
    _keys: CellsArray
    """Apart from the proofs, so that a miss reads little memory."""
    _proofs: WordArray
    """Two words each: `mine` under the score, and `theirs` under a flag for a lower bound."""

    def __init__(self, board: Board, symmetry: Symmetry, size: int) -> None:
        key_bytes = 8 if board.cell_count < 64 else 16
        self._symmetry = symmetry
        self._buckets = Slots(size // (BUCKET * (key_bytes + 16)))
        keys = allocate_table(self._buckets.capacity * BUCKET * key_bytes)
        proofs = allocate_table(self._buckets.capacity * BUCKET * 16)
        self._memory = [keys, proofs]
        self._keys, self._proofs = cells_in(keys, key_bytes), words_in(proofs)
        self._used = 0

    def clear(self) -> None:
        self._buckets.shrink()
        self._free(0, BUCKET * self._buckets.count)
        self._used = 0

    def permille_full(self) -> int:
        return 1000 * self._used // (BUCKET * self._buckets.capacity)

    @inline
    def _bucket(self, key: Cells) -> Word:
        return BUCKET * self._buckets.of(hash_cells(key))

    @inline
    def expect(self, shape: Cells) -> Void:
        at = self._bucket(key_of(shape))
        prefetch(self._keys, at)
        prefetch(self._proofs, 2 * at)

    @cfunc
    def recall(self, shape: Cells, mine: Lines, theirs: Lines, target: Int, proof: Proof) -> Flag:
        """Look for a proof that a position does, or does not, reach the target score."""
        key = key_of(shape)
        first = self._bucket(key)
        turned: Flag = False
        for at in range(first, first + BUCKET):
            if self._keys[at] == FREE:
                break
            if self._keys[at] != key:
                continue
            if not turned:
                mine, theirs = self._symmetry.to_shape(mine, shape), self._symmetry.to_shape(theirs, shape)
                turned = True
            if self._applies(at, mine, theirs, target):
                proof.score = self._score(at)
                proof.mine = self._symmetry.from_shape(self._proofs[2 * at] & LINE_MASK, shape)
                proof.theirs = self._symmetry.from_shape(self._proofs[2 * at + 1] & LINE_MASK, shape)
                return True
        return False

    @inline
    def _score(self, at: Word) -> Int:
        biased: Int = self._proofs[2 * at] >> LINE_BITS
        return biased - SCORE_BIAS

    @inline
    def _applies(self, at: Word, mine: Lines, theirs: Lines, target: Int) -> Flag:
        first, second = self._proofs[2 * at], self._proofs[2 * at + 1]
        if second >> LINE_BITS:
            return not (first & ~mine | second & theirs) & LINE_MASK and self._score(at) >= target
        return not (first & mine | second & ~theirs) & LINE_MASK and self._score(at) < target

    @cfunc
    def store(self, shape: Cells, proof: Proof, target: Int) -> Void:
        if self._used >= PROOFS_PER_BUCKET * self._buckets.count and self._buckets.can_grow():
            self._grow()
        first = self._bucket(key_of(shape))
        at = self._least_valuable(first)
        self._used += self._keys[at] == FREE
        while at > first:
            self._copy(at - 1, at)
            at -= 1
        biased_score: Word = proof.score + SCORE_BIAS
        is_lower_bound: Word = proof.score >= target
        self._keys[at] = key_of(shape)
        self._proofs[2 * at] = biased_score << LINE_BITS | self._symmetry.to_shape(proof.mine, shape)
        self._proofs[2 * at + 1] = is_lower_bound << LINE_BITS | self._symmetry.to_shape(proof.theirs, shape)

    @inline
    def _least_valuable(self, first: Word) -> Word:
        """A free record, or else the oldest for the fullest board, which is the cheapest to prove again."""
        victim = first
        most_balls: Int = 0
        for at in range(first, first + BUCKET):
            if self._keys[at] == FREE:
                return at
            balls = popcount(self._keys[at])
            if balls >= most_balls:
                victim, most_balls = at, balls
        return victim

    @cfunc
    def _grow(self) -> Void:
        """Add a bucket, and move to it the records that now belong there."""
        old = BUCKET * self._buckets.grow()
        new = BUCKET * (self._buckets.count - 1)
        old_end, new_end = old, new
        for at in range(old, old + BUCKET):
            if self._keys[at] == FREE:
                break
            if self._bucket(self._keys[at]) == old:
                self._copy(at, old_end)
                old_end += 1
            else:
                self._copy(at, new_end)
                new_end += 1
        self._free(old_end, old + BUCKET)
        self._free(new_end, new + BUCKET)

    @inline
    def _copy(self, source: Word, destination: Word) -> Void:
        self._keys[destination] = self._keys[source]
        self._proofs[2 * destination] = self._proofs[2 * source]
        self._proofs[2 * destination + 1] = self._proofs[2 * source + 1]

    @inline
    def _free(self, start: Word, end: Word) -> Void:
        for at in range(start, end):
            self._keys[at] = FREE
