"""What an ENGINE names: a bundled engine, a command, a folder, a revision, an archive or a lone file."""

import os
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from ..model.file_names import FOLDER_CONFIG
from ..model.tournament import BUILTIN_ENGINES
from ..support.errors import BadInput
from ..support.paths import has_folder
from ..support.text import split_command, suggestion
from .files import archive_suffix, is_a_program, is_code
from .git import GitFailed, commit_named, run_git


class NoEngine(BadInput):
    """A file of another kind, such as a README among the submissions."""


@dataclass(frozen=True)
class Source:
    """What an ENGINE names, which may yet hold no engine. `name` is that of its folder, file or program."""

    kind: Literal["bundled", "command", "folder", "revision", "archive", "file"]
    typed: str
    name: str
    path: Path | None = None
    """Absolute. A bundled engine and a command have none."""
    words: tuple[str, ...] = ()
    """Of a command."""
    revision: str = ""
    """As it was typed, after the @."""
    commit: str = ""
    warnings: tuple[str, ...] = ()

    @property
    def origin(self) -> str:
        """Where it is, or else what was typed. A folder and its revisions have the same."""
        return str(self.path or self.typed)


def find_source(words: str | Sequence[str]) -> Source:
    """The source that an ENGINE names. A command is separate words, or quoted as one. Raises BadInput."""
    if not isinstance(words, str) and len(words) != 1:
        return _command(shlex.join(words), words)
    typed = words if isinstance(words, str) else words[0]
    if typed.lower() in BUILTIN_ENGINES:
        return Source("bundled", typed, typed.lower())
    spelled = os.path.expanduser(typed)
    path = Path(os.path.abspath(spelled))
    if os.path.isfile(spelled):
        return _file(typed, path)
    if os.path.isdir(spelled) and (os.path.exists(path / FOLDER_CONFIG) or not shutil.which(typed)):
        return Source("folder", typed, path.name, path)
    for at in reversed(range(len(spelled))):  # Both the folder and the revision may have an @ in them.
        if spelled[at] == "@" and os.path.isdir(spelled[:at] or "."):
            return revision_source(Path(spelled[:at]), spelled[at + 1 :], typed)
    if os.path.lexists(spelled) and not os.path.isdir(spelled):
        raise BadInput(f"{typed} is neither a file nor a folder")
    try:
        return _command(typed, split_command(typed))
    except ValueError as error:
        raise BadInput(f"the engine's command cannot be read: {str(error).lower()}") from None


def revision_source(folder: Path, revision: str, typed: str) -> Source:
    """The folder at a revision. Raises BadInput, with all that git said, if there is no such revision."""
    if not revision:
        raise BadInput(f"{typed}: give a revision after the @, as in {typed}HEAD")
    warnings: list[str] = []
    try:
        commit = commit_named(folder, revision, warnings.append)
    except GitFailed as error:
        raise BadInput(f"{typed}: {_explain_no_commit(folder, revision, error)}") from None
    path = Path(os.path.abspath(folder))
    said = tuple(f"git warns: {warning}" for warning in warnings)
    return Source("revision", typed, path.name, path, revision=revision, commit=commit, warnings=said)


def _file(typed: str, path: Path) -> Source:
    if path.name == FOLDER_CONFIG:
        return Source("folder", typed, path.parent.name, path.parent)
    if suffix := archive_suffix(path):
        return Source("archive", typed, path.name[: -len(suffix)], path)
    if is_a_program(path):
        return _command(typed, [typed])
    if is_code(path.with_suffix(path.suffix.lower())):
        return Source("file", typed, path.stem, path)
    raise NoEngine(f"{typed} is no engine: it is neither a program, a source file nor an archive")


def _command(typed: str, words: Sequence[str]) -> Source:
    if not words or not words[0]:
        raise BadInput("the engine's command is empty")
    program = words[0]
    if len(words) == 1 and not os.path.exists(os.path.expanduser(program)) and not shutil.which(program):
        _refuse_a_likely_slip(program)
    files = [word for word in words if os.path.isfile(word)]
    return Source("command", typed, os.path.basename(files[-1] if files else program), words=tuple(words))


def _refuse_a_likely_slip(word: str) -> None:
    folder, at, _ = word.partition("@")
    if at and folder.lower() in BUILTIN_ENGINES:
        raise BadInput(f"{word}: a bundled engine has no revisions; write {folder}")
    known = [*BUILTIN_ENGINES, *sorted(path.parent.name for path in Path().glob(f"*/{FOLDER_CONFIG}"))]
    nearest = get_close_matches(folder.lower(), known, n=1, cutoff=0.65) if not has_folder(word) else []
    hint = f"; {suggestion(folder, nearest)}" if nearest else ""
    if at:
        raise BadInput(f"{word}: there is no folder {folder}{hint}")
    if nearest:
        raise BadInput(f"{word!r} is neither a bundled engine, a folder nor a program{hint}")


def _explain_no_commit(folder: Path, revision: str, error: GitFailed) -> str:
    try:
        top = run_git(folder, "rev-parse", "--show-toplevel")
    except GitFailed:
        return f"{folder} must be in a git repository that git will read; git says: {error}"
    try:
        commit_named(folder, "HEAD")
    except GitFailed:
        return f"git knows no revision {revision!r} in {top}; nothing is committed there yet"
    return f"git knows no revision {revision!r} in {top}; see git log (git says: {error})"
