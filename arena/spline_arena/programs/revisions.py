"""A folder as git has it at some revision, checked out where no working tree is disturbed."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from ..model.file_names import CHECKOUTS
from ..support.errors import ArenaError, BadInput
from .git import (
    SHORT_COMMIT,
    SUBMODULE_MODE,
    GitFailed,
    are_as_tracked,
    commit_named,
    empty_repository,
    paths_from_git,
    run_git,
    tracked_files,
)

CHECKOUT_SECONDS = 600


class Checkout(NamedTuple):
    folder: Path
    commit: str


def revisions_folder() -> Path:
    """Not a cache, which may be emptied at any time: a run needs its engines for as long as it may be resumed."""
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return Path(os.path.abspath(data), *CHECKOUTS)


def check_out(folder: Path, revision: str, place: Path | None = None) -> Checkout:
    """The whole repository is checked out in `place`, as a build may reach outside the folder."""
    named = f"{folder}@{revision}"
    try:
        top, inside = os.fsdecode(run_git(folder, "rev-parse", "--show-toplevel", "--show-prefix")).split("\n")[:2]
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


def is_at_commit(folder: Path, revision: str) -> bool:
    """Whether the folder, less what git ignores, is surely as that commit has it. One with a submodule never is."""
    try:
        commit = commit_named(folder, revision)
        paths = paths_from_git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return are_as_tracked(folder, paths, tracked_files(folder, commit), commit)
    except (ArenaError, OSError):
        return False


def _commit(folder: Path, revision: str) -> str | None:
    try:
        return commit_named(folder, revision)
    except GitFailed:
        return None


def _copy_whole(repository: Path, commit: str, copy: Path) -> None:
    """The copy appears all at once, so one that exists is complete."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=copy.parent, prefix=".") as scratch:
        files = Path(scratch, "files").absolute()
        _write_files(repository, commit, files)
        try:
            files.rename(copy)
        except OSError:
            if not copy.is_dir():  # Otherwise another arena was quicker.
                raise


def _write_files(repository: Path, commit: str, target: Path) -> None:
    """From an empty repository that borrows the objects, so that no filter is run.

    Unlike `git archive`, this leaves out no file that .gitattributes keeps from releases.
    """
    target.mkdir(parents=True, exist_ok=True)
    objects = repository / os.fsdecode(run_git(repository, "rev-parse", "--git-path", "objects")).removesuffix("\n")
    with empty_repository(commit) as empty:
        (empty / "objects/info/alternates").write_bytes(os.fsencode(objects))
        (empty / "info").mkdir()
        (empty / "info/attributes").write_text("* -filter\n")
        within = f"--git-dir={empty}", "--work-tree=.", "-c", "core.sparseCheckout=false"
        run_git(target, *within, "read-tree", commit, seconds=CHECKOUT_SECONDS)
        run_git(target, *within, "checkout-index", "--all", seconds=CHECKOUT_SECONDS)
    for file in tracked_files(repository, commit):
        if file.mode == SUBMODULE_MODE and (repository / file.path / ".git").exists():
            _write_files(repository / file.path, file.identity, target / file.path)
