"""The config that a few ENGINEs stand for."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, permutations

from ..model.keys import LONGEST_NAME
from ..model.tournament import EngineSpec
from ..programs.revisions import is_at_commit
from ..support.text import printable, shorten
from .document import Document
from .notation import NamedEngine

MOST_NAMED_IN_A_TITLE = 3


def config_of(engines: Sequence[NamedEngine], settings: Mapping[str, object]) -> Document:
    """The first folder's defaults, then `settings`. All the engines get the same limit, so that the match is fair."""
    defaults = next((engine.defaults for engine in engines if engine.folder), {})
    names = distinct_names(engines)
    entries = [engine.entry | {"name": name} for engine, name in zip(engines, names, strict=True)]
    title = shorten(" v ".join(names), LONGEST_NAME) if len(names) <= MOST_NAMED_IN_A_TITLE else "match"
    document = Document({"name": title, **defaults, **settings, "engines": entries})
    document.engine_folders = {index: engine.folder for index, engine in enumerate(engines) if engine.folder}
    return document


def distinct_names(engines: Sequence[NamedEngine]) -> list[str]:
    """Engines of one name go by what was typed for them, and by a number too if that was the same."""
    uses = Counter(engine.spec.name for engine in engines)
    spellings = Counter(name for name, _ in {(engine.spec.name, engine.typed) for engine in engines})
    names: list[str] = []
    for engine in engines:
        name = engine.spec.name
        if spellings[name] > 1:
            name = printable(engine.typed).strip().removeprefix("./").rstrip("/")[-(LONGEST_NAME - 5) :].strip()
        if name in names:
            numbered = (f"{name[: LONGEST_NAME - 5]}-{number}" for number in count(2))
            name = next(other for other in numbered if other not in names and other not in uses)
        names.append(name)
    return names


def unchanged_folders(engines: Sequence[NamedEngine], specs: Sequence[EngineSpec]) -> Iterator[tuple[str, str]]:
    """The names of a folder and of a revision of it that are the same program, set up in the same way."""
    for (folder, ours), (revision, theirs) in permutations(zip(engines, specs, strict=True), 2):
        if folder.commit or not folder.folder or not revision.commit or folder.folder_name != revision.folder_name:
            continue
        is_set_up_alike = replace(ours, name=theirs.name, base=theirs.base) == theirs
        if is_set_up_alike and is_at_commit(folder.folder, revision.commit):
            yield ours.name, theirs.name
