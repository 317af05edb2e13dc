"""Reads a git repository that may be a stranger's.

A repository's own config can name programs: filters, hooks, a file monitor, a transport. So in it only commands that
run no filter are used, and the rest is switched off. `status`, `diff`, `archive` and any checkout are not safe there.
"""

import hashlib
import os
import select
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory, TemporaryFile
from time import monotonic
from typing import NamedTuple

from ..support.text import megabytes, printable
from .files import is_inside
from .limits import Allowance, SourceRefused, leads_out

SHORT_COMMIT = 12
PATIENCE_SECONDS = 20
CHECKOUT_SECONDS = 600
LONGEST_ANSWER = 16 << 20
LONGEST_COMPLAINT = 2000
SUBMODULE_MODE = "160000"

_NO_PROGRAMS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")


class GitFailed(SourceRefused):
    """Git is missing, has refused, or has taken too long. The message has all that it said."""


class TrackedFile(NamedTuple):
    """A file in a commit. A submodule is one too, and its `identity` is its own commit."""

    path: str
    mode: str
    identity: str
    size: int

    def is_the_same_as(self, path: Path) -> bool:
        with suppress(OSError):
            content = os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()
            blob = b"blob %d\0%b" % (len(content), content)
            return hashlib.new(_hash_of(self.identity), blob).hexdigest() == self.identity
        return False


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
            try:
                assert child.stdout
                answer = _read_to_the_end(child.stdout.fileno(), seconds)
                child.wait()
            finally:
                child.kill()
        stderr.seek(0)
        complaint = printable(os.fsdecode(stderr.read(LONGEST_COMPLAINT)).expandtabs(2).strip(), keep="\n")
    if child.returncode:
        raise GitFailed(complaint.removeprefix("fatal: "))
    if complaint and on_warning:
        on_warning(complaint.removeprefix("warning: "))
    return os.fsdecode(answer).removesuffix("\n")


def _read_to_the_end(pipe: int, seconds: int) -> bytes:
    answer, deadline, readable = bytearray(), monotonic() + seconds, select.poll()
    readable.register(pipe, select.POLLIN)
    while readable.poll(max(deadline - monotonic(), 0) * 1000):
        if not (piece := os.read(pipe, 1 << 16)):
            return bytes(answer)
        answer += piece
        if len(answer) > LONGEST_ANSWER:
            raise GitFailed(f"git's list of its files is over the limit of {megabytes(LONGEST_ANSWER)}")
    raise GitFailed(f"git did not finish reading it in {seconds} s")


def commit_named(folder: Path, revision: str, on_warning: Callable[[str], None] | None = None) -> str:
    found = run_git(folder, "rev-parse", "--verify", "--end-of-options", revision, on_warning=on_warning)
    return run_git(folder, "rev-parse", "--verify", f"{found}^{{commit}}")


def last_commit_before(folder: Path, moment: datetime) -> str | None:
    """The newest commit of the checked-out branch that is dated by then, on whichever side of a merge it is."""
    before = f"--min-age={int(moment.timestamp())}"
    return run_git(folder, "rev-list", "--max-count=1", "--date-order", before, "HEAD", "--") or None


def time_of_last_commit(folder: Path) -> int:
    """In seconds since 1970, as the checked-out commit gives it."""
    return int(run_git(folder, "rev-list", "--max-count=1", "--timestamp", "HEAD", "--").split()[0])


def is_fixed_name(folder: Path, revision: str, commit: str) -> bool:
    """Whether the revision is a tag or the commit's own id, and so will go on naming it."""
    with suppress(GitFailed):
        return commit.startswith(revision) or bool(run_git(folder, "show-ref", "--verify", f"refs/tags/{revision}"))
    return False


def tracked_files(folder: Path, commit: str) -> list[TrackedFile]:
    """The files that the commit has within the folder."""
    files = []
    for line in run_git(folder, "ls-tree", "-rlz", commit).split("\0")[:-1]:
        details, path = line.split("\t", 1)
        mode, _, identity, size = details.split()
        files.append(TrackedFile(path, mode, identity, int(size) if size.isdigit() else 0))
    return files


def list_files(folder: Path, *arguments: str, within: tuple[str, ...] = ()) -> set[Path]:
    """The paths that `git ls-files` gives with these arguments."""
    names = run_git(folder, *within, "ls-files", "-z", *arguments).split("\0")[:-1]
    return {Path(os.path.normpath(folder / name)) for name in names}


def ignored_paths(folder: Path) -> set[Path]:
    """What the folder's own .gitignore files name, less what is committed all the same. No outer rule counts."""
    if not shutil.which("git"):
        return set()
    with _empty_repository() as (_, within):
        options = "--others", "--ignored", "--exclude-per-directory=.gitignore", "--directory"
        ignored = list_files(folder, *options, within=within) - {folder}
    with suppress(GitFailed):
        tracked = list_files(folder, "--cached") if ignored else set()
        holding_tracked = {parent for path in tracked for parent in path.parents}
        unread = list(ignored & holding_tracked)
        while unread:
            inner = set(unread.pop().iterdir())
            ignored |= inner
            unread += [path for path in inner & holding_tracked if path.is_dir() and not path.is_symlink()]
        ignored -= tracked | holding_tracked
    return ignored


def export(folder: Path, commit: str, target: Path, allowance: Allowance) -> None:
    """Write the folder as the commit has it, with the submodules that are checked out.

    An empty repository borrows the objects, so that no filter is run. Unlike `git archive`, this leaves out no file
    that .gitattributes keeps from releases.
    """
    tracked = tracked_files(folder, commit)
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
    for module in (file for file in tracked if file.mode == SUBMODULE_MODE):
        place = folder / module.path
        if is_inside(place, folder) and (place / ".git").exists():
            if place.samefile(folder) or not is_inside(target / module.path, target):
                raise leads_out("the submodule", module.path)
            export(place, module.identity, target / module.path, allowance)


def require_own_objects(folder: Path) -> None:
    """Refuse a .git that points elsewhere, which could hand in the files of another entrant's repository."""
    git = folder / ".git"
    inner = (Path(parent, name) for parent, folders, files in os.walk(git) for name in (*folders, *files))
    if git.is_symlink() or git.is_file() or any(p.is_symlink() or p.name in ("alternates", "commondir") for p in inner):
        raise leads_out("the repository", ".git")


def is_in_a_repository(folder: Path) -> bool:
    return any((place / ".git").exists() for place in (folder.resolve(), *folder.resolve().parents))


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
