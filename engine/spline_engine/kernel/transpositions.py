"""What the alpha-beta search has learnt about positions, by their hash."""

from spline_engine.tables.memory import allocate_table

from .native import Flag, Int, Void, Word, WordArray, final, inline, words_in
from .slots import Slots

AT_LEAST = 1
AT_MOST = 2
EXACTLY = 3

MOVE_MASK = 0xFFFFFFFF
SCORE_OFFSET = 32768
SLOTS_PER_STORE = 4


@final
class Transpositions:
    """A record is two words: the hash, then a byte each for depth and bound, four for move and two for score."""

    # The record that `find` last found.
    depth: Int
    bound: Int
    move: Int
    score: Int

    _slots: Slots
    _memory: object
    _words: WordArray

    def __init__(self, size: int) -> None:
        self._slots = Slots(size // 16)
        self._memory = memory = allocate_table(16 * self._slots.capacity)
        self._words = words_in(memory)

    def clear(self) -> None:
        self._slots.shrink()
        for slot in range(self._slots.count):
            self._write(slot, 0, 0)

    @inline
    def find(self, key: Word) -> Flag:
        at = 2 * self._slots.of(key)
        data = self._words[at + 1]
        if self._words[at] != key or not data:
            return False
        self.depth = data >> 56
        self.bound = data >> 48 & 255
        self.move = data >> 16 & MOVE_MASK
        self.score = data & 65535
        self.score -= SCORE_OFFSET
        return True

    @inline
    def store(self, key: Word, depth: Word, bound: Word, move: Word, score: Int) -> Void:
        for _ in range(SLOTS_PER_STORE):
            if self._slots.can_grow():
                self._grow()
        self._write(self._slots.of(key), key, depth << 56 | bound << 48 | move << 16 | score + SCORE_OFFSET)

    @inline
    def _grow(self) -> Void:
        """Add a slot, with a copy of the record that may now belong there. The misplaced one is never found."""
        old = self._slots.grow()
        self._write(self._slots.count - 1, self._words[2 * old], self._words[2 * old + 1])

    @inline
    def _write(self, slot: Word, key: Word, data: Word) -> Void:
        self._words[2 * slot] = key
        self._words[2 * slot + 1] = data
