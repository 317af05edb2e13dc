"""The command that starts a program in the sandbox."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from ...support.text import printable
from ..launch import Launch, SandboxUnavailable, working_folder
from ..watchdog import Caps
from .toolchains import is_in_the_system, is_on_path, may_start_any_tool, python_paths, real_tool, usual_tools
from .view import Mounts, system_view, view_of

KEEPERS = 2
"""Bubblewrap's own processes: one outside, and the first one inside."""

MB = 1 << 20
IN_PLAY = Caps(
    1024 * MB, 64, 512, file_bytes=64 * MB, temporary_bytes=128 * MB, temporary_files=10_000, output_bytes=16 * MB
)
IN_A_BUILD = Caps(
    4096 * MB, 256, 2048, file_bytes=512 * MB, temporary_bytes=1024 * MB, temporary_files=100_000, output_bytes=16 * MB
)
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
ISOLATION = ("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--hostname", "sandbox")
NEEDS = (
    "It needs Linux, with user namespaces allowed, and bubblewrap 0.8 or later, libseccomp and util-linux: "
    "on Debian or Ubuntu, apt install bubblewrap libseccomp2 util-linux."
)


def require_sandbox() -> None:
    """Raises SandboxUnavailable, with what to install."""
    _working_bubblewrap(os.environ.get("PATH"))


def caps_in_sandbox(launch: Launch) -> Caps:
    if launch.building:
        return IN_A_BUILD
    return IN_PLAY._replace(memory_bytes=launch.spec.memory_bytes or IN_PLAY.memory_bytes)


@contextmanager
def confined(launch: Launch, caps: Caps, defaults: Mapping[str, str]) -> Iterator[tuple[list[str], int]]:
    """The command, and a descriptor that it must inherit. Raises SandboxUnavailable."""
    bubblewrap = _working_bubblewrap(os.environ.get("PATH"))
    program = Path(launch.command[0])
    tools = [*usual_tools(behind_stand_ins=launch.building or may_start_any_tool(program)), Path(sys.executable)]
    environment = {"HOME": "/tmp", "TMPDIR": "/tmp", "LANG": "C.UTF-8", **defaults}
    if sys.executable in launch.command:
        environment["PYTHONPATH"] = os.pathsep.join(map(str, python_paths()[1]))
    if is_on_path(program) or (launch.spec.sandbox == "files" and _is_installed(program, launch)):
        program = real_tool(program)
        tools.insert(0, program)
    folders = [str(tool.parent) for tool in tools if not is_in_the_system(tool) or tool.parent.name == "bin"]
    environment["PATH"] = os.pathsep.join(dict.fromkeys(sorted([*folders, *SYSTEM_PATH], key=SYSTEM_PATH.__contains__)))
    assert caps.temporary_bytes
    mounts = view_of(launch, tools, caps.temporary_bytes)
    folder = "/tmp" if launch.spec.is_bundled else str(working_folder(launch.spec))
    # The entry's variables come last, as one such as LD_PRELOAD could act on the programs that set the limits.
    settings = [f"{name}={value}" for name, value in (environment | launch.environment).items()]
    # env would take a program with = in its path for a variable; prlimit with no limits only starts it.
    inside = [*_limits(caps), "/usr/bin/env", "-i", "--", *settings, *(_limits(Caps()) if "=" in str(program) else ())]
    with _enclosure(bubblewrap, mounts, launch.building) as (command, descriptor):
        yield [*command, "--chdir", folder, "--", *inside, str(program), *launch.command[1:]], descriptor


def _is_installed(program: Path, launch: Launch) -> bool:
    """Whether the config gives the path of a tool, such as /opt/jdk/bin/java, rather than of the engine."""
    return (
        program.parent.name == "bin"
        and not program.is_relative_to(os.path.abspath(launch.spec.base))
        and not program.is_relative_to(working_folder(launch.spec))
    )


def _limits(caps: Caps) -> list[str]:
    limits = [f"--fsize={caps.file_bytes}", "--core=0"] if caps.file_bytes else []
    # Before 5.14, Linux counted all of the user's processes against this. The watchdog's caps are below it.
    if caps.threads and [int(number) for number in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 14]:
        limits.append(f"--nproc={caps.threads * 2}")
    return ["prlimit", *limits, "--"]


@contextmanager
def _enclosure(bubblewrap: str, mounts: Mounts, building: bool) -> Iterator[tuple[list[str], int]]:
    from .syscalls import syscall_filter

    rules = syscall_filter(building)
    reading, writing = os.pipe()
    try:
        with open(writing, "wb") as pipe:
            pipe.write(rules)
        yield [bubblewrap, *ISOLATION, "--seccomp", str(reading), *mounts.arguments()], reading
    finally:
        os.close(reading)


@cache
def _working_bubblewrap(search_path: str | None) -> str:
    if sys.platform != "linux" or not (bubblewrap := shutil.which("bwrap", path=search_path)):
        raise _unavailable("bwrap was not found on PATH")
    try:
        with _enclosure(bubblewrap, system_view(MB), building=False) as (command, descriptor):
            trial = _try([*command, "--", *_limits(IN_PLAY), "true"], descriptor)
    except (OSError, subprocess.SubprocessError) as error:
        raise _unavailable(str(error)) from None
    if trial.returncode:
        raise _unavailable(trial.stderr.strip() or f"bwrap ended with code {trial.returncode}")
    return os.path.abspath(bubblewrap)


def _try(command: Sequence[str], descriptor: int) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, env={}, pass_fds=[descriptor], capture_output=True, errors="replace", timeout=60)


def _unavailable(cause: str) -> SandboxUnavailable:
    return SandboxUnavailable(f"the sandbox cannot be had, so no engine is run: {printable(cause[:300])}\n{NEEDS}")
