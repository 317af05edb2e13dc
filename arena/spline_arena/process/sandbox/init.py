"""The first process inside the sandbox. It sets the limits, starts the program, and reports how that went.

Bubblewrap's own first process would give 131 both for `exit(131)` and for SIGQUIT, and no cause for a failed start.
This one writes two lines to a pipe: the errno of the start, or 0, and then the program's wait status. The sandbox
does not see the arena, so this file is passed to Python as text, and imports nothing that takes time.
"""

import _signal  # type: ignore[import-not-found]
import errno
import os
import resource
import stat
import sys

assert sys.platform == "linux"


def become(file_bytes: int, threads: int, command: list[str], environment: dict[str, str]) -> None:
    for limit, most in ((resource.RLIMIT_FSIZE, file_bytes), (resource.RLIMIT_NPROC, threads)):
        if most:
            resource.setrlimit(limit, (most, most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(ignored_by_python, _signal.SIG_DFL)
    try:
        os.execve(command[0], command, environment)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        # A shell runs text that has no #! line as a script of its own.
        with open(command[0], "rb") as file:
            if b"\0" in file.read(256):
                raise
        os.execve("/bin/sh", ["sh", *command], environment)


def give_up_root(user: int) -> None:
    for descriptor in (0, 1, 2):
        if stat.S_ISFIFO(os.fstat(descriptor).st_mode):
            os.fchmod(descriptor, 0o666)  # A script may open its own pipe again, as /dev/stderr.
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def main() -> None:
    report, user, file_bytes, threads, variables = map(int, sys.argv[1:6])
    environment = dict(setting.split("=", 1) for setting in sys.argv[6 : 6 + variables])
    if user != os.getuid():
        give_up_root(user)
    os.set_inheritable(report, False)
    failure, failure_to_write = os.pipe()
    if not (program := os.fork()):
        try:
            become(file_bytes, threads, sys.argv[6 + variables :], environment)
        except OSError as error:
            os.write(failure_to_write, b"%d" % (error.errno or errno.EINVAL))
        finally:
            os._exit(127)
    for descriptor in (0, 1, 2, failure_to_write):
        os.close(descriptor)
    os.write(report, b"%s\n" % (os.read(failure, 16) or b"0"))
    while (ended := os.wait())[0] != program:
        continue
    os.write(report, b"%d\n" % ended[1])
    os._exit(int(ended[1] != 0))


if __name__ == "__main__":
    main()
