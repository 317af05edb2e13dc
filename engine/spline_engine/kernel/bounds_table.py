"""The table of Spire's solver. Its keys are whole, not hashed, so it can forget a position but never mistake one."""

from spline_engine.tables.memory import allocate_table

from .hashing import scramble
from .native import Flag, Int, Void, Word, WordArray, cfunc, final, inline, prefetch, words_in
from .slots import Slots

KEY_WORDS = 3
KEY_BITS = 56
KEY_MASK = 0xFFFFFFFFFFFFFF
# A bucket is two cache lines, which hold five records and a word to spare.
BUCKET_WORDS = 16
RECORDS_IN_BUCKET = 5
USUAL_RECORDS_IN_BUCKET = 2
BYTE_BIAS = 128
LARGEST_BYTE = 255


@inline
def as_byte(score: Int, ply: Int) -> Word:
    """Count a score's plies from the position instead of from the start, as one key may come at several plies."""
    return BYTE_BIAS + (score + ply if score > 0 else score - ply)


@inline
def as_score(byte: Int, ply: Int) -> Int:
    return byte - BYTE_BIAS - ply if byte > BYTE_BIAS else byte - BYTE_BIAS + ply


@final
class BoundsTable:
    """A record is the three words of a key. Their top bytes hold its cost, and a lower and an upper bound on its score.

    The cost is 0 only in a free record, and free records come last in their bucket. A key is passed as an array and
    its place there.
    """

    score: Int
    """The bound that `recall` last found."""
    _buckets: Slots
    _used: Word
    _memory: object
    _words: WordArray

    def __init__(self, size: int) -> None:
        self._buckets = Slots(size // (8 * BUCKET_WORDS))
        self._memory = memory = allocate_table(8 * BUCKET_WORDS * self._buckets.capacity)
        self._words = words_in(memory)
        self._used = 0

    def clear(self) -> None:
        self._buckets.shrink()
        self._free(0, BUCKET_WORDS * self._buckets.count)
        self._used = 0

    def permille_full(self) -> int:
        return 1000 * self._used // (RECORDS_IN_BUCKET * self._buckets.capacity)

    @inline
    def expect(self, keys: WordArray, at: Word) -> Void:
        prefetch(self._words, self._bucket(keys, at))

    @inline
    def recall(self, keys: WordArray, at: Word, ply: Int, target: Int) -> Flag:
        """Look for a bound which shows that a position does, or does not, reach the target score."""
        record = self._bucket(keys, at)
        for _ in range(RECORDS_IN_BUCKET):
            if not self._words[record]:
                return False
            if self._holds(record, keys, at):
                self.score = as_score(self._words[record + 1] >> KEY_BITS, ply)
                if self.score >= target:
                    return True
                self.score = as_score(self._words[record + 2] >> KEY_BITS, ply)
                return self.score < target
            record += KEY_WORDS
        return False

    @cfunc
    def store(self, keys: WordArray, at: Word, ply: Int, score: Int, is_lower_bound: Flag, cost: Word) -> Void:
        """Keep a bound. `cost` is the logarithm of the nodes that it took."""
        if self._used >= USUAL_RECORDS_IN_BUCKET * self._buckets.count and self._buckets.can_grow():
            self._grow()
        record = self._place_for(keys, at)
        lower: Word = 0
        upper: Word = LARGEST_BYTE
        cost += 1
        if not self._words[record]:
            self._used += 1
        elif self._holds(record, keys, at):
            cost = max(cost, self._words[record] >> KEY_BITS)
            lower, upper = self._words[record + 1] >> KEY_BITS, self._words[record + 2] >> KEY_BITS
        if is_lower_bound:
            lower = max(lower, as_byte(score, ply))
        else:
            upper = min(upper, as_byte(score, ply))
        self._words[record] = cost << KEY_BITS | keys[at]
        self._words[record + 1] = lower << KEY_BITS | keys[at + 1]
        self._words[record + 2] = upper << KEY_BITS | keys[at + 2]

    @inline
    def _bucket(self, keys: WordArray, at: Word) -> Word:
        hashed = scramble(scramble(scramble(keys[at] & KEY_MASK) ^ keys[at + 1] & KEY_MASK) ^ keys[at + 2] & KEY_MASK)
        return BUCKET_WORDS * self._buckets.of(hashed)

    @inline
    def _holds(self, record: Word, keys: WordArray, at: Word) -> Flag:
        words = self._words
        return (
            not (words[record] ^ keys[at] | words[record + 1] ^ keys[at + 1] | words[record + 2] ^ keys[at + 2])
            & KEY_MASK
        )

    @inline
    def _place_for(self, keys: WordArray, at: Word) -> Word:
        """The key's own record, or else a free one, or else the one that is cheapest to prove again."""
        record = self._bucket(keys, at)
        cheapest = record
        for _ in range(RECORDS_IN_BUCKET):
            if not self._words[record] or self._holds(record, keys, at):
                return record
            if self._words[record] < self._words[cheapest]:
                cheapest = record
            record += KEY_WORDS
        return cheapest

    @cfunc
    def _grow(self) -> Void:
        """Add a bucket, and move to it the records that now belong there."""
        old = BUCKET_WORDS * self._buckets.grow()
        new = BUCKET_WORDS * (self._buckets.count - 1)
        record, old_end, new_end = old, old, new
        for _ in range(RECORDS_IN_BUCKET):
            if not self._words[record]:
                break
            if self._bucket(self._words, record) == old:
                self._copy(record, old_end)
                old_end += KEY_WORDS
            else:
                self._copy(record, new_end)
                new_end += KEY_WORDS
            record += KEY_WORDS
        self._free(old_end, old + BUCKET_WORDS)
        self._free(new_end, new + BUCKET_WORDS)

    @inline
    def _copy(self, source: Word, destination: Word) -> Void:
        for word in range(KEY_WORDS):
            self._words[destination + word] = self._words[source + word]

    @inline
    def _free(self, start: Word, end: Word) -> Void:
        for at in range(start, end):
            self._words[at] = 0
