"""The most that a program may use in the sandbox."""

from ..launch import Launch
from ..watchdog import Caps

KEEPERS = 2
"""The sandbox's own processes: bubblewrap outside, and init.py inside."""

MB = 1 << 20
IN_PLAY = Caps(
    1024 * MB, 64, 512, file_bytes=64 * MB, temporary_bytes=128 * MB, temporary_files=10_000, output_bytes=16 * MB
)
IN_A_BUILD = Caps(
    4096 * MB, 256, 2048, file_bytes=512 * MB, temporary_bytes=1024 * MB, temporary_files=100_000, output_bytes=16 * MB
)


def caps_in_sandbox(launch: Launch) -> Caps:
    if launch.building:
        return IN_A_BUILD
    return IN_PLAY._replace(memory_bytes=launch.spec.memory_bytes or IN_PLAY.memory_bytes)
