# The three methods of `Pipes` that a ply needs, in C, for the referee's compiled loop. Whatever is amiss, and anything
# on stderr, is left for `Pipes` itself to find.

from posix.unistd cimport read, write

cdef extern from "<poll.h>" nogil:
    enum: POLLIN
    struct pollfd:
        int fd
        short events, revents
    int poll(pollfd *descriptors, unsigned count, int milliseconds)


@cython.final
cdef class Pipes:
    cdef int _stdin
    cdef pollfd _outputs[2]

    cdef bint has_output(self, int milliseconds) noexcept:
        return poll(self._outputs, 2, milliseconds) != 0

    cdef Py_ssize_t send(self, bytes data) noexcept:
        cdef Py_ssize_t written = write(self._stdin, <char *>data, len(data))
        return max(written, 0)

    cdef bytes receive(self, int milliseconds):
        cdef char data[4096]
        cdef Py_ssize_t size = 0
        # A quick engine has answered already, and then no other thread needs to be let in.
        cdef int ready = poll(self._outputs, 2, 0)
        if not ready:
            with nogil:
                ready = poll(self._outputs, 2, milliseconds)
        if ready == 1 and self._outputs[0].revents == POLLIN:
            size = read(self._outputs[0].fd, data, sizeof(data))
        return data[:max(size, 0)]


cdef Pipes quickest(pipes):
    cdef Pipes in_c = Pipes()
    in_c._stdin = pipes._stdin
    in_c._outputs[0] = pollfd(pipes._stdout, POLLIN, 0)
    in_c._outputs[1] = pollfd(pipes._stderr, POLLIN, 0)
    return in_c
