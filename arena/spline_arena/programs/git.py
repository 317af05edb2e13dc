"""Reads a git repository that may be a stranger's.

A repository's own config can name programs: filters, hooks, a file monitor, a transport. So in it only commands that
run no filter are used, and the rest is switched off. `status`, `diff`, `archive` and any checkout are not safe there,
so files are compared, and LFS files are found, by hand.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Timer
from time import monotonic
from typing import NamedTuple

from ..support.text import megabytes, printable
from .files import LONGEST_POINTER, digest_of, has_digest, is_inside, lfs_pointer
from .limits import Allowance, SourceRefused, leads_out

SHORT_COMMIT = 12
SUBMODULE_MODE = "160000"
PATIENCE_SECONDS, CHECKOUT_SECONDS = 20, 600
LONGEST_ANSWER = 16 << 20
LONGEST_COMPLAINT = 2000

_NO_PROGRAMS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")


class GitFailed(SourceRefused):
    """Git is missing, has refused, or has taken too long. The message has all that it said."""


def run_git(
    folder: Path, *arguments: str, seconds: int = PATIENCE_SECONDS, on_warning: Callable[[str], None] | None = None
) -> str:
    """What git prints, less the last newline. Raises GitFailed."""
    if not (git := shutil.which("git")):
        raise GitFailed("git is not installed")
    # Within a git hook, these would also turn every call towards the hook's own repository.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment["GIT_ALLOW_PROTOCOL"] = ""  # A partial clone would fetch what it lacks, by a command of its choosing.
    command = [git, "-C", str(folder), "--literal-pathspecs", *_NO_PROGRAMS, *arguments]
    with TemporaryFile() as stderr:
        with Popen(command, env=environment, stdin=DEVNULL, stdout=PIPE, stderr=stderr) as child:
            answer = _read_to_the_end(child, seconds)
        stderr.seek(0)
        complaint = printable(os.fsdecode(stderr.read(LONGEST_COMPLAINT)).expandtabs(2).strip(), keep="\n")
    if child.returncode:
        raise GitFailed(complaint.removeprefix("fatal: "))
    if complaint and on_warning:
        on_warning(complaint.removeprefix("warning: "))
    return os.fsdecode(answer).removesuffix("\n")


def _read_to_the_end(child: Popen[bytes], seconds: int) -> bytes:
    assert child.stdout
    deadline, timer = monotonic() + seconds, Timer(seconds, child.kill)
    try:
        timer.start()  # An interrupt that lands here must cancel it too.
        if len(answer := child.stdout.read(LONGEST_ANSWER + 1)) > LONGEST_ANSWER:
            raise GitFailed(f"git's list of its files is over the limit of {megabytes(LONGEST_ANSWER)}")
        if child.wait() and monotonic() >= deadline:
            raise GitFailed(f"git did not finish reading it in {seconds} s")
        return answer
    finally:
        timer.cancel()
        child.kill()


def commit_named(folder: Path, revision: str, on_warning: Callable[[str], None] | None = None) -> str:
    found = run_git(folder, "rev-parse", "--verify", "--end-of-options", revision, on_warning=on_warning)
    return run_git(folder, "rev-parse", "--verify", f"{found}^{{commit}}")


def last_commit_before(folder: Path, moment: datetime) -> str | None:
    """The newest commit of the checked-out branch that is dated by then, on whichever side of a merge it is."""
    before = f"--min-age={int(moment.timestamp())}"
    return run_git(folder, "rev-list", "--max-count=1", "--date-order", before, "HEAD", "--") or None


def time_of_commit(folder: Path, commit: str = "HEAD") -> int:
    """The time that a commit gives, in seconds since 1970."""
    return int(run_git(folder, "rev-list", "--max-count=1", "--timestamp", commit, "--").split()[0])


def is_fixed_name(folder: Path, revision: str, commit: str) -> bool:
    """Whether the revision is a tag or the commit's own id, and so will go on naming it."""
    with suppress(GitFailed):
        return commit.startswith(revision) or bool(run_git(folder, "show-ref", "--verify", f"refs/tags/{revision}"))
    return False


def require_own_objects(folder: Path) -> None:
    """Refuse a .git that points elsewhere, which could hand in the files of another entrant's repository."""
    git = folder / ".git"
    inner = (Path(parent, name) for parent, folders, files in os.walk(git) for name in (*folders, *files))
    if git.is_symlink() or git.is_file() or any(p.is_symlink() or p.name in ("alternates", "commondir") for p in inner):
        raise leads_out("the repository", ".git")


def is_in_a_repository(folder: Path) -> bool:
    return any((place / ".git").exists() for place in (folder.resolve(), *folder.resolve().parents))


class TrackedFile(NamedTuple):
    """A file in a commit. A submodule is one too, and its `identity` is its own commit."""

    path: str
    mode: str
    identity: str
    size: int

    def is_the_same_as(self, path: Path) -> bool:
        with suppress(OSError):
            if path.is_symlink():
                return self._holds(os.fsencode(os.readlink(path)))
            size, hashing = path.stat().st_size, _hash_of(self.identity)
            if size == self.size and digest_of(path, hashing, b"blob %d\0" % size) == self.identity:
                return True
            pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize {}\n"
            return self.size <= LONGEST_POINTER and self._holds(pointer.format(digest_of(path), size).encode())
        return False

    def _holds(self, content: bytes) -> bool:
        blob = b"blob %d\0%b" % (len(content), content)
        return hashlib.new(_hash_of(self.identity), blob).hexdigest() == self.identity


def committed_files(folder: Path, commit: str) -> dict[Path, TrackedFile]:
    """The files that the commit has within the folder, with those of the submodules that are checked out."""
    files = {}
    for file in _listed(folder, commit):
        if file.mode != SUBMODULE_MODE:
            files[folder / file.path] = file
        elif _is_checked_out(folder, file):
            files |= committed_files(folder / file.path, file.identity)
    return files


def unignored_files(folder: Path) -> set[Path] | None:
    """The files that git does not ignore, and the folders around them. None if git is not installed.

    A folder that no repository tracks goes by its own .gitignore files.
    """
    if not shutil.which("git"):
        return None
    tracked = set[Path]()
    with suppress(GitFailed):
        tracked = list_files(folder, "--cached") if is_in_a_repository(folder) else tracked
    if tracked:
        found = tracked | list_files(folder, "--others", "--exclude-standard")
    else:
        with _empty_repository() as (_, within):
            found = list_files(folder, "--others", "--exclude-per-directory=.gitignore", within=within)
    for inner in [path for path in found - {folder} if os.path.exists(path / ".git") and not path.is_symlink()]:
        found |= unignored_files(inner) or set()
    return found | {parent for path in found for parent in path.parents}


def list_files(folder: Path, *arguments: str, within: tuple[str, ...] = ()) -> set[Path]:
    """The paths that `git ls-files` gives with these arguments."""
    names = run_git(folder, *within, "ls-files", "-z", *arguments).split("\0")[:-1]
    return {Path(os.path.normpath(folder / name)) for name in names}


def export(folder: Path, commit: str, target: Path, allowance: Allowance) -> list[Path]:
    """Write the folder as the commit has it, with its submodules and LFS files.

    Return the places in which the repository would have those that it lacks. An empty repository borrows the objects.
    Unlike `git archive`, this leaves out no file that .gitattributes keeps from releases.
    """
    tracked, lacking = _listed(folder, commit), []
    for file in tracked:
        allowance.add_file(file.path, file.size)
    target.mkdir(parents=True, exist_ok=True)
    tree, objects = run_git(folder, "rev-parse", f"{commit}:./", "--git-path", "objects").split("\n", 1)
    with _empty_repository(_hash_of(commit)) as (empty, within):
        (empty / "objects/info/alternates").write_bytes(os.fsencode((folder / objects).absolute()))
        (empty / "info").mkdir()
        (empty / "info/attributes").write_text("* -filter\n")
        run_git(target, *within, "read-tree", tree, seconds=CHECKOUT_SECONDS)
        run_git(target, *within, "checkout-index", "--all", seconds=CHECKOUT_SECONDS)
    for file in tracked:
        place, copy = folder / file.path, target / file.path
        if file.mode == SUBMODULE_MODE and not _is_checked_out(folder, file):
            lacking.append(place / ".git")
        elif file.mode == SUBMODULE_MODE:
            if not is_inside(copy, target):
                raise leads_out("the submodule", file.path)
            lacking += export(place, file.identity, copy, allowance)
        elif file.size <= LONGEST_POINTER and is_inside(copy, target) and (digest := lfs_pointer(copy)):
            stored = (folder / objects).parent / "lfs/objects" / digest[:2] / digest[2:4] / digest
            whole = (path for path in (stored, place) if not path.is_symlink() and has_digest(path, digest))
            if real := next(whole, None):
                allowance.add_file(file.path, real.stat().st_size)
                shutil.copyfile(real, copy)
            else:
                lacking.append(stored)
    return lacking


def _listed(folder: Path, commit: str) -> list[TrackedFile]:
    files = []
    for line in run_git(folder, "ls-tree", "-rlz", commit).split("\0")[:-1]:
        details, path = line.split("\t", 1)
        mode, _, identity, size = details.split()
        files.append(TrackedFile(path, mode, identity, int(size) if size.isdigit() else 0))
    return files


def _is_checked_out(folder: Path, module: TrackedFile) -> bool:
    place = folder / module.path
    if not (is_inside(place, folder) and (place / ".git").exists()):
        return False
    if place.samefile(folder):
        raise leads_out("the submodule", module.path)
    try:
        run_git(place, "cat-file", "-e", module.identity)
    except GitFailed:
        raise SourceRefused(f"its submodule {module.path} lacks the commit {module.identity[:12]}; fetch it") from None
    return True


@contextmanager
def _empty_repository(hashing: str = "sha1") -> Iterator[tuple[Path, tuple[str, ...]]]:
    """One whose config names no program, and the arguments that make the present folder its working tree."""
    with TemporaryDirectory() as name:
        if hashing == "sha1":  # This is all that a repository must have, and quicker than git init.
            for part in ("objects/info", "refs"):
                Path(name, part).mkdir(parents=True)
            Path(name, "HEAD").write_text("ref: refs/heads/main\n")
        else:
            run_git(Path(name), "init", "--bare", "--quiet", "--template=", f"--object-format={hashing}")
        yield Path(name), (f"--git-dir={name}", "--work-tree=.", "-c", "core.sparseCheckout=false")


def _hash_of(identity: str) -> str:
    return "sha1" if len(identity) == 40 else "sha256"
