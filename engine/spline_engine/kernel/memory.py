"""Blocks of memory for the tables and trees."""

import mmap
from contextlib import suppress

HUGE_PAGE = 2097152


def allocate(size: int) -> mmap.mmap:
    """So many zero bytes. A page costs neither time nor memory until it is first touched."""
    try:
        memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    except OSError:
        raise MemoryError from None
    if size >= HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        # With small pages, most of the time of a table look-up goes on translating its address.
        with suppress(OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
    return memory
