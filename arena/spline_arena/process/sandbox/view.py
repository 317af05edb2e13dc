"""The files that a program in the sandbox sees. Each is at the path that it has outside."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...model.file_names import is_a_run
from ..launch import EngineRefused, Launch, listed_paths, named_files, working_folder
from .toolchains import SYSTEM_FOLDERS, bundled_engines_in, installation_of, is_in_the_system, links_from, python_paths

# The rest of /etc says who the users are and how the machine is set up.
SETTINGS = ("alternatives", "ld.so.cache", "localtime", "java*", "python3*", "mono", "php")
SYSTEM_NAMES = ("usr", "local", "bin", "sbin", "lib", "lib64", "libexec", "include", "share")
SHARED_MEMORY_BYTES = 16 << 20


class Mounts:
    """The arguments for bubblewrap. A deeper path overrides the folders around it, whatever the order of the calls."""

    def __init__(self) -> None:
        self._arguments: dict[Path, tuple[str, ...]] = {}
        self._shown: dict[str, bool] = {}
        """Keyed by text, as `Path.parents` would be the slowest part of a start."""
        self._read_only: list[Path] = [Path("/")]
        self.writable: list[Path] = []

    def shows(self, path: Path) -> bool:
        name = str(path)
        while name and name not in self._shown:
            name = name.rpartition("/")[0]
        return self._shown.get(name or "/", False)

    def shown_folders(self) -> list[Path]:
        return [Path(name) for name, is_shown in self._shown.items() if is_shown]

    def show(self, path: Path, writable: bool = False) -> None:
        self._arguments[path] = "--bind" if writable else "--ro-bind", str(path), str(path)
        self._shown[str(path)] = True
        self.writable += [path] if writable else []

    def show_also(self, paths: Iterable[Path]) -> None:
        """Show the paths not yet shown. So a link in a shown folder is followed in the sandbox, never outside."""
        for path in sorted(paths):
            if not self.shows(path):
                self.show(path)

    def link(self, path: Path) -> None:
        self._arguments[path] = "--symlink", str(path.resolve()), str(path)

    def empty(self, path: Path, writable_bytes: int | None = None) -> None:
        options = ("--perms", "1777", "--size", str(writable_bytes)) if writable_bytes else ()
        self._arguments[path] = *options, "--tmpfs", str(path)
        self._shown[str(path)] = False
        if not writable_bytes:
            self._read_only.append(path)

    def special(self, flag: str, path: Path) -> None:
        self._arguments[path] = flag, str(path)
        self._read_only.append(path)

    def arguments(self) -> list[str]:
        # Left to itself, bubblewrap makes the folders above a mount for their owner alone.
        above = {folder for path in self._arguments for folder in path.parents[:-1] if not self.shows(folder)}
        steps = {folder: ("--dir", str(folder)) for folder in above} | self._arguments
        mounts = [word for path in sorted(steps) for word in steps[path]]
        sealed = [path for path in self._read_only if not self._shown.get(str(path))]
        return mounts + [word for path in sealed for word in ("--remount-ro", str(path))]


def system_view(temporary_bytes: int) -> Mounts:
    mounts = Mounts()
    for folder in SYSTEM_FOLDERS:
        if folder.is_symlink():
            mounts.link(folder)
        elif folder.exists():
            mounts.show(folder)
    mounts.show_also(path for name in SETTINGS for path in Path("/etc").glob(name) if path.exists())
    mounts.special("--proc", Path("/proc"))
    mounts.special("--dev", Path("/dev"))
    mounts.empty(Path("/dev/shm"), SHARED_MEMORY_BYTES)
    mounts.empty(Path("/tmp"), temporary_bytes)
    return mounts


def view_of(launch: Launch, tools: Sequence[Path], temporary_bytes: int) -> Mounts:
    mounts = system_view(temporary_bytes)
    base = Path(os.path.abspath(launch.spec.base))
    # In a container, the user's own folders are often under /usr.
    for folder in sorted({base, Path.home(), Path.cwd(), *filter(is_a_run, base.parents)}):
        if mounts.shows(folder) and folder.name not in SYSTEM_NAMES:
            mounts.empty(folder)
    if not launch.spec.is_bundled:
        _show_own_files(mounts, launch, base)
    mounts.show_also(python_paths()[0])
    for tool in tools:
        if not (is_in_the_system(real := tool.resolve()) and mounts.shows(real)):
            mounts.show_also(installation_of(real))
        if (tool.parent.parent / "pyvenv.cfg").exists():
            mounts.show_also(installation_of(tool))
    for link in (link for tool in tools for link in links_from(tool)):
        if not (mounts.shows(link) or is_in_the_system(link)) and link != link.resolve():
            mounts.link(link)
    for folder in mounts.shown_folders() if launch.spec.hide_bundled else ():
        if not folder.is_relative_to(base):
            for copy in filter(mounts.shows, bundled_engines_in(folder)):
                mounts.empty(copy)
    return mounts


def _show_own_files(mounts: Mounts, launch: Launch, base: Path) -> None:
    spec, folder = launch.spec, working_folder(launch.spec)
    if spec.sandbox == "folder":
        if not folder.resolve().is_relative_to(base.resolve()):
            raise EngineRefused(f"its dir, {spec.dir}, leads out of its own folder", spec.name)
        own = [base]
    else:
        own = [path for _, path in (*listed_paths(spec), *named_files(spec))]
    if home := min((path for path in own if folder.is_relative_to(path)), default=None):
        mounts.show(home, writable=launch.building)
    elif folder != Path("/tmp") and not mounts.shows(folder):
        mounts.empty(folder)
    mounts.show_also(own)
    for path in own:
        for inner, subfolders, _ in os.walk(path):
            if is_a_run(Path(inner)) and not folder.is_relative_to(inner):
                mounts.empty(Path(inner))
                subfolders.clear()
            elif is_a_run(Path(inner)):
                raise EngineRefused(f"it would see the run in {inner}; keep the run in another folder", spec.name)
