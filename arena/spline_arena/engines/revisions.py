"""A folder as git has it at some revision, checked out where no working tree is disturbed."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from ..support.errors import ArenaError, BadInput
from ..support.text import printable

SHORT_COMMIT = 12
SUBMODULE_MODE = "160000"
_KEPT_IN = ("spline-arena", "revisions")
# A git hook is run with these set, and they would turn every call towards the hook's own repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


class Checkout(NamedTuple):
    folder: Path
    commit: str


class GitFailed(ArenaError):
    pass


def revisions_folder() -> Path:
    """Not a cache, which may be emptied at any time: a run needs its engines for as long as it may be resumed."""
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return Path(os.path.abspath(data), *_KEPT_IN)


def kept_checkout_of(folder: Path) -> Path | None:
    """The folder of the commit that this one is a part of, if it is among the kept revisions."""
    return next((place for place in folder.parents if place.parent.parts[-2:] == _KEPT_IN), None)


def check_out(folder: Path, revision: str, place: Path | None = None) -> Checkout:
    """The whole repository is checked out in `place`, as a build may reach outside the folder."""
    named = f"{folder}@{revision}"
    try:
        top, inside = _git(folder, "rev-parse", "--show-toplevel", "--show-prefix").split("\n")[:2]
    except GitFailed as error:
        raise BadInput(f"{named}: {folder} must be in a git repository ({error})") from None
    commit = _commit(folder, revision)
    if not commit:
        hint = "see git log" if _commit(folder, "HEAD") else "nothing is committed there yet"
        raise BadInput(f"{named}: git knows no revision {revision!r} in {top}; {hint}")
    copy = (place or revisions_folder()) / commit[:SHORT_COMMIT] / (Path(top).name or "repository")
    try:
        if not copy.is_dir():
            _copy_whole(Path(top), commit, copy)
    except (GitFailed, OSError) as error:
        raise ArenaError(f"{named} cannot be checked out in {copy}: {error}") from None
    if not (copy / inside).is_dir():
        raise BadInput(f"{named}: that revision has no folder {inside}")
    return Checkout(copy / inside, commit[:SHORT_COMMIT])


def is_in_a_repository(folder: Path) -> bool:
    return any((place / ".git").exists() for place in (folder.resolve(), *folder.resolve().parents))


def present_revision(folder: Path) -> str | None:
    """The commit that the folder is at, with `-dirty` if it differs from it. None if git holds none of it."""
    try:
        if not _git(folder, "ls-files") or not (commit := _commit(folder, "HEAD")):
            return None
        changes = _git(folder, "--no-optional-locks", "status", "--porcelain", ".")
    except GitFailed:
        return None
    return commit[:SHORT_COMMIT] + ("-dirty" if changes else "")


def _commit(folder: Path, revision: str) -> str | None:
    try:
        found = _git(folder, "rev-parse", "--verify", "--end-of-options", revision).strip()
        return _git(folder, "rev-parse", "--verify", f"{found}^{{commit}}").strip()
    except GitFailed:
        return None


def _copy_whole(repository: Path, commit: str, copy: Path) -> None:
    """The copy appears all at once, so one that exists is complete."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=copy.parent, prefix=".") as scratch:
        files = Path(scratch, "files").absolute()
        _write_files(repository, commit, files, index=files.with_name("index"))
        try:
            files.rename(copy)
        except OSError:
            if not copy.is_dir():  # Otherwise another arena was quicker.
                raise


def _write_files(repository: Path, commit: str, target: Path, index: Path) -> None:
    """Unlike `git archive`, an index of our own leaves out no file that .gitattributes keeps from releases."""
    target.mkdir(parents=True, exist_ok=True)
    plain = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false")
    _git(repository, *plain, "read-tree", commit, index=index)
    _git(repository, *plain, "checkout-index", "--all", f"--prefix={target}/", index=index)
    for entry in _git(repository, "ls-tree", "-rz", commit).split("\0"):
        if entry.startswith(SUBMODULE_MODE):
            details, path = entry.split("\t", 1)
            if (repository / path / ".git").exists():
                _write_files(repository / path, details.split()[-1], target / path, index)


def _git(folder: Path, *arguments: str, index: Path | None = None) -> str:
    if not shutil.which("git"):
        raise GitFailed("git is not installed")
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    if index:
        environment["GIT_INDEX_FILE"] = str(index)
    done = subprocess.run(
        ["git", *arguments], cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if done.returncode:
        raise GitFailed(printable(os.fsdecode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: ")))
    return os.fsdecode(done.stdout)
