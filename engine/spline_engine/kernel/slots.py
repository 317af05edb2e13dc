"""Linear hashing: a table starts small and gains one slot at a time, until its memory is used up.

So a short search stays in the cache and touches few new pages, no search stalls while a table is rebuilt, and to
clear a table is only to shrink it again.
"""

from .native import Flag, Word, final, inline

FIRST_SLOTS = 64


@final
class Slots:
    capacity: Word
    count: Word
    _mask: Word

    def __init__(self, capacity: int) -> None:
        self.capacity = min(max(capacity, 1), 1 << 32)
        self.shrink()

    def shrink(self) -> None:
        self.count = self.capacity if self.capacity < FIRST_SLOTS else FIRST_SLOTS
        self._mask = (1 << int(self.count - 1).bit_length()) - 1

    @inline
    def of(self, hashed: Word) -> Word:
        slot = hashed >> 32 & self._mask
        return slot if slot < self.count else slot & self._mask >> 1

    @inline
    def can_grow(self) -> Flag:
        return self.count < self.capacity

    @inline
    def grow(self) -> Word:
        """Add a slot, and return the one older slot whose contents may now belong in it."""
        if self.count > self._mask:
            self._mask = 2 * self._mask + 1
        self.count += 1
        return (self.count - 1) & self._mask >> 1
