/* The primitives that native.pxd declares. CELL_BITS is set by the build. */

#define COMPILED 1
#define WORD_MASK (~0ULL)

#if CELL_BITS == 128
typedef unsigned __int128 Cells;
#define high_word(cells) ((unsigned long long)((Cells)(cells) >> 64))
#else
typedef unsigned long long Cells;
#define high_word(cells) 0ULL
#endif

#define low_word(cells) ((unsigned long long)(cells))
#define bit(index) ((Cells)1 << (index))
#define word_bit(index) (1ULL << (index))
#define prefetch(array, index) __builtin_prefetch((array) + (index))
#define cells_in(memory, item_bytes) ((Cells *)address_of(memory))

static inline int popcount(Cells members) {
    return __builtin_popcountll(low_word(members)) + __builtin_popcountll(high_word(members));
}

static inline int lowest(Cells members) {
    if (CELL_BITS == 64 || low_word(members)) return __builtin_ctzll(low_word(members));
    return 64 + __builtin_ctzll(high_word(members));
}

static inline int highest(Cells members) {
    if (high_word(members)) return 127 - __builtin_clzll(high_word(members));
    return 63 - __builtin_clzll(low_word(members));
}

static inline void *address_of(PyObject *memory) {
    Py_buffer view;
    if (PyObject_GetBuffer(memory, &view, PyBUF_WRITABLE) < 0) return NULL;
    void *address = view.buf;
    PyBuffer_Release(&view);
    return address;
}
