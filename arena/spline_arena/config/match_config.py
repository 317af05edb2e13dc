"""The config that a few ENGINEs stand for."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, permutations

from ..model.events import Listener, Noted, Warned
from ..model.keys import LONGEST_NAME
from ..model.tournament import EngineSpec
from ..process.launch import EngineRefused
from ..programs.copies import snapshot_of_folder
from ..programs.limits import SourceRefused, unlimited
from ..programs.projects import with_its_environment
from ..programs.revisions import difference
from ..support.paths import relative_path
from ..support.text import listing, printable, shorten
from .document import Document, as_typed
from .notation import NamedEngine, read_engine
from .sections import engine_name

MOST_NAMED_IN_A_TITLE = 3


def read_engines(typed: Sequence[str], listener: Listener) -> list[NamedEngine]:
    """The ENGINEs of a run, under distinct names. The listener hears of their commits and warnings."""
    engines = distinctly_named([read_engine(words) for words in typed])
    for engine in engines:
        if engine.commit:
            listener(Noted(f"{engine.spec.name} is commit {engine.commit}"))
        for warning in engine.warnings:
            listener(Warned(f"{engine.spec.name}: {warning}"))
    return engines


def config_of(engines: Sequence[NamedEngine], settings: Mapping[str, object]) -> Document:
    """The engines' config: the first folder's defaults, then `settings`. All get one limit, to be fair."""
    defaults = next((engine.defaults for engine in engines if engine.folder), {})
    names = [engine.spec.name for engine in engines]
    title = shorten(" v ".join(names), LONGEST_NAME) if len(names) <= MOST_NAMED_IN_A_TITLE else "match"
    document = Document({"name": title, **defaults, **settings})
    add_engines(document, engines)
    return document


def add_engines(document: Document, engines: Sequence[NamedEngine]) -> None:
    """Put engines after a config's own. A config that has no room for them is left for its check to refuse."""
    if not (engines and isinstance(document.data, dict)):
        return
    sections = document.data["engines"] = document.data.get("engines") or []
    if not isinstance(sections, list):
        return
    taken = [engine_name(section) for section in sections]
    for index, engine in enumerate(distinctly_named(engines, taken), start=len(sections)):
        sections.append(as_typed(engine.section | {"name": engine.spec.name}))
        if engine.folder:
            document.engine_folders[index] = engine.folder
        elif document.path and engine.source.kind != "bundled":
            sections[-1]["base"] = os.getcwd()
        if engine.original:
            document.working_trees[index] = engine.original


def distinctly_named(engines: Sequence[NamedEngine], taken: Sequence[str | None] = ()) -> list[NamedEngine]:
    """Engines of one name go by what was typed for them, and by a number if that was the same."""
    uses = Counter(engine.spec.name for engine in engines)
    spellings = Counter(name for name, _ in {(engine.spec.name, engine.source.typed) for engine in engines})
    named: dict[str, NamedEngine] = {}
    for engine in engines:
        name = engine.spec.name
        if spellings[name] > 1:
            name = printable(engine.source.typed).strip().removeprefix("./").rstrip("/")[-(LONGEST_NAME - 5) :].strip()
        if name in named or name in taken:
            numbered = (f"{name[: LONGEST_NAME - 5]}-{number}" for number in count(2))
            name = next(other for other in numbered if other not in (*named, *taken, *uses))
        named[name] = replace(engine, spec=replace(engine.spec, name=name))
    return list(named.values())


def compare_with_revisions(
    engines: Sequence[NamedEngine], specs: Sequence[EngineSpec], listener: Listener
) -> Iterator[str]:
    """Remarks on the files that only a folder or only its revision has. It warns if the two do not differ at all.

    `specs` are the engines as they will play.
    """
    for (folder, ours), (revision, theirs) in permutations(zip(engines, specs, strict=True), 2):
        if folder.commit or not (folder.folder and revision.folder and revision.commit):
            continue
        if (base := folder.folder).resolve() != revision.original:
            continue
        with suppress(SourceRefused, EngineRefused, OSError):
            snapshot = snapshot_of_folder(ours, base, unlimited())
            snapshot.leave_out_products()
            found = difference(snapshot, base, revision.source.commit)
            # The checkout has what the engine names, the ignored data, and what a build has made there.
            present = (relative_path(path, base) for path in (found.new if ours.build else sorted(snapshot.files)))
            extra = [name for name in present if not os.path.lexists(revision.folder / name)]
            remedy = "; if both need that, commit it or list it under files"
            remarks = [f"Only {ours.name} has {listing(extra)}, and {theirs.name} does not{remedy}."] if extra else []
            if gone := [relative_path(path, base) for path in found.gone]:
                remarks.append(f"Only {theirs.name} has {listing(gone)}, and {ours.name} does not.")
            alike = replace(with_its_environment(ours, revision.original), name=theirs.name, base=theirs.base)
            if alike == theirs and not (found.edited or remarks):
                advice = f"if you have committed the change, compare with {theirs.name}~"
                listener(Warned(f"{ours.name} does not differ from {theirs.name}; {advice}"))
            yield from remarks
