"""Reads a git repository that may be a stranger's.

A repository's own config can name programs: filters, hooks, a file monitor, a transport. So in it only commands that
run no filter are used, and the rest is switched off. `status`, `diff`, `archive` and any checkout are not safe there.
"""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryFile
from threading import Timer
from time import monotonic

from ..support.text import megabytes, printable
from .limits import SourceRefused, leads_out

SHORT_COMMIT = 12
PATIENCE_SECONDS = 20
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
