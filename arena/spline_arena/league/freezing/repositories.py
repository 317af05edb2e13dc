"""Reads a git repository that may be a stranger's.

A repository's own config can name programs: filters, hooks, a file monitor, a transport. So only the commands here are
used, which run no filter, and the rest is switched off. `status`, `diff`, `archive` and any checkout are not safe.
"""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Timer
from typing import NamedTuple

from ...engines.revisions import SHORT_COMMIT
from ...support.errors import BadInput
from .members import MOST_BYTES, EntryRefused, Member, is_inside, leads_out, too_many_files, within_limits

PATIENCE_SECONDS = 20
LONGEST_LISTING = 16 << 20

_NO_PROGRAMS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
_LINK, _EXECUTABLE, _SUBMODULE = "120000", "100755", "160000"


class _GitFailed(Exception):
    pass


class _Tracked(NamedTuple):
    path: str
    mode: str
    identity: str
    size: int


def ignored_paths(folder: Path) -> set[str]:
    """In no repository, or in one that ignores the folder whole, its own .gitignore files still count."""
    if not shutil.which("git"):
        return set()
    with suppress(_GitFailed):
        if "." not in (ignored := _paths(_git(folder, *_IGNORED))):
            return ignored
    try:
        with TemporaryDirectory() as empty:
            _git(Path(empty), "init", "--bare", "--quiet", "--template=")
            return _paths(_git(folder, f"--git-dir={empty}", "--work-tree=.", *_IGNORED))
    except _GitFailed as error:
        raise EntryRefused(f"git cannot tell what it ignores there: {error}") from None


def find_commit(folder: Path, revision: str) -> str:
    try:
        found = _git(folder, "rev-parse", "--verify", "--end-of-options", revision).decode().strip()
        return _git(folder, "rev-parse", "--verify", f"{found}^{{commit}}").decode().strip()
    except _GitFailed as error:
        raise BadInput(f"{folder}@{revision}: git finds no revision {revision!r} there ({error})") from None


def members_at(folder: Path, commit: str) -> Iterator[Member]:
    """The folder as the commit has it, with the submodules that are checked out."""
    try:
        tracked = _tracked(folder, commit)
        contents: dict[str, bytes] = {}
        members = within_limits(
            Member(path, size, partial(_opened, contents, identity), mode == _EXECUTABLE, mode == _LINK)
            for path, mode, identity, size in tracked
            if mode != _SUBMODULE
        )
        wanted = {member.path for member in members}
        contents |= _contents(folder, [file for file in tracked if file.path in wanted])
    except _GitFailed as error:
        raise EntryRefused(f"git cannot read that revision: {error}") from None
    yield from members
    for module in tracked:
        place = folder / module.path
        if module.mode == _SUBMODULE and is_inside(place, folder) and (place / ".git").exists():
            if place.samefile(folder):
                raise leads_out("the submodule", module.path)
            for inner in members_at(place, module.identity):
                yield inner._replace(path=f"{module.path}/{inner.path}")


def revision_of_copy(folder: Path, copy: Path, paths: list[str]) -> str | None:
    """The commit that the folder is at, with `-dirty` if its copy differs from that. None if git holds none of it."""
    try:
        commit = find_commit(folder, "HEAD")
        tracked = {file.path: file for file in _tracked(folder, commit)}
    except (BadInput, _GitFailed, EntryRefused):
        return None
    if not tracked:
        return None
    modules = tuple(f"{path}/" for path, file in tracked.items() if file.mode == _SUBMODULE)
    algorithm = "sha1" if len(commit) == 40 else "sha256"
    present = {path: _blob_identity(copy / path, algorithm) for path in paths if not path.startswith(modules)}
    committed = {path: file.identity for path, file in tracked.items() if file.mode != _SUBMODULE}
    return commit[:SHORT_COMMIT] + ("" if present == committed else "-dirty")


def require_own_objects(folder: Path) -> None:
    """A stranger's .git could otherwise stand for another entrant's repository, and hand in that one's files."""
    git = folder / ".git"
    inner = (Path(parent, name) for parent, folders, files in os.walk(git) for name in (*folders, *files))
    if git.is_symlink() or git.is_file() or any(p.is_symlink() or p.name in ("alternates", "commondir") for p in inner):
        raise leads_out("the repository", ".git")


def _tracked(folder: Path, commit: str) -> list[_Tracked]:
    files = []
    for line in os.fsdecode(_git(folder, "ls-tree", "-rlz", commit)).split("\0")[:-1]:
        details, path = line.split("\t", 1)
        mode, _, identity, size = details.split()
        files.append(_Tracked(path, mode, identity, int(size) if size.isdigit() else 0))
    return files


def _contents(folder: Path, files: list[_Tracked]) -> dict[str, bytes]:
    sizes = {file.identity: file.size for file in files}
    request = "".join(f"{identity}\n" for identity in sizes).encode()
    answer = BytesIO(_git(folder, "cat-file", "--batch", request=request, most_bytes=MOST_BYTES + LONGEST_LISTING))
    contents = {}
    for identity, size in sizes.items():
        if answer.readline().split()[1:] != [b"blob", b"%d" % size]:
            raise _GitFailed(f"the object {identity} is missing")
        contents[identity] = answer.read(size + 1)[:-1]
    return contents


def _opened(contents: dict[str, bytes], identity: str) -> BytesIO:
    return BytesIO(contents[identity])


def _blob_identity(path: Path, algorithm: str) -> str:
    content = os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest()


def _paths(listing: bytes) -> set[str]:
    return {os.path.normpath(path) for path in os.fsdecode(listing).split("\0") if path}


def _git(folder: Path, *arguments: str, request: bytes = b"", most_bytes: int = LONGEST_LISTING) -> bytes:
    if not (git := shutil.which("git")):
        raise _GitFailed("git is not installed")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment["GIT_ALLOW_PROTOCOL"] = ""  # A partial clone would fetch what it lacks, by a command of its choosing.
    command = [git, "-C", str(folder), *_NO_PROGRAMS, *arguments]
    with TemporaryFile() as asked, TemporaryFile() as complaints:
        asked.write(request)
        asked.seek(0)
        with subprocess.Popen(
            command, env=environment, stdin=asked, stdout=subprocess.PIPE, stderr=complaints
        ) as child:
            assert child.stdout
            impatience = Timer(PATIENCE_SECONDS, child.kill)
            impatience.start()
            try:
                if len(answer := child.stdout.read(most_bytes)) == most_bytes:
                    raise too_many_files()
                child.wait()
            finally:
                impatience.cancel()
                child.kill()
        if child.returncode < 0:
            raise EntryRefused(f"git did not finish reading it in {PATIENCE_SECONDS} s")
        if child.returncode:
            complaints.seek(0)
            raise _GitFailed(os.fsdecode(complaints.readline(300)).strip().removeprefix("fatal: "))
    return answer
