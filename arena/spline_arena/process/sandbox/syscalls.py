"""The system calls that are denied in the sandbox, compiled by libseccomp into a filter for bubblewrap."""

import ctypes
import errno
import os
import signal
import socket
import sys
from functools import cache
from typing import NamedTuple

assert sys.platform == "linux"

LIBRARY = "libseccomp.so.2"
# From seccomp.h and fcntl.h.
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_GREATER_THAN, _MASKED_EQUAL = 6, 7
_F_SETSIG = 10


class _Comparison(ctypes.Structure):
    _fields_ = (("argument", ctypes.c_uint), ("how", ctypes.c_int), ("a", ctypes.c_uint64), ("b", ctypes.c_uint64))


class _Rule(NamedTuple):
    """With an `error` of 0, the call does nothing and seems to succeed."""

    calls: str
    error: int
    only_if: _Comparison | None = None


def _equals(argument: int, value: int) -> _Comparison:
    return _Comparison(argument, _MASKED_EQUAL, 0xFFFFFFFF, value)


def _rules(building: bool) -> list[_Rule]:
    rules = [
        # Ways to the kernel, or to the machine, that no namespace closes.
        _Rule("add_key request_key keyctl bpf perf_event_open userfaultfd io_uring_setup", errno.ENOSYS),
        _Rule("socket", errno.EAFNOSUPPORT, _Comparison(0, _GREATER_THAN, socket.AF_NETLINK)),
        # Memory that would belong to no process, and so not be counted.
        _Rule("memfd_create memfd_secret shmget msgget semget mq_open", errno.ENOSYS),
        _Rule("ptrace process_vm_writev", errno.EPERM),
        _Rule("sched_setaffinity", 0),
    ]
    # A pause is SIGSTOP to the process group. Nothing may leave the group, or arrange for a SIGCONT.
    pausing = [
        _Rule("setsid setpgid", 0),
        _Rule("kill tkill rt_sigqueueinfo pidfd_send_signal", 0, _equals(1, signal.SIGCONT)),
        _Rule("tgkill rt_tgsigqueueinfo", 0, _equals(2, signal.SIGCONT)),
        _Rule("fcntl", errno.EPERM, _equals(1, _F_SETSIG)),
        _Rule("timer_create", errno.ENOSYS),
    ]
    return rules if building else rules + pausing


@cache
def syscall_filter(building: bool) -> bytes:
    """The compiled seccomp filter. Raises OSError if libseccomp is missing or fails."""
    library = ctypes.CDLL(LIBRARY)
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    reading, writing = os.pipe()
    with open(reading, "rb") as compiled:
        try:
            for rule in _rules(building):
                comparisons = (1, ctypes.byref(rule.only_if)) if rule.only_if else (0, None)
                for name in rule.calls.split():
                    # An older library does not know the newest calls.
                    if (call := library.seccomp_syscall_resolve_name(name.encode())) != -1:
                        _check(library.seccomp_rule_add_array(context, _FAIL_WITH | rule.error, call, *comparisons))
            _check(library.seccomp_export_bpf(context, writing))
        finally:
            os.close(writing)
            library.seccomp_release(context)
        return compiled.read()


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, os.strerror(-result))
