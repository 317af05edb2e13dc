"""A hosted contest's uploads: which are taken, where they are kept, and which one their entrant wants to count.

An upload is kept as `hand-ins/NUMBER.SUFFIX`. Of the name that its sender gave it, only a known suffix reaches a path.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import ceil
from pathlib import Path
from secrets import token_hex
from threading import Lock
from time import time
from typing import Literal, NamedTuple

from ..config.engine_folder import language_of
from ..league.queue import is_nearly_full
from ..model.contest import HandIn
from ..model.file_names import HAND_INS
from ..model.league_state import Entrant, LeagueState
from ..process.disk import bytes_on_disk
from ..programs.files import READABLE_ARCHIVES, archive_suffix, remove_folder
from ..programs.limits import MOST_BYTES
from ..starters.languages import LANGUAGES
from ..store import RunEditor, RunReader, contest
from ..support.errors import ArenaError
from ..support.text import listing, local_time, megabytes, plural, printable, shorten

MOST_AN_HOUR = 60
MOST_AT_ONCE = 3
LONGEST_NAME = 100
SOURCE_SUFFIXES = [Path(language.source).suffix for language in LANGUAGES.values()]
WITHDRAWN = "You have been withdrawn from this contest, so nothing more is taken. Ask the organiser."

Cause = Literal["not found", "closed", "wrong kind", "too large", "too often", "no room"]


class Refused(ArenaError):
    """What an entrant asked for is not done. The message is for the entrant."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Upload(NamedTuple):
    """An upload that is being written to `draft`."""

    alias: str
    person: int
    name: str
    size: int
    draft: Path


class Inbox:
    """Takes uploads into a contest. An entrant may use `most_disk` bytes.

    Only `keep` writes, through `editor`, and any thread may call it. All else is for one thread, and never waits.
    """

    def __init__(self, run: RunReader, editor: RunEditor, most_disk: int) -> None:
        self._run, self._editor = run, editor
        self._most_disk = most_disk
        self._lock = Lock()
        self._arriving: set[Upload] = set()
        self._drafts = run.folder / HAND_INS / ".arriving"
        # A transaction starts the write-ahead log, with which no reader waits for a writer.
        with editor.transaction():
            remove_folder(self._drafts)
            self._drafts.mkdir()

    def check(self, secret: str, name: str, size: int) -> Upload:
        """Raises Refused if such an upload would not be taken now. A late one is taken."""
        alias, person = require_owner(self._run, secret)
        entrant, name = self._run.state_of(alias).entrants[alias], _shown_name(name)
        require_in_the_contest(entrant, person)
        if not _suffix_of(name):
            kinds = f"a folder, a .zip, a .tar.gz, or one {listing(SOURCE_SUFFIXES, 'or')} file"
            raise Refused("wrong kind", f"{name or 'A file with no name'} cannot be taken. Send {kinds}.")
        if not size:
            raise Refused("wrong kind", f"{name} is empty.")
        if size > MOST_BYTES:
            advice = "Leave out what the engine does not need."
            raise Refused("too large", f"It is {_megabytes(size)}, and the limit is {megabytes(MOST_BYTES)}. {advice}")
        self._require_allowance(entrant, size)
        if is_nearly_full(self._drafts, size):
            raise Refused("no room", "The server's disk is full. Tell the organiser.")
        return Upload(alias, person, name, size, self._drafts / token_hex(8))

    @contextmanager
    def receiving(self, upload: Upload) -> Iterator[None]:
        """Counts the upload as under way, and then removes its draft. A disk's failure becomes a refusal."""
        self._arriving.add(upload)
        try:
            yield
        except (OSError, ArenaError):
            raise Refused("no room", "The server could not store it. Send it again, and tell the organiser.") from None
        finally:
            self._arriving.remove(upload)
            upload.draft.unlink(missing_ok=True)

    def keep(self, upload: Upload, moment: float) -> tuple[HandIn, Entrant]:
        """Put a whole draft on disk and in the queue, as handed in at `moment`. Returns it, and its entrant with it."""
        _flush(upload.draft)
        with self._lock, self._editor.transaction():
            number = contest.last_hand_in(self._editor) + 1
            file, people = f"{number}{_suffix_of(upload.name)}", (upload.person,)
            hand_in = HandIn(upload.name, local_time(moment), people=people, file=file, size=upload.size, number=number)
            contest.save_hand_in(self._editor, hand_in)
            alias = contest.alias_of(self._editor, upload.person) or upload.alias
            entrant = self._editor.state_of(alias).entrants[alias]
            upload.draft.replace(self._drafts.parent / file)
        # Outside the lock, many uploads can share one wait for the disk.
        _flush(self._drafts.parent)
        self._editor.flush()
        return hand_in, entrant

    def choose(self, secret: str, number: int, moment: float) -> None:
        """Make the version of the entrant's own hand-in of that number count, until a newer one plays."""
        with self._lock, self._editor.transaction():
            alias, person = require_owner(self._editor, secret)
            state = self._editor.state_of(alias)
            entrant = state.entrants[alias]
            require_in_the_contest(entrant, person)
            hand_in = own_hand_in(entrant, number)
            if reason := why_not_chosen(state, entrant, hand_in, moment):
                raise Refused("closed", reason)
            contest.prefer(self._editor, hand_in.entry or "")
        self._editor.flush()

    def _require_allowance(self, entrant: Entrant, size: int) -> None:
        arriving = [each.size for each in self._arriving if each.alias == entrant.alias]
        if len(arriving) >= MOST_AT_ONCE:
            raise Refused("too often", f"You have {MOST_AT_ONCE} uploads under way. Wait for one of them to end.")
        times = [each.moment.timestamp() for each in entrant.hand_ins if each.file] + [time()] * len(arriving)
        if len(times) >= MOST_AN_HOUR and (wait := times[-MOST_AN_HOUR] + 3600 - time()) > 0:
            again = f"Try again in {plural(ceil(wait / 60), 'minute')}."
            raise Refused("too often", f"The limit is {MOST_AN_HOUR} hand-ins in an hour. {again}")
        used = size + sum(arriving) + sum(each.size for each in entrant.hand_ins)
        used += sum(_bytes_of_an_entry(record.spec.base) for record in entrant.versions if record.spec)
        if used > self._most_disk:
            excess = f"take {_megabytes(used)}, and the limit is {megabytes(self._most_disk)}"
            raise Refused("too large", f"With this one, your hand-ins and builds {excess}; ask the organiser for room.")


def require_owner(run: RunReader, secret: str) -> tuple[str, int]:
    """The alias and the number of the person whose link ends in `secret`."""
    if not (person := run.secrets().get(secret)) or not (alias := contest.alias_of(run, person)):
        advice = "Check that you have all of it, or ask the organiser for a new one."
        raise Refused("not found", f"This link is not valid. {advice}")
    return alias, person


def require_in_the_contest(entrant: Entrant, person: int) -> None:
    if any(each.withdrawn for each in entrant.people if each.number == person):
        raise Refused("closed", WITHDRAWN)


def own_hand_in(entrant: Entrant, number: int) -> HandIn:
    if not 0 < number <= len(entrant.hand_ins):
        raise Refused("not found", "You have no hand-in of that number.")
    return entrant.by_arrival[number - 1]


def is_over(entrant: Entrant, moment: float) -> bool:
    return entrant.deadline is not None and int(moment) > entrant.deadline.timestamp()


def why_not_chosen(state: LeagueState, entrant: Entrant, hand_in: HandIn, moment: float) -> str | None:
    """Why the entrant cannot make this hand-in count at that moment, or None if it can."""
    if is_over(entrant, moment):
        return "The deadline has passed, so the version that counts stays."
    if entrant.counting and ("choose", entrant.counting.name) in state.decided:
        return f"The organiser has chosen {entrant.counting.name}, so that counts."
    if not hand_in.entry or entrant.status_of(hand_in) not in ("playing", "replaced"):
        return "Only a version that came in time and can play may count."
    return None


def _suffix_of(name: str) -> str:
    """Empty for a kind of file that is not taken."""
    path = Path(name)
    if suffix := archive_suffix(path):
        return suffix if suffix in READABLE_ARCHIVES else ""
    return path.suffix.lower() if language_of(path) else ""


def _shown_name(name: str) -> str:
    """An upload's name without its folder. A long one keeps its end, where the suffix is."""
    last = printable(name.replace("\\", "/").rpartition("/")[2].strip())
    return shorten(last[::-1], LONGEST_NAME)[::-1]


@lru_cache(maxsize=100_000)
def _bytes_of_an_entry(folder: str) -> int:
    """The size of an entry on disk. It is frozen, so it is measured once."""
    return bytes_on_disk(Path(folder))


def _megabytes(size: int) -> str:
    return f"{ceil(10 * size / 2**20) / 10:,g} MB"


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
