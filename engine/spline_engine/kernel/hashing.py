"""Hashes and random numbers, the same on every platform."""

from .native import WORD_MASK, Cells, Int, Word, final, high_word, inline, low_word

HASH_MULTIPLIER = 0x2545F4914F6CDD1D
LCG_MULTIPLIER = 0x5851F42D4C957F2D


@inline
def scramble(word: Word) -> Word:
    """Make the high bits depend on all the others."""
    return ((word ^ word >> 32) * HASH_MULTIPLIER) & WORD_MASK


@inline
def hash_cells(cells: Cells) -> Word:
    return scramble(scramble(low_word(cells)) ^ high_word(cells))


@inline
def hash_board(own: Cells, other: Cells) -> Word:
    return scramble(scramble(hash_cells(own) ^ low_word(other)) ^ high_word(other))


@final
class Dice:
    state: Word

    def __init__(self, seed: Word) -> None:
        self.state = seed

    @inline
    def roll(self, faces: Int) -> Int:
        """A number in range(faces), from the high bits of the state."""
        self.state = (self.state * LCG_MULTIPLIER + 1) & WORD_MASK
        return (self.state >> 32) * faces >> 32
