"""Adding entries to a league and retiring them. Both work while it plays."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..formats.league import League
from ..model.engine_record import EngineRecord
from ..model.events import Listener, Warned
from ..model.file_names import DATABASE
from ..model.keys import LONGEST_NAME
from ..process.group import one_guardian
from ..store import RunEditor, RunReader
from ..support.errors import BadInput
from ..support.text import printable, shell_command, suggestion
from .admission import Admissions, outdated_entries
from .freezing.members import EntryRefused
from .freezing.sources import FolderSource, Source, source_named
from .shelf import Shelf

LONGEST_FAMILY = LONGEST_NAME - len("-entry-v9999")
LONGEST_NOTE = 1000


def is_a_league(folder: Path) -> bool:
    with RunReader.open(folder) as run:
        return run.tournament.format == League.name


def require_a_league(folder: Path) -> None:
    if not (folder / DATABASE).exists() and folder.name != DATABASE:
        raise BadInput(f"{folder} holds no league; to make one: arena league init {shell_command(folder)}")
    if not is_a_league(folder):
        raise BadInput(f"{folder} holds an ordinary run, not a league")


def add_entries(
    folder: Path, engines: Sequence[str], name: str | None, note: str | None, listener: Listener
) -> list[EngineRecord]:
    """The entry that stands for each of `engines`. Raises BadInput, after adding the rest, if one names nothing."""
    require_a_league(folder)
    if name is not None and not 0 < len(name := printable(name.strip())) <= LONGEST_FAMILY:
        raise BadInput(f"--name needs 1 to {LONGEST_FAMILY} characters")
    if note and len(note) > LONGEST_NOTE:
        raise BadInput(f"--note may have at most {LONGEST_NOTE:,} characters")
    with RunEditor.reopen(folder) as run:
        sources, slips = [], []
        for typed in engines:
            try:
                sources.append(source_named(typed, run.tournament))
            except (BadInput, EntryRefused) as error:
                slips.append(str(error) if isinstance(error, BadInput) else f"{typed}: {error}")
        sources = [source for source in sources if not _is_the_league(source, run.folder)]
        if name is None:
            _warn_of_namesakes(sources, listener)
        with _admitting(run, listener) as admissions:
            note = printable(note) if note else None
            records = [admissions.offer(each, name or each.family[:LONGEST_FAMILY], note) for each in sources]
    if slips:
        raise BadInput("\n".join(slips))
    return records


def follow_upgrades(run: RunEditor, listener: Listener) -> None:
    if outdated_entries(run.engine_records()):
        with _admitting(run, listener):
            run.forget_tournament()


def retire(folder: Path, name: str, undo: bool = False) -> list[EngineRecord]:
    """`name` is an entry, or stands for all its versions. Return the entries that changed, as they were.

    `undo` makes active again one that was retired or set aside: of all its versions, the newest.
    """
    require_a_league(folder)
    with RunEditor.reopen(folder) as run, run.transaction():
        named = _called(name, run.engine_records())
        if not undo:
            changed = [record for record in named if record.status == "active"]
        elif not (admitted := [record for record in named if record.spec]):
            raise BadInput(f"{name} was turned away before it could play; mend it and add it again")
        else:
            changed = [record for record in admitted[-1:] if record.status != "active"]
        for record in changed:
            run.set_status(record.name, "active" if undo else "retired")
    return changed


@contextmanager
def _admitting(run: RunEditor, listener: Listener) -> Iterator[Admissions]:
    shelf = Shelf(run.folder, run.engine_records)
    with one_guardian(), shelf.held(listener):
        admissions = Admissions(run, shelf, listener)
        admissions.follow_upgrades()
        yield admissions


def _called(name: str, records: Sequence[EngineRecord]) -> list[EngineRecord]:
    """A league's first entries keep their names, so `bot` may be an entry and also the name of later versions."""
    exact = [record for record in records if record.name == name]
    versions = [record for record in records if record.family == name]
    if exact and (exact[0].status == "active" or not versions):
        return exact
    if not versions:
        raise BadInput(f"there is no entry {name!r}; {suggestion(name, (record.name for record in records))}")
    return versions


def _is_the_league(source: Source, league: Path) -> bool:
    """As in `arena league add league *`."""
    return isinstance(source, FolderSource) and source.folder.samefile(league)


def _warn_of_namesakes(sources: Sequence[Source], listener: Listener) -> None:
    places: dict[str, Path] = {}
    for source in sources:
        if isinstance(source, FolderSource) and places.setdefault(source.family, source.folder) != source.folder:
            both = f"{places[source.family]} and {source.folder} become versions of one name"
            listener(Warned(f"{both}; if they are different entrants', add each with its own --name"))
