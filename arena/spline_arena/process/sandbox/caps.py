"""The most that a program may use. Outside the sandbox, only its memory can be capped."""

from typing import NamedTuple

from ..launch import Launch

MB = 1 << 20


class Caps(NamedTuple):
    """The most that a process group may use. None is no cap."""

    memory_bytes: int | None = None
    processes: int | None = None
    threads: int | None = None
    file_bytes: int | None = None
    temporary_bytes: int | None = None
    temporary_files: int | None = None
    output_bytes: int | None = None


IN_PLAY = Caps(
    1024 * MB, 64, 512, file_bytes=64 * MB, temporary_bytes=128 * MB, temporary_files=10_000, output_bytes=16 * MB
)
IN_A_BUILD = Caps(
    4096 * MB, 256, 2048, file_bytes=512 * MB, temporary_bytes=1024 * MB, temporary_files=100_000, output_bytes=16 * MB
)


def caps_of(launch: Launch) -> Caps:
    if not launch.spec.sandbox:
        return Caps(None if launch.building else launch.spec.memory_bytes)
    if launch.building:
        return IN_A_BUILD
    return IN_PLAY._replace(memory_bytes=launch.spec.memory_bytes or IN_PLAY.memory_bytes)
