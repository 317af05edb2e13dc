"""How much of the machine this process may use. A container often sees all of its host, but has a quota."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..support.errors import BadInput

PROC = Path("/proc")
IS_LINUX = sys.platform == "linux"


def require_linux(what: str) -> None:
    if not IS_LINUX:
        raise BadInput(f"{what} works only on Linux")


def cores_of(thread: int = 0) -> set[int]:
    """Those that a thread, or else this one, may run on."""
    if sys.platform == "linux":
        return os.sched_getaffinity(thread)
    return set(range(os.cpu_count() or 1))


def usable_cores(proc: Path = PROC) -> int:
    cores = len(cores_of())
    for group in _control_groups("cpu", proc):
        match _numbers(group, "cpu.max") or _numbers(group, "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period] if quota > 0 and period > 0:
                cores = min(cores, max(quota // period, 1))
    return cores


def load_per_core() -> float:
    """The load average over the last minute. Windows keeps none."""
    if sys.platform == "win32":
        return 0
    return os.getloadavg()[0] / (os.cpu_count() or 1)


def total_memory() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.virtual_memory().total
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def memory_is_short(proc: Path = PROC) -> bool:
    """Whether less than a quarter of the machine's memory, or of a quota on it, is free."""
    if not IS_LINUX:
        import psutil

        return psutil.virtual_memory().percent > 75
    machine = _counts(proc / "meminfo")
    if machine.get("MemAvailable", 0) < machine.get("MemTotal", 0) / 4:
        return True
    for group in _control_groups("memory", proc):
        counts = _counts(group / "memory.stat")
        in_use = counts.get("anon", counts.get("total_rss", 0))
        quota = _numbers(group, "memory.max") or _numbers(group, "memory.limit_in_bytes")
        if quota and in_use > quota[0] * 3 / 4:
            return True
    return False


def _counts(path: Path) -> dict[str, int]:
    """The lines of a kernel file that are a name and a number. There are none if the file is not there."""
    with suppress(OSError), open(path, encoding="ascii", errors="replace") as file:
        rows = (line.split() for line in file.readlines())
        return {row[0].rstrip(":"): int(row[1]) for row in rows if len(row) > 1 and row[1].isdigit()}
    return {}


def _control_groups(controller: str, proc: Path) -> Iterator[Path]:
    """The folders of this process's own control group and of those above it, in versions 1 and 2."""
    try:
        memberships = [line.split(":", 2) for line in (proc / "self/cgroup").read_text().splitlines()]
        mounts = [line.split() for line in (proc / "self/mountinfo").read_text(errors="replace").splitlines()]
    except OSError:
        return
    for _, _, _, root, mount_point, *_, kind, _, options in mounts:
        for _, controllers, path in memberships:
            first_version = kind == "cgroup" and controller in set(options.split(",")) & set(controllers.split(","))
            if first_version or (kind == "cgroup2" and not controllers):
                own = Path(path).relative_to(root) if Path(path).is_relative_to(root) else Path()
                yield from (Path(mount_point, folder) for folder in (own, *own.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """Empty if a file is missing, or says that there is no limit."""
    try:
        return [int(word) for file in files for word in (group / file).read_text().split()]
    except (OSError, ValueError):
        return []
