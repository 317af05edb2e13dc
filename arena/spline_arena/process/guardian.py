"""Kills the process groups that its parent leaves behind, however the parent ends.

It runs as a script and reads `TOKEN GROUP` to watch a group and `TOKEN` to forget it. Its input ends when the parent
does, even by SIGKILL. Linux's parent-death signal would not do: it misses the children of a wrapper script.
"""

import os
import sys

assert sys.platform != "win32"

SIGKILL = 9


def watch() -> None:
    groups: dict[bytes, int] = {}
    for line in sys.stdin.buffer:
        token, *group = line.split()
        if group:
            groups[token] = int(group[0])
        else:
            groups.pop(token, None)
    for leader in groups.values():
        try:
            os.killpg(leader, SIGKILL)
        except OSError:
            continue


if __name__ == "__main__":
    watch()
