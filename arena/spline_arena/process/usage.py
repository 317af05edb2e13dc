"""What a process and its descendants use.

psutil tells it, but for Linux. There the referee reads an engine's clock at every ply, and psutil would be too slow.
"""

import sys

if sys.platform == "linux":
    from .linux_usage import CpuMeter, family_of, memory_in_use
else:
    from collections.abc import Iterable
    from contextlib import suppress
    from time import monotonic

    import psutil

    SECONDS_BETWEEN_SURVEYS = 0.1

    if sys.platform == "win32":
        from .windows import members_of
    else:

        def members_of(leader: int) -> Iterable[psutil.Process]:
            with suppress(psutil.Error):
                process = psutil.Process(leader)
                return [process, *process.children(recursive=True)]
            return []

    def family_of(leader: int, most: int = 4096) -> dict[int, list[int]]:
        """A process and its descendants. Their threads are not listed, as only the sandbox caps those."""
        return {member.pid: [] for member in members_of(leader)}

    def memory_in_use(members: list[int], precise_above: int) -> int:
        """Bytes that are resident."""
        total = 0
        for member in members:
            with suppress(psutil.Error):
                total += psutil.Process(member).memory_info().rss
        return total

    class CpuMeter:
        """The CPU time of a process and its descendants, each as it was last seen."""

        def __init__(self, leader: int) -> None:
            self._leader = leader
            self._members: list[psutil.Process] = []
            self._seconds: dict[psutil.Process, float] = {}
            self._next_survey = 0.0

        def microseconds(self) -> int:
            if monotonic() >= self._next_survey:
                self._members = list(members_of(self._leader))
                self._next_survey = monotonic() + SECONDS_BETWEEN_SURVEYS
            for member in self._members:
                with suppress(psutil.Error):
                    self._seconds[member] = sum(member.cpu_times()[:2])
            return round(sum(self._seconds.values()) * 1e6)


__all__ = ["CpuMeter", "family_of", "memory_in_use"]
