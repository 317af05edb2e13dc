"""An ENGINE, as it is named on the command line: a bundled name, a command, a folder or FOLDER@REVISION."""

import os
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..model.file_names import FOLDER_CONFIG
from ..model.keys import LONGEST_NAME
from ..model.tournament import BUILTIN_ENGINES, EngineSpec, Timeouts, Tournament, builtin_command
from ..process.launch import locate, working_folder
from ..programs.revisions import check_out
from ..support.errors import BadInput
from ..support.text import printable, suggestion
from .document import Document
from .loader import check_config
from .sections import TOURNAMENT_KEYS

# The rest of a folder's config is about its own tournament, which is not being played.
FOLDER_DEFAULTS = ("game", "size", "limit", "timeouts")


@dataclass(frozen=True)
class NamedEngine:
    """Nothing is built yet. Only an engine in a folder has a `folder`, a `game` and a `size`."""

    typed: str
    spec: EngineSpec
    entry: dict[str, Any]
    """As it would stand in a config's `engines`."""
    defaults: dict[str, Any] = field(default_factory=dict)
    """The FOLDER_DEFAULTS, as its config has them."""
    folder: Path | None = None
    """Where its files are: for FOLDER@REVISION, in the checkout."""
    folder_name: str | None = None
    commit: str | None = None
    game: str | None = None
    size: int | None = None
    timeouts: Timeouts = Tournament.timeouts


def read_engine(words: str | Sequence[str], checkouts: Path | None = None) -> NamedEngine:
    """A command is given as separate words, or quoted as one. `checkouts` replaces the usual place for revisions."""
    if not isinstance(words, str) and len(words) != 1:
        return _command(shlex.join(words), words)
    typed = words if isinstance(words, str) else words[0]
    if (name := typed.lower()) in BUILTIN_ENGINES:
        return NamedEngine(typed, EngineSpec(name, builtin_command(name)), {"builtin": name})
    path = os.path.expanduser(typed)
    if os.path.isfile(path) and os.path.basename(path) == FOLDER_CONFIG:
        return _in_folder(typed, Path(path).parent)
    if os.path.isdir(path) and (os.path.exists(Path(path, FOLDER_CONFIG)) or not shutil.which(typed)):
        return _in_folder(typed, Path(path))
    if os.path.isfile(path):
        return _command(typed, [typed])
    if found := folder_at_revision(path):
        return _at_revision(typed, *found, checkouts)
    try:
        return _command(typed, shlex.split(typed))
    except ValueError as error:
        raise BadInput(f"the engine's command cannot be read: {str(error).lower()}") from None


def folder_at_revision(text: str) -> tuple[Path, str] | None:
    """Both the folder and the revision may have an @ in them."""
    for at in reversed(range(len(text))):
        if text[at] == "@" and os.path.isdir(text[:at] or "."):
            return Path(text[:at]), text[at + 1 :]
    return None


def _command(typed: str, words: Sequence[str]) -> NamedEngine:
    if not words or not words[0]:
        raise BadInput("the engine's command is empty")
    program = words[0]
    if len(words) == 1 and not os.path.exists(os.path.expanduser(program)) and not shutil.which(program):
        _refuse_a_likely_slip(program)
    files = [word for word in words if os.path.isfile(word)]
    name = printable(os.path.basename(files[-1] if files else program))[:LONGEST_NAME] or "engine"
    return NamedEngine(typed, EngineSpec(name, tuple(words)), {"command": list(words)})


def _refuse_a_likely_slip(word: str) -> None:
    folder, at, _ = word.partition("@")
    if at and folder.lower() in BUILTIN_ENGINES:
        raise BadInput(f"{word}: a bundled engine has no revisions; write {folder}")
    known = [*BUILTIN_ENGINES, *sorted(path.parent.name for path in Path().glob(f"*/{FOLDER_CONFIG}"))]
    nearest = get_close_matches(folder.lower(), known, n=1, cutoff=0.65) if os.sep not in word else []
    hint = f"; {suggestion(folder, nearest)}" if nearest else ""
    if at:
        raise BadInput(f"{word}: there is no folder {folder}{hint}")
    if nearest:
        raise BadInput(f"{word!r} is neither a bundled engine, a folder nor a program{hint}")


def _at_revision(typed: str, folder: Path, revision: str, checkouts: Path | None) -> NamedEngine:
    if not revision:
        raise BadInput(f"{typed}: give a revision after the @, as in {typed}HEAD")
    checkout = check_out(folder, revision, checkouts)
    if not (checkout.folder / FOLDER_CONFIG).exists():
        raise BadInput(f"{typed} is no engine: that revision has no {FOLDER_CONFIG} in the folder; commit one")
    engine, folder_name = _in_folder(typed, checkout.folder), name_of_folder(folder)
    if inside := _named_in(engine.spec, Path(os.path.abspath(folder))):
        raise BadInput(f"{typed} would play the working tree's {inside}; its {FOLDER_CONFIG} must use a relative path")
    name = printable(f"{folder_name}@{revision}")[:LONGEST_NAME]
    return replace(engine, spec=replace(engine.spec, name=name), folder_name=folder_name, commit=checkout.commit)


def _named_in(spec: EngineSpec, working_tree: Path) -> Path | None:
    """Its folder, or its program or script, if an absolute path puts that in the working tree."""
    files = [file for word in spec.command if (file := locate(spec, word))]
    paths = (working_folder(spec), *files[-1:])
    return next(
        (path for path in paths if path.is_relative_to(working_tree) and not path.is_relative_to(spec.base)), None
    )


def _in_folder(typed: str, folder: Path) -> NamedEngine:
    if not os.path.isfile(path := folder / FOLDER_CONFIG):
        raise BadInput(f"{typed} is no engine: the folder has no {FOLDER_CONFIG} to say how it is built and run")
    document = Document(path)
    if isinstance(document.data, dict):
        unused = set(TOURNAMENT_KEYS) - {"engines", *FOLDER_DEFAULTS}
        document.data = {key: value for key, value in document.data.items() if key not in unused}
        document.data["openings"] = "none"
    tournament = check_config(document, fewest_engines=1).tournament
    own = [index for index, spec in enumerate(tournament.engines) if not spec.is_bundled]
    if len(own) != 1:
        found = f"has {', '.join(tournament.names[index] for index in own)}" if own else "has only bundled ones"
        raise BadInput(f"{typed} is no engine: its {FOLDER_CONFIG} must have one engine with a command, and {found}")
    entry = dict(document.data["engines"][own[0]])
    settings = document.data | ({"limit": entry.pop("limit")} if "limit" in entry else {})
    return NamedEngine(
        typed,
        replace(tournament.engines[own[0]], name=name_of_folder(folder)),
        entry,
        defaults={key: settings[key] for key in FOLDER_DEFAULTS if key in settings},
        folder=Path(os.path.abspath(folder)),
        folder_name=name_of_folder(folder),
        game=tournament.game,
        size=tournament.size,
        timeouts=tournament.timeouts,
    )


def name_of_folder(folder: Path) -> str:
    """The folder's name, not the one in its config: that is what was typed, and copies of a folder differ in it."""
    return printable(os.path.basename(os.path.abspath(folder))).strip()[:LONGEST_NAME] or "engine"
