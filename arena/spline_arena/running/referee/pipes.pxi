# pipes.py in C.

from posix.unistd cimport read, write

cdef extern from "<limits.h>":
    enum: PIPE_BUF

cdef extern from "<poll.h>" nogil:
    enum: POLLIN
    struct pollfd:
        int fd
        short events, revents
    int poll(pollfd *descriptors, unsigned count, int milliseconds)

cdef enum:
    READ_SIZE = 448


@cython.final
cdef class Pipes:
    cdef int _stdin
    cdef pollfd _outputs[2]

    def __init__(self, int stdin, int stdout, int stderr):
        self._stdin = stdin
        self._outputs[0] = pollfd(stdout, POLLIN, 0)
        self._outputs[1] = pollfd(stderr, POLLIN, 0)

    cdef bint is_quiet(self) noexcept:
        return poll(self._outputs, 2, 0) == 0

    cdef bint send(self, bytes data) noexcept:
        return len(data) <= PIPE_BUF and write(self._stdin, <char *>data, len(data)) > 0

    cdef bytes receive(self, int milliseconds):
        cdef char data[READ_SIZE]
        cdef Py_ssize_t size = 0
        with nogil:
            if poll(self._outputs, 2, milliseconds) == 1 and self._outputs[0].revents == POLLIN:
                size = read(self._outputs[0].fd, data, READ_SIZE)
        return data[:max(size, 0)]
