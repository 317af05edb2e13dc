"""Windows' side of process groups, pipes and locks: job objects, overlapped I/O and byte ranges."""

import _winapi
import msvcrt
import os
import subprocess
import sys
from asyncio import windows_utils
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from math import ceil
from time import sleep
from typing import IO, Any, cast

import psutil
import pywintypes
import win32con
import win32file
import win32job

assert sys.platform == "win32"

READ_SIZE = 1 << 16
# A lock keeps others from reading its bytes, so it is taken far beyond the end of any file.
_LOCKED_OFFSET = 1 << 30
_jobs: dict[int, Any] = {}
"""The job of each live group, by its leader's id."""


class Family:
    """A child and its descendants, as a job, which none of them can leave. Windows ends it if this process dies."""

    def __init__(self, command: Sequence[str], pass_fds: Sequence[int] = (), **popen_arguments: Any) -> None:
        self._job = cast(Any, win32job).CreateJobObject(None, "")  # Its stub returns None.
        limits = win32job.QueryInformationJobObject(self._job, win32job.JobObjectExtendedLimitInformation)
        # Without the second, a crash would wait for somebody to close a dialog.
        limits["BasicLimitInformation"]["LimitFlags"] = (
            win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        )
        win32job.SetInformationJobObject(self._job, win32job.JobObjectExtendedLimitInformation, limits)
        for handle in pass_fds:
            os.set_handle_inheritable(handle, True)
        # It runs only once it is in the job, and Ctrl-C does not reach it.
        self.leader: subprocess.Popen[bytes] = windows_utils.Popen(
            command,
            creationflags=win32con.CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": list(pass_fds)}),
            **popen_arguments,
        )
        try:
            win32job.AssignProcessToJobObject(self._job, vars(self.leader)["_handle"])
            psutil.Process(self.leader.pid).resume()
        except BaseException:
            self.leader.kill()
            raise
        _jobs[self.leader.pid] = self._job

    def kill(self) -> None:
        win32job.TerminateJobObject(self._job, 1)

    def pause(self) -> None:
        self._each(psutil.Process.suspend)

    def resume(self) -> None:
        self._each(psutil.Process.resume)

    def adopt(self, descendants: Iterable[int]) -> None:
        """They are in the job already."""

    def forget(self) -> None:
        """Waits briefly for the killed descendants, whose files cannot be moved or deleted until they are gone."""
        psutil.wait_procs(list(members_of(self.leader.pid)), timeout=1)
        del _jobs[self.leader.pid]

    def _each(self, action: Callable[[psutil.Process], None]) -> None:
        for member in members_of(self.leader.pid):
            with suppress(psutil.Error):
                action(member)


def members_of(leader: int) -> Iterator[psutil.Process]:
    if job := _jobs.get(leader):
        for member in win32job.QueryInformationJobObject(job, win32job.JobObjectBasicProcessIdList):
            with suppress(psutil.Error):
                yield psutil.Process(member)


class Output:
    """A pipe from a child. One read is always under way, until the pipe has ended."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self.reading = self._begin()

    def read(self, milliseconds: float) -> bytes | None:
        """What comes in this time, or else None. It is empty at the pipe's end."""
        if not self.reading:
            return b""
        if not _is_done(milliseconds, self.reading):
            return None
        try:
            self.reading.GetOverlappedResult(False)
        except BrokenPipeError:
            self.reading = None
            return b""
        # A read is cancelled, with no data, if the thread that began it ends.
        data, self.reading = self.reading.getbuffer(), self._begin()
        return data or None

    def close(self) -> None:
        _cancel(self.reading)
        self.reading = None
        self._pipe.close()

    def _begin(self) -> _winapi.Overlapped | None:
        with suppress(BrokenPipeError):
            return _winapi.ReadFile(self._pipe.fileno(), READ_SIZE, overlapped=True)[0]
        return None


class Pipes:
    """The pipes of a child, with the methods that `posix.Pipes` describes."""

    def __init__(self, child: subprocess.Popen[bytes], on_stderr: Callable[[bytes], None]) -> None:
        assert child.stdin and child.stdout and child.stderr
        self._stdin, self._stdout, self._stderr = child.stdin, Output(child.stdout), Output(child.stderr)
        self._on_stderr = on_stderr
        self._writing: _winapi.Overlapped | None = None
        self.input_is_closed = False

    def has_output(self, milliseconds: float) -> bool:
        return not self._stdout.reading or _is_done(milliseconds, self._stdout.reading, self._stderr.reading)

    def send(self, data: bytes) -> int:
        if self._writing and not _is_done(0, self._writing):
            return 0
        try:
            if self._writing:
                self._writing.GetOverlappedResult(False)
            self._writing = _winapi.WriteFile(self._stdin.fileno(), data, overlapped=True)[0]
        except OSError:
            raise BrokenPipeError from None
        return len(data)

    def receive(self, milliseconds: float) -> bytes:
        self.has_output(milliseconds)
        if complaint := self._stderr.read(0):
            self._on_stderr(complaint)
        if (data := self._stdout.read(0)) == b"":
            raise EOFError
        return data or b""

    def drain(self, milliseconds: float) -> None:
        _is_done(milliseconds, self._stdout.reading, self._stderr.reading)
        with suppress(EOFError):
            self.receive(0)

    def wait_for_room(self, milliseconds: float) -> None:
        _is_done(milliseconds, self._writing)

    def input_is_broken(self) -> bool:
        try:
            return not self.input_is_closed and not _winapi.PeekNamedPipe(self._stdin.fileno())
        except OSError:
            return True

    def close_input(self) -> None:
        _cancel(self._writing)
        self._writing, self.input_is_closed = None, True
        self._stdin.close()

    def close(self) -> None:
        self.close_input()
        self._stdout.close()
        self._stderr.close()


def _is_done(milliseconds: float, *operations: _winapi.Overlapped | None) -> bool:
    """Waits for the first of them to end."""
    if events := [operation.event for operation in operations if operation]:
        return _winapi.WaitForMultipleObjects(events, False, ceil(milliseconds)) != _winapi.WAIT_TIMEOUT
    sleep(milliseconds / 1000)
    return False


def _cancel(operation: _winapi.Overlapped | None) -> None:
    if operation:
        with suppress(OSError):
            operation.cancel()
            operation.GetOverlappedResult(True)


def lock(file: IO[Any], wait: bool = True, shared: bool = False) -> bool:
    # Ctrl-C could not end a wait within Windows.
    flags = win32con.LOCKFILE_FAIL_IMMEDIATELY | (0 if shared else win32con.LOCKFILE_EXCLUSIVE_LOCK)
    while True:
        try:
            win32file.LockFileEx(msvcrt.get_osfhandle(file.fileno()), flags, 1, 0, _locked_byte())
        except pywintypes.error as error:
            if error.winerror != 33:  # ERROR_LOCK_VIOLATION
                raise OSError(0, error.strerror, file.name, error.winerror) from None
            if not wait:
                return False
            sleep(0.05)
        else:
            return True


def unlock(file: IO[Any]) -> None:
    win32file.UnlockFileEx(msvcrt.get_osfhandle(file.fileno()), 1, 0, _locked_byte())


def _locked_byte() -> Any:
    place = pywintypes.OVERLAPPED()
    place.Offset = _LOCKED_OFFSET
    return place


def reserve_descriptors(wanted: int) -> int:
    """Pipes and sockets are handles, which have no limit to raise."""
    return wanted
