"""The command that starts a program in the sandbox."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

from ...model.file_names import is_a_copy, is_a_run
from ...model.tournament import EngineSpec
from ...support.text import printable
from ..launch import EngineRefused, Launch, working_folder
from .caps import IN_PLAY, MB, Caps
from .toolchains import is_in_the_system, is_on_path, may_start_any_tool, python_paths, real_tool, usual_tools
from .view import Mounts, system_view, view_of

if sys.platform == "linux":
    from .root import NOBODY, hand_over, is_real_root, make_readable, new_user_namespace

assert sys.platform == "linux"

SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
ISOLATION = ("--as-pid-1", "--hostname", "sandbox", "--cap-drop", "ALL")
AS_A_USER = ("--unshare-all", "--unshare-user", "--disable-userns")
AS_ROOT = (
    *("--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try"),
    *("--assert-userns-disabled", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"),
)
USER = "engine"
INIT = Path(__file__).with_name("init.py")

NEEDS = "It needs Linux, bubblewrap and libseccomp: on Debian or Ubuntu, apt install bubblewrap libseccomp2."
# The remedy for each thing that bubblewrap may say.
REMEDIES = {
    "Unknown option": (
        "This bubblewrap is older than 0.8, as Ubuntu 22.04's is. Put a newer one first on PATH, "
        "for instance with: conda install -c conda-forge bubblewrap"
    ),
    "uid map|RTM_NEW": (
        "AppArmor keeps bubblewrap from using its namespaces, as it does on Ubuntu 24.04. To allow that:\n"
        "  echo 'profile bwrap {bwrap} flags=(unconfined) {{ userns, }}' | sudo tee /etc/apparmor.d/bwrap\n"
        "  sudo apparmor_parser -r /etc/apparmor.d/bwrap"
    ),
    "cannot read": "Under root, engines run as the user nobody. Let all users read that, with chmod -R o+rX.",
    "namespace": (
        "This system does not allow user namespaces. Allow them with: sudo sysctl user.max_user_namespaces=10000, "
        "and kernel.unprivileged_userns_clone=1 where that exists. In Docker, run the container with --privileged."
    ),
}


class Confined(NamedTuple):
    """A command that starts a program in the sandbox, and the descriptors that it must inherit."""

    command: list[str]
    descriptors: list[int]
    report: IO[bytes]
    """The pipe on which init.py says how the program started and ended."""


def require_sandbox() -> None:
    """Try the sandbox. Raises EngineRefused, with what to install."""
    _working_bubblewrap(os.environ.get("PATH"))


@contextmanager
def confined(launch: Launch, caps: Caps, defaults: Mapping[str, str], clean_up: ExitStack) -> Iterator[Confined]:
    """The command that starts a program in the sandbox, for use inside this block. Raises EngineRefused.

    The caller closes `clean_up` once the program has ended.
    """
    bubblewrap = _working_bubblewrap(os.environ.get("PATH"))
    program = Path(launch.command[0])
    tools = [*usual_tools(behind_stand_ins=launch.building or may_start_any_tool(program)), Path(sys.executable)]
    environment = {"HOME": "/tmp", "TMPDIR": "/tmp", "LANG": "C.UTF-8", "USER": USER, **defaults}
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
    command = [str(program), *launch.command[1:]]
    if is_real_root():
        _open_to_nobody(launch.spec, mounts.writable, clean_up)
    environment |= launch.environment
    with _enclosed(bubblewrap, mounts, folder, caps, command, environment, launch.building) as made:
        clean_up.enter_context(made.report)
        yield made


def _open_to_nobody(spec: EngineSpec, writable: Sequence[Path], clean_up: ExitStack) -> None:
    """Lets the user nobody read a copy that the arena has made, and lends it the folders that a build writes in."""
    base = Path(spec.base).absolute()
    is_copied = spec.sandbox == "folder" or is_a_copy(base) or any(map(is_a_run, base.parents))
    if is_copied and not spec.is_bundled:
        make_readable(base)
    for folder in writable:
        clean_up.callback(hand_over, folder, NOBODY, 0)
        hand_over(folder, 0, NOBODY)


def _is_installed(program: Path, launch: Launch) -> bool:
    """Whether the config gives the path of a tool, such as /opt/jdk/bin/java, rather than of the engine."""
    return (
        program.parent.name == "bin"
        and not program.is_relative_to(os.path.abspath(launch.spec.base))
        and not program.is_relative_to(working_folder(launch.spec))
    )


@contextmanager
def _enclosed(
    bubblewrap: str,
    mounts: Mounts,
    folder: str,
    caps: Caps,
    command: Sequence[str],
    environment: Mapping[str, str],
    building: bool,
) -> Iterator[Confined]:
    from .syscalls import syscall_filter

    as_root = is_real_root()
    user, group = (NOBODY, NOBODY) if as_root else (os.getuid(), os.getgid())
    account = f"{USER}:x:{user}:{group}::/tmp:/bin/sh\n"
    with ExitStack() as closing:
        rules, passwd = _holding(syscall_filter(building), closing), _holding(account.encode(), closing)
        namespace = [new_user_namespace()] if as_root else []
        for descriptor in namespace:
            closing.callback(os.close, descriptor)
        report, reporting = os.pipe()
        closing.callback(os.close, reporting)
        outside = [bubblewrap, *ISOLATION, *([*AS_ROOT, "--userns", str(*namespace)] if as_root else AS_A_USER)]
        outside += ["--seccomp", str(rules), "--perms", "0444", "--ro-bind-data", str(passwd), "/etc/passwd"]
        # The engine's variables are passed as words, as one such as LD_PRELOAD could otherwise act on init.py.
        init = [os.path.realpath(sys.executable), "-I", "-S", "-c", INIT.read_text(encoding="utf-8")]
        numbers = reporting, user, caps.file_bytes or 0, _most_threads(caps), len(environment)
        inside = [*init, *map(str, numbers), *(f"{name}={value}" for name, value in environment.items()), *command]
        whole = [*outside, *mounts.arguments(), "--chdir", folder, "--", *inside]
        yield Confined(whole, [rules, passwd, reporting, *namespace], open(report, "rb", buffering=0))  # noqa: SIM115


def _holding(data: bytes, closing: ExitStack) -> int:
    """A pipe from which these bytes can be read."""
    reading, writing = os.pipe()
    closing.callback(os.close, reading)
    with open(writing, "wb") as pipe:
        pipe.write(data)
    return reading


def _most_threads(caps: Caps) -> int:
    """Before 5.14, Linux counted all of the user's processes against this limit. The caps are below it."""
    is_recent = [int(number) for number in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 14]
    return 2 * caps.threads if caps.threads and is_recent else 0


@cache
def _working_bubblewrap(search_path: str | None) -> str:
    if not (bubblewrap := shutil.which("bwrap", path=search_path)):
        raise _unavailable("bwrap was not found on PATH", NEEDS)
    mounts = system_view(MB)
    mounts.show_also(python_paths()[0])
    script = 'for path; do test -r "$path" || { echo "engines cannot read $path" >&2; exit 1; }; done'
    command = ["/bin/sh", "-c", script, "sh", *map(str, python_paths()[0])]
    try:
        with _enclosed(bubblewrap, mounts, "/", IN_PLAY, command, {}, False) as made, made.report:
            trial = subprocess.run(
                made.command, env={}, pass_fds=made.descriptors, capture_output=True, errors="replace", timeout=60
            )
    except (OSError, subprocess.SubprocessError) as error:
        raise _unavailable(str(error), REMEDIES["namespace"] if is_real_root() else NEEDS) from None
    if trial.returncode:
        remedy = next((remedy for said, remedy in REMEDIES.items() if re.search(said, trial.stderr)), NEEDS)
        cause = trial.stderr.strip() or f"bwrap ended with code {trial.returncode}"
        raise _unavailable(cause, remedy.format(bwrap=os.path.realpath(bubblewrap)))
    return os.path.abspath(bubblewrap)


def _unavailable(cause: str, remedy: str) -> EngineRefused:
    return EngineRefused(f"the sandbox cannot be had, so no engine is run: {printable(cause[:300])}\n{remedy}")
