"""Blocks of memory for the tables and trees."""

import mmap
import sys
from contextlib import suppress

SMALL_PAGES_UP_TO = 4194304


def allocate(size: int) -> mmap.mmap:
    """So many zero bytes. A page costs neither time nor memory until it is first touched."""
    try:
        if sys.platform == "win32":
            return mmap.mmap(-1, size)
        return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    except OSError:
        raise MemoryError from None


def allocate_table(size: int) -> mmap.mmap:
    """Memory that is read at random. Huge pages make that faster, but the first touch of one can take milliseconds."""
    memory = allocate(size)
    if sys.platform == "linux" and size > SMALL_PAGES_UP_TO:
        with suppress(OSError):
            memory.madvise(mmap.MADV_HUGEPAGE, SMALL_PAGES_UP_TO)
    return memory
