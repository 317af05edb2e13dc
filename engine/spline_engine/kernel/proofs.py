"""The solver's table. An entry is a proof that holds for a whole family of positions.

A proof that one side reaches a score relies on few facts: that certain lines are still open to that side, and that
certain lines are already closed to the other. It holds in every position with the same filled cells in which those
facts are true, whatever the other balls' colours. Keys are whole, not hashed, so the table can forget but never lie.
"""

from .board import Board
from .hashing import hash_cells, scale
from .memory import allocate
from .native import (
    Cells,
    CellsArray,
    Flag,
    Int,
    Lines,
    Void,
    Word,
    WordArray,
    cclass,
    cells_in,
    cfunc,
    final,
    inline,
    popcount,
    prefetch,
    words_in,
)
from .symmetry import SYMMETRY_BITS, Symmetry

BUCKET = 16
GENERATION_BITS = 9
LAST_GENERATION = 511
LINE_BITS = 56
LINE_MASK = 0xFFFFFFFFFFFFFF
SCORE_BIAS = 128


@final
@cclass
class Proof:
    """A bound on the score of the side to move, and each side's lines on which it relies.

    For a lower bound, `mine` must be open and `theirs` closed. For an upper bound it is the other way round.
    """

    score: Int
    mine: Lines
    theirs: Lines

    @cfunc
    @inline
    def set(self, score: Int, mine: Lines, theirs: Lines) -> Void:
        self.score = score
        self.mine = mine
        self.theirs = theirs


@final
@cclass
class ProofTable:
    """All the proofs for one shape share a bucket, the most recently stored first."""

    _symmetry: Symmetry
    _key_bytes: Int
    _buckets: Word
    _generation: Int
    _memory: list[object]
    _keys: CellsArray
    """The filled cells, then the generation. They lie apart from the proofs, so that a miss reads little memory."""
    _proofs: WordArray
    """Two words each: `mine` under the score, and `theirs` under a flag for a lower bound."""

    def __init__(self, board: Board, symmetry: Symmetry, size: int) -> None:
        self._symmetry = symmetry
        self._key_bytes = 8 if board.cell_count + GENERATION_BITS <= 64 else 16
        self._buckets = min(max(size // (BUCKET * (self._key_bytes + 16)), 1), 1 << 31)
        self._allocate()

    def _allocate(self) -> None:
        keys = allocate(self._buckets * BUCKET * self._key_bytes)
        proofs = allocate(self._buckets * BUCKET * 16)
        self._memory = [keys, proofs]
        self._keys, self._proofs = cells_in(keys, self._key_bytes), words_in(proofs)
        self._generation = 1

    def clear(self) -> None:
        self._generation += 1
        if self._generation > LAST_GENERATION:
            self._allocate()

    def permille_full(self) -> int:
        sample: Int = min(self._buckets, 256) * BUCKET
        used: Int = 0
        for at in range(sample):
            used += self._is_used(at)
        return 1000 * used // sample

    @cfunc
    @inline
    def _is_used(self, at: Word) -> Flag:
        return self._keys[at] & LAST_GENERATION == self._generation

    @cfunc
    @inline
    def _key(self, shape: Cells) -> Cells:
        return shape >> SYMMETRY_BITS << GENERATION_BITS | self._generation

    @cfunc
    @inline
    def _bucket(self, shape: Cells) -> Word:
        return BUCKET * scale(hash_cells(shape >> SYMMETRY_BITS), self._buckets)

    @cfunc
    @inline
    def expect(self, shape: Cells) -> Void:
        prefetch(self._keys, self._bucket(shape))

    @cfunc
    def recall(self, shape: Cells, mine: Lines, theirs: Lines, target: Int, proof: Proof) -> Flag:
        """Look for a proof that a position does, or does not, reach the target score."""
        key = self._key(shape)
        at = self._bucket(shape)
        end = at + BUCKET
        while self._keys[at] != key:
            at += 1
            if at == end or not self._is_used(at):
                return False
        mine, theirs = self._symmetry.to_shape(mine, shape), self._symmetry.to_shape(theirs, shape)
        while at < end and self._is_used(at):
            if self._keys[at] == key and self._applies(at, mine, theirs, target):
                proof.score = self._score(at)
                proof.mine = self._symmetry.from_shape(self._proofs[2 * at] & LINE_MASK, shape)
                proof.theirs = self._symmetry.from_shape(self._proofs[2 * at + 1] & LINE_MASK, shape)
                return True
            at += 1
        return False

    @cfunc
    @inline
    def _score(self, at: Word) -> Int:
        biased: Int = self._proofs[2 * at] >> LINE_BITS
        return biased - SCORE_BIAS

    @cfunc
    @inline
    def _applies(self, at: Word, mine: Lines, theirs: Lines, target: Int) -> Flag:
        first, second = self._proofs[2 * at], self._proofs[2 * at + 1]
        if second >> LINE_BITS:
            return not (first & ~mine | second & theirs) & LINE_MASK and self._score(at) >= target
        return not (first & mine | second & ~theirs) & LINE_MASK and self._score(at) < target

    @cfunc
    def store(self, shape: Cells, proof: Proof, target: Int) -> Void:
        first = self._bucket(shape)
        at = self._least_valuable(first)
        while at > first:
            self._keys[at] = self._keys[at - 1]
            self._proofs[2 * at] = self._proofs[2 * at - 2]
            self._proofs[2 * at + 1] = self._proofs[2 * at - 1]
            at -= 1
        biased_score: Word = proof.score + SCORE_BIAS
        is_lower_bound: Word = proof.score >= target
        self._keys[at] = self._key(shape)
        self._proofs[2 * at] = biased_score << LINE_BITS | self._symmetry.to_shape(proof.mine, shape)
        self._proofs[2 * at + 1] = is_lower_bound << LINE_BITS | self._symmetry.to_shape(proof.theirs, shape)

    @cfunc
    @inline
    def _least_valuable(self, first: Word) -> Word:
        """A free entry, or else the oldest for the fullest board, which is the cheapest to prove again."""
        victim = first
        most_balls: Int = 0
        for at in range(first, first + BUCKET):
            if not self._is_used(at):
                return at
            balls = popcount(self._keys[at])
            if balls >= most_balls:
                victim, most_balls = at, balls
        return victim
