"""What a league's entries are called. The versions of one engine share a name, their *family*."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

from ..model.engine_record import EngineRecord
from ..model.keys import LONGEST_NAME
from ..programs.git import is_fixed_name
from ..programs.sources import Source
from ..support.errors import BadInput
from ..support.text import printable, suggestion

LONGEST_FAMILY = LONGEST_NAME - len("-entry-v9999")
LONGEST_NOTE = 1000


def families_of(sources: Sequence[Source], records: Sequence[EngineRecord]) -> list[str]:
    """A family for each source. Different sources of one name get as much of their paths as tells them apart.

    A source keeps the family that it had when it was last added.
    """
    spellings = {composed(source.origin): _spellings(source) for source in sources}
    chosen: dict[str, str] = {}
    for record in reversed(records):
        origin, family = composed(record.program.source or ""), composed(record.family or "")
        if family in spellings.get(origin, ()) and family not in chosen.values():
            chosen.setdefault(origin, family)
    claims = Counter(name for names in spellings.values() for name in set(names))
    for origin, names in sorted(spellings.items()):
        its_own = (name for name in names if claims[name] == 1)
        numbered = (f"{names[0][: LONGEST_FAMILY - 5]}-{number}" for number in count(2))
        chosen.setdefault(origin, next(name for name in chain(its_own, names, numbered) if name not in chosen.values()))
    return [stored_spelling(chosen[composed(source.origin)], records) for source in sources]


def stored_spelling(family: str, records: Sequence[EngineRecord]) -> str:
    """The family as the league already spells it, since an accent may be one character or two."""
    family = composed(family)
    return next((each.family for each in records if each.family and composed(each.family) == family), family)


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def next_version(family: str, source: object, records: Sequence[EngineRecord]) -> tuple[str, int]:
    """The new entry's name and number. A tag or a commit is named as it was typed, since bot-v1 may be the tag v2."""
    taken = {record.name for record in records}
    last = max((each.version or 0 for each in records if each.family == family), default=0)
    if isinstance(source, Source) and source.path and source.commit:
        name = printable(f"{family}@{source.revision}")
        if (
            len(name) <= LONGEST_NAME
            and name not in taken
            and is_fixed_name(source.path, source.revision, source.commit)
        ):
            return name, last + 1
    return next((f"{family}-v{number}", number) for number in count(last + 1) if f"{family}-v{number}" not in taken)


def entries_called(name: str, records: Sequence[EngineRecord]) -> list[EngineRecord]:
    """All the versions of a family, or else one entry. A first entry that is called `bot` is also `bot-v1`."""
    wanted = composed(name)
    found = (
        [each for each in records if composed(each.family or "") == wanted]
        or [each for each in records if composed(each.name) == wanted]
        or [each for each in records if each.name == each.family and composed(f"{each.name}-v1") == wanted]
    )
    if not found:
        raise BadInput(f"there is no entry {name!r}; {suggestion(name, (record.name for record in records))}")
    return found


def checked_note(note: str | None, flag: str = "--note") -> str | None:
    if note and len(note) > LONGEST_NOTE:
        raise BadInput(f"{flag} may have at most {LONGEST_NOTE:,} characters")
    return printable(note) if note else None


def _spellings(source: Source) -> list[str]:
    """The families that a source could have, shortest first."""
    if source.path:
        folders = source.path.parent.parts[1:]
        prefixes = (Path(*folders[start:]) for start in reversed(range(len(folders) + 1)))
        names = [str(prefix / name) for prefix in prefixes for name in (source.name, source.path.name)]
    else:
        names = [Path(source.name).stem, source.name, source.typed.removeprefix("./")]
    first, *others = (composed(printable(name)).strip() or "engine" for name in names)
    return [first[:LONGEST_FAMILY], *(name[-LONGEST_FAMILY:].strip() for name in others)]
