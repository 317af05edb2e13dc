"""What the alpha-beta search has learnt about positions, by their hash."""

from .hashing import scale
from .memory import allocate
from .native import Flag, Int, Void, Word, WordArray, cclass, cfunc, final, inline, words_in

AT_LEAST = 1
AT_MOST = 2
EXACTLY = 3

SCORE_OFFSET = 32768


@final
@cclass
class Transpositions:
    """An entry is two words: the hash, then generation (24 bits), depth (8), bound (2), move (14) and score (16)."""

    # The entry that `find` last found.
    depth: Int
    bound: Int
    move: Int
    score: Int

    _memory: object
    _words: WordArray
    _entries: Word
    _generation: Word

    def __init__(self, size: int) -> None:
        self._entries = min(size // 16, 1 << 31)
        self._allocate()

    def _allocate(self) -> None:
        self._memory = memory = allocate(16 * self._entries)
        self._words = words_in(memory)
        self._generation = 1

    def clear(self) -> None:
        self._generation += 1
        if self._generation >> 24:
            self._allocate()

    @cfunc
    @inline
    def find(self, key: Word) -> Flag:
        at = 2 * scale(key, self._entries)
        data = self._words[at + 1]
        if self._words[at] != key or data >> 40 != self._generation:
            return False
        self.depth = data >> 32 & 255
        self.bound = data >> 30 & 3
        self.move = data >> 16 & 16383
        self.score = data & 65535
        self.score -= SCORE_OFFSET
        return True

    @cfunc
    @inline
    def store(self, key: Word, depth: Word, bound: Word, move: Word, score: Int) -> Void:
        at = 2 * scale(key, self._entries)
        self._words[at] = key
        self._words[at + 1] = self._generation << 40 | depth << 32 | bound << 30 | move << 16 | score + SCORE_OFFSET
