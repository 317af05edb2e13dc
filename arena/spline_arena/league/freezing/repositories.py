"""An entry in a git repository."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path

from ...programs.git import (
    EXECUTABLE_MODE,
    LINK_MODE,
    LONGEST_LISTING,
    PATIENCE_SECONDS,
    SHORT_COMMIT,
    SUBMODULE_MODE,
    GitFailed,
    GitSaidTooMuch,
    GitTooSlow,
    TrackedFile,
    are_as_tracked,
    commit_named,
    empty_repository,
    paths_from_git,
    run_git,
    tracked_files,
)
from ...support.errors import BadInput
from .members import MOST_BYTES, EntryRefused, Member, is_inside, leads_out, too_many_files, within_limits

_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


@contextmanager
def _refusing_the_excessive() -> Iterator[None]:
    try:
        yield
    except GitSaidTooMuch:
        raise too_many_files() from None
    except GitTooSlow:
        raise EntryRefused(f"git did not finish reading it in {PATIENCE_SECONDS} s") from None


@_refusing_the_excessive()
def ignored_paths(folder: Path) -> set[str]:
    """In no repository, or in one that ignores the folder whole, its own .gitignore files still count."""
    if not shutil.which("git"):
        return set()
    with suppress(GitFailed):
        if "." not in (ignored := paths_from_git(folder, *_IGNORED)):
            return ignored
    try:
        with empty_repository() as empty:
            return paths_from_git(folder, f"--git-dir={empty}", "--work-tree=.", *_IGNORED)
    except GitFailed as error:
        raise EntryRefused(f"git cannot tell what it ignores there: {error}") from None


@_refusing_the_excessive()
def find_commit(folder: Path, revision: str) -> str:
    try:
        return commit_named(folder, revision)
    except GitFailed as error:
        raise BadInput(f"{folder}@{revision}: git finds no revision {revision!r} there ({error})") from None


def members_at(folder: Path, commit: str) -> Iterator[Member]:
    """The folder as the commit has it, with the submodules that are checked out."""
    try:
        with _refusing_the_excessive():
            tracked = tracked_files(folder, commit)
        contents: dict[str, bytes] = {}
        members = within_limits(
            Member(path, size, partial(_opened, contents, identity), mode == EXECUTABLE_MODE, mode == LINK_MODE)
            for path, mode, identity, size in tracked
            if mode != SUBMODULE_MODE
        )
        wanted = {member.path for member in members}
        contents |= _contents(folder, [file for file in tracked if file.path in wanted])
    except GitFailed as error:
        raise EntryRefused(f"git cannot read that revision: {error}") from None
    yield from members
    for module in tracked:
        place = folder / module.path
        if module.mode == SUBMODULE_MODE and is_inside(place, folder) and (place / ".git").exists():
            if place.samefile(folder):
                raise leads_out("the submodule", module.path)
            for inner in members_at(place, module.identity):
                yield inner._replace(path=f"{module.path}/{inner.path}")


def revision_of_copy(folder: Path, copy: Path, paths: list[str]) -> str | None:
    """The commit that the folder is at, with `-dirty` if its copy differs from that. None if git holds none of it."""
    try:
        commit = commit_named(folder, "HEAD")
        tracked = tracked_files(folder, commit)
    except (GitFailed, GitTooSlow, GitSaidTooMuch):
        return None
    if not tracked:
        return None
    modules = tuple(f"{file.path}/" for file in tracked if file.mode == SUBMODULE_MODE)
    present = (path for path in paths if not path.startswith(modules))
    committed = (file for file in tracked if file.mode != SUBMODULE_MODE)
    return commit[:SHORT_COMMIT] + ("" if are_as_tracked(copy, present, committed, commit) else "-dirty")


def require_own_objects(folder: Path) -> None:
    """A stranger's .git could otherwise stand for another entrant's repository, and hand in that one's files."""
    git = folder / ".git"
    inner = (Path(parent, name) for parent, folders, files in os.walk(git) for name in (*folders, *files))
    if git.is_symlink() or git.is_file() or any(p.is_symlink() or p.name in ("alternates", "commondir") for p in inner):
        raise leads_out("the repository", ".git")


@_refusing_the_excessive()
def _contents(folder: Path, files: list[TrackedFile]) -> dict[str, bytes]:
    sizes = {file.identity: file.size for file in files}
    request = "".join(f"{identity}\n" for identity in sizes).encode()
    answer = BytesIO(run_git(folder, "cat-file", "--batch", request=request, most_bytes=MOST_BYTES + LONGEST_LISTING))
    contents = {}
    for identity, size in sizes.items():
        if answer.readline().split()[1:] != [b"blob", b"%d" % size]:
            raise GitFailed(f"the object {identity} is missing")
        contents[identity] = answer.read(size + 1)[:-1]
    return contents


def _opened(contents: dict[str, bytes], identity: str) -> BytesIO:
    return BytesIO(contents[identity])
