"""Reads a git repository that may be a stranger's.

A repository's own config can name programs: filters, hooks, a file monitor, a transport. So in it only commands that
run no filter are used, and the rest is switched off. `status`, `diff`, `archive` and any checkout are not safe there.
"""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Timer
from typing import NamedTuple

from ..support.errors import ArenaError
from ..support.text import megabytes, printable

SHORT_COMMIT = 12
PATIENCE_SECONDS = 20
LONGEST_LISTING = 16 << 20
LINK_MODE, EXECUTABLE_MODE, SUBMODULE_MODE = "120000", "100755", "160000"

_NO_PROGRAMS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")


class GitFailed(ArenaError):
    """Git is missing, or has refused."""


class GitTooSlow(ArenaError):
    pass


class GitSaidTooMuch(ArenaError):
    pass


class TrackedFile(NamedTuple):
    path: str
    mode: str
    identity: str
    size: int


def commit_named(folder: Path, revision: str) -> str:
    found = run_git(folder, "rev-parse", "--verify", "--end-of-options", revision).decode().strip()
    return run_git(folder, "rev-parse", "--verify", f"{found}^{{commit}}").decode().strip()


def tracked_files(folder: Path, commit: str) -> list[TrackedFile]:
    """Those that the commit has within the folder. A submodule is one, and its identity is its own commit."""
    files = []
    for line in os.fsdecode(run_git(folder, "ls-tree", "-rlz", commit)).split("\0")[:-1]:
        details, path = line.split("\t", 1)
        mode, _, identity, size = details.split()
        files.append(TrackedFile(path, mode, identity, int(size) if size.isdigit() else 0))
    return files


def paths_from_git(folder: Path, *arguments: str) -> set[str]:
    """From a command that ends each path with a NUL."""
    return {os.path.normpath(path) for path in os.fsdecode(run_git(folder, *arguments)).split("\0") if path}


def are_as_tracked(folder: Path, paths: Iterable[str], tracked: Iterable[TrackedFile], commit: str) -> bool:
    """Whether these files of the folder are exactly those of the commit, byte for byte."""
    present = {path: _blob_identity(folder / path, _hash_of(commit)) for path in paths}
    return present == {file.path: file.identity for file in tracked}


@contextmanager
def empty_repository(like_commit: str = "") -> Iterator[Path]:
    """A bare one, whose config names no program. It hashes as the repository of that commit does."""
    with TemporaryDirectory() as name:
        hashing = ["--object-format=sha256"] if like_commit and _hash_of(like_commit) == "sha256" else []
        run_git(Path(name), "init", "--bare", "--quiet", "--template=", *hashing)
        yield Path(name)


def run_git(
    folder: Path,
    *arguments: str,
    request: bytes = b"",
    most_bytes: int = LONGEST_LISTING,
    seconds: int = PATIENCE_SECONDS,
) -> bytes:
    if not (git := shutil.which("git")):
        raise GitFailed("git is not installed")
    # Within a git hook, these would also turn every call towards the hook's own repository.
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
            impatience = Timer(seconds, child.kill)
            impatience.start()
            try:
                if len(answer := child.stdout.read(most_bytes)) == most_bytes:
                    raise GitSaidTooMuch(f"git's answer about {folder} is over the limit of {megabytes(most_bytes)}")
                child.wait()
            finally:
                impatience.cancel()
                child.kill()
        if child.returncode < 0:
            raise GitTooSlow(f"git did not finish reading {folder} in {seconds} s")
        if child.returncode:
            complaints.seek(0)
            raise GitFailed(printable(os.fsdecode(complaints.readline(300)).strip().removeprefix("fatal: ")))
    return answer


def _hash_of(commit: str) -> str:
    return "sha1" if len(commit) == 40 else "sha256"


def _blob_identity(path: Path, algorithm: str) -> str:
    content = os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest()
