"""Finds the compilers and runtimes on the arena's PATH, wherever they are installed."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from spline_rules.plugins import plugin_files

SYSTEM_FOLDERS = tuple(map(Path, ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store")))
USUAL_TOOLS = ("python3", "cc", "gcc", "clang", "make", "rustc", "node", "java", "javac", "go")
# The parts of an installation. Whatever else is in its folder may be the user's, as after `python -m venv .`.
INSTALLED_PARTS = (
    *("bin", "lib", "lib64", "libexec", "include", "share", "pyvenv.cfg"),
    *("conf", "jmods", "release", "pkg", "src", "go.env", "VERSION", "*-linux-gnu"),
)
ENGINES_PACKAGE = "spline_engine"
PYTHON_PACKAGES = ("spline_rules", "spline_protocol", ENGINES_PACKAGE)

# A version manager puts a stand-in on PATH, which needs the user's home folder. These ask it for the real program.
_WHERE_ARE_YOU = {
    "python": ("-c", "import sys; print(sys.executable)"),
    "node": ("-p", "process.execPath"),
    "rustc": ("--print", "sysroot"),
    "java": ("-XshowSettings:properties", "-version"),
}
_ASKED_THROUGH = {"python3": "python", "cargo": "rustc", "javac": "java"}


def is_in_the_system(path: Path) -> bool:
    return any(path.parts[: len(folder.parts)] == folder.parts for folder in SYSTEM_FOLDERS)


def is_on_path(program: Path) -> bool:
    return program == Path(sys.executable) or str(program.parent) in map(os.path.abspath, os.get_exec_path())


def usual_tools(behind_stand_ins: bool) -> list[Path]:
    """The compilers and runtimes on PATH. Finding those `behind_stand_ins` is the slowest part of a start."""
    found = [Path(os.path.abspath(path)) for name in USUAL_TOOLS if (path := shutil.which(name))]
    return [real_tool(tool) for tool in found if behind_stand_ins or not _must_be_asked(tool)]


def may_start_any_tool(program: Path) -> bool:
    """Whether it is a script, or a program such as a shell, rather than a runtime or an engine in machine code."""
    if is_on_path(program):
        return not program.name.startswith(tuple(_WHERE_ARE_YOU))
    return not program.is_file() or _is_a_script(program)


@cache
def real_tool(program: Path) -> Path:
    """The program, or the one that it stands in for."""
    if not _must_be_asked(program):
        return program
    asked = _ASKED_THROUGH.get(program.name, program.name)
    with suppress(OSError, subprocess.SubprocessError, IndexError):
        # From the root, so that no file of an engine's, such as rust-toolchain.toml, chooses what runs.
        command = [str(program if asked == "python" else program.with_name(asked)), *_WHERE_ARE_YOU[asked]]
        done = subprocess.run(command, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
        answer = (done.stderr.partition("java.home = ")[2] if asked == "java" else done.stdout).splitlines()[0]
        real = Path(answer) if asked in ("python", "node") else Path(answer, "bin", program.name)
        if real.is_absolute() and real.is_file():
            return real
    return program


def links_from(program: Path) -> Iterator[Path]:
    """The program's path, and each path that a link leads on to."""
    yield program
    while program.is_symlink() and program.exists():
        yield (program := Path(os.path.normpath(program.parent.resolve() / os.readlink(program))))


@cache
def installation_of(program: Path) -> list[Path]:
    """The folders that a program needs, or only itself if it lies among the user's other things."""
    prefix, home = program.parent.parent, Path.home()
    if program.parent.name != "bin" or home.is_relative_to(prefix):
        return [program]
    if prefix == home / ".local":
        return [program, *(prefix / part for part in ("lib", "libexec", "include") if (prefix / part).exists())]
    is_go = (prefix / "go.env").exists()
    return [path for part in INSTALLED_PARTS if is_go or part != "src" for path in prefix.glob(part)]


@cache
def python_paths() -> tuple[list[Path], list[Path]]:
    """What the arena's interpreter needs to run an engine, and where it then finds its packages."""
    sites = [Path(folder) for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]
    found = (find_spec(name) for name in PYTHON_PACKAGES)
    packages = [Path(package.origin).parent for package in found if package and package.origin]
    # A plug-in that is installed with `pip install -e` lies outside the sites.
    packages += [Path(os.path.abspath(path)) for path in plugin_files()]
    installed = [
        part for prefix in {sys.prefix, sys.base_prefix} for part in installation_of(Path(prefix, "bin/python"))
    ]
    needed = [path for path in (*installed, *sites) if path.is_dir() or path.name == "pyvenv.cfg"] + packages
    return needed, list(dict.fromkeys([*(package.parent for package in packages), *sites]))


@cache
def bundled_engines_in(folder: Path) -> list[Path]:
    """Each installed copy of the bundled engines and their kernel that this folder is, or holds."""
    sites = (".", "python*/*-packages", "lib/python*/*-packages", "local/lib/python*/*-packages")
    copies = [folder] if folder.name == ENGINES_PACKAGE else []
    return copies + [copy for site in sites for copy in folder.glob(f"{site}/{ENGINES_PACKAGE}/")]


def _must_be_asked(program: Path) -> bool:
    """A stand-in is a script, or a link to a program of another name, such as rustup."""
    if _ASKED_THROUGH.get(program.name, program.name) not in _WHERE_ARE_YOU:
        return False
    if not program.resolve().name.startswith(program.name.rstrip("3")) or program.with_name("rustup").exists():
        return True
    return _is_a_script(program)


def _is_a_script(program: Path) -> bool:
    with program.open("rb") as file:
        return file.read(2) == b"#!"
