# The C forms of the names in native.py.

from libc.math cimport log, sqrt

ctypedef unsigned long long Word
ctypedef unsigned long long Lines
ctypedef int Int
ctypedef double Float
ctypedef bint Flag

cdef extern from "native.h":
    # Cython needs only the kind of an external type; the C compiler knows its true width.
    ctypedef unsigned long long Cells

    const bint COMPILED
    const Word WORD_MASK
    Cells bit(Int index)
    Word word_bit(Int index)
    Int popcount(Cells members)
    Int lowest(Cells members)
    Int highest(Cells members)
    Word low_word(Cells cells)
    Word high_word(Cells cells)
    void prefetch(...)
    Int *ints_in "address_of"(object memory) except NULL
    Word *words_in "address_of"(object memory) except NULL
    double *floats_in "address_of"(object memory) except NULL
    Cells *cells_in(object memory, Int item_bytes) except NULL

ctypedef Int Ints128[128]
ctypedef Word Words128[128]
ctypedef Cells Cells128[128]

ctypedef Int *IntArray
ctypedef Word *WordArray
ctypedef Cells *CellsArray
ctypedef double *FloatArray
