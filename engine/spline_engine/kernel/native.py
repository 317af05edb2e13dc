"""The kernel's machine types and primitives, as the interpreter runs them. `native.pxd` gives their C forms.

The rest of the kernel is ordinary Python written against these names. Three rules keep it meaning the same in C:
arithmetic that could pass 64 bits is masked, no negative number is divided, and no index is negative.
"""

from collections.abc import Callable
from math import log as log
from math import sqrt as sqrt
from mmap import mmap
from typing import TypeAlias, TypeVar, cast

COMPILED = False
WORD_MASK = 0xFFFFFFFFFFFFFFFF

Cells: TypeAlias = int
"""A set of cells: 64 bits wide up to 5×5, 128 bits on 6×6."""
Lines: TypeAlias = int
"""A set of lines, in 64 bits."""
Word: TypeAlias = int
"""Unsigned, 64 bits."""
Int: TypeAlias = int
Weight: TypeAlias = int
"""An `Int` attribute that `set_weights` can set by its name."""
Float: TypeAlias = float
Flag: TypeAlias = bool
Void: TypeAlias = None

# Short arrays that are held inside an object.
Ints128: TypeAlias = list[int]
Words128: TypeAlias = list[int]
Cells128: TypeAlias = list[int]

# Long arrays that lie in a block of memory, which their owner must keep.
IntArray: TypeAlias = list[int]
WordArray: TypeAlias = list[int]
CellsArray: TypeAlias = list[int]
FloatArray: TypeAlias = list[float]

_Decorated = TypeVar("_Decorated")


def _unchanged(decorated: _Decorated) -> _Decorated:
    return decorated


# A `cclass` is a C class, and a `final` one has no subclass. A `cfunc` is a C function or method, an `inline` one is
# never overridden, and Python can call a `ccall` too.
cclass = final = cfunc = ccall = inline = _unchanged

popcount: Callable[[int], int] = int.bit_count


def bit(index: Int) -> Cells:
    return 1 << index


def word_bit(index: Int) -> Word:
    return 1 << index


def lowest(members: Cells) -> Int:
    return (members & -members).bit_length() - 1


def highest(members: Cells) -> Int:
    return members.bit_length() - 1


def low_word(cells: Cells) -> Word:
    return cells & WORD_MASK


def high_word(cells: Cells) -> Word:
    return cells >> 64


def prefetch(array: CellsArray | WordArray, index: Word) -> Void:
    """Start to load an item that will soon be read."""


def ints_in(memory: mmap | bytearray) -> IntArray:
    return cast(IntArray, memoryview(memory).cast("i"))


def words_in(memory: mmap) -> WordArray:
    return cast(WordArray, memoryview(memory).cast("Q"))


def floats_in(memory: mmap) -> FloatArray:
    return cast(FloatArray, memoryview(memory).cast("d"))


def cells_in(memory: mmap, item_bytes: Int) -> CellsArray:
    return words_in(memory) if item_bytes == 8 else cast(CellsArray, _DoubleWords(words_in(memory)))


class _DoubleWords:
    def __init__(self, words: WordArray) -> None:
        self._words = words

    def __getitem__(self, index: int) -> int:
        return self._words[2 * index] | self._words[2 * index + 1] << 64

    def __setitem__(self, index: int, cells: int) -> None:
        self._words[2 * index], self._words[2 * index + 1] = low_word(cells), high_word(cells)
