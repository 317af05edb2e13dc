"""A hosted contest's uploads: which are taken, and where they are kept.

An upload is kept as `hand-ins/NUMBER.SUFFIX`. Of the name that its sender gave it, only a known suffix reaches a path.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from math import ceil
from pathlib import Path
from tempfile import mkstemp
from threading import Lock
from time import time
from typing import IO, Literal, NamedTuple

from ..config.engine_folder import language_of
from ..model.contest import HandIn
from ..model.file_names import HAND_INS
from ..model.league_state import Entrant
from ..programs.build import bytes_on_disk
from ..programs.files import READABLE_ARCHIVES, archive_suffix, remove_folder
from ..programs.limits import MOST_BYTES
from ..starters.languages import LANGUAGES
from ..store import RunEditor, RunReader, contest
from ..support.errors import ArenaError
from ..support.text import listing, local_time, megabytes, plural, printable, shorten

MOST_AN_HOUR = 60
MOST_AT_ONCE = 3
SPARE_BYTES = 256 << 20
"""Left free on the disk, for the games."""
LONGEST_NAME = 100
SOURCE_SUFFIXES = [Path(language.source).suffix for language in LANGUAGES.values()]

Cause = Literal["no such link", "closed", "wrong kind", "too large", "too often", "no room"]


class Refused(ArenaError):
    """An upload is not taken. The message is for the entrant."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Receipt(NamedTuple):
    """`number` counts the entrant's own hand-ins, so it tells nothing of anybody else's."""

    number: int
    hand_in: HandIn


class Inbox:
    """Takes uploads into the contest `run`, from any thread. An entrant may use `most_disk` bytes."""

    def __init__(self, run: RunEditor, most_disk: int) -> None:
        self._run = run
        self._most_disk = most_disk
        self._lock = Lock()
        self._arriving: dict[Path, tuple[str, int]] = {}
        """The alias and the size of each upload that is under way."""
        self._drafts = run.folder / HAND_INS / ".arriving"
        remove_folder(self._drafts)
        self._drafts.mkdir()

    def check(self, secret: str, name: str, size: int) -> None:
        """Raises Refused if such an upload would not be taken now."""
        with self._lock:
            self._sender_if_taken(secret, name, size, time())

    def begin(self, secret: str, name: str, size: int) -> tuple[Path, IO[bytes]]:
        """A draft to write the upload to, and then to `keep` or `drop`. Raises Refused."""
        with self._lock, storing():
            entrant, _ = self._sender_if_taken(secret, name, size, time())
            descriptor, draft = mkstemp(dir=self._drafts)
            self._arriving[Path(draft)] = entrant.alias, size
        return Path(draft), open(descriptor, "wb")

    def keep(self, draft: Path, secret: str, name: str, moment: float) -> Receipt:
        """Put a whole draft on disk and in the queue. Its last byte came at `moment`. Raises Refused."""
        with storing():
            _flush(draft)
            with self._lock, self._run.transaction():
                _, size = self._arriving.pop(draft)
                entrant, person = self._sender_if_taken(secret, name, size, moment)
                number = contest.last_hand_in(self._run) + 1
                shown, file = _shown_name(name), f"{number}{_suffix_of(name)}"
                hand_in = HandIn(shown, local_time(moment), people=(person,), file=file, size=size, number=number)
                receipt = Receipt(len(entrant.hand_ins) + 1, contest.save_hand_in(self._run, hand_in))
                draft.replace(self._drafts.parent / file)
            # Outside the lock, many uploads can share one wait for the disk.
            _flush(self._drafts.parent)
            self._run.flush()
        return receipt

    def drop(self, draft: Path) -> None:
        with self._lock:
            self._arriving.pop(draft, None)
        draft.unlink(missing_ok=True)

    def _sender_if_taken(self, secret: str, name: str, size: int, moment: float) -> tuple[Entrant, int]:
        alias, person = require_owner(self._run, secret)
        entrant = self._run.state_of(alias).entrants[alias]
        sender = tuple(each for each in entrant.people if each.number == person)
        if closed := why_closed(replace(entrant, people=sender), moment):
            raise Refused("closed", closed)
        if not _suffix_of(name):
            kinds = f"a folder, a .zip, a .tar.gz, or one {listing(SOURCE_SUFFIXES, 'or')} file"
            raise Refused("wrong kind", f"{_shown_name(name) or 'A file with no name'} cannot be taken. Send {kinds}.")
        if not size:
            raise Refused("wrong kind", f"{_shown_name(name)} is empty.")
        if size > MOST_BYTES:
            advice = "Leave out what the engine does not need."
            raise Refused("too large", f"It is {_megabytes(size)}, and the limit is {megabytes(MOST_BYTES)}. {advice}")
        arriving = [each for alias, each in self._arriving.values() if alias == entrant.alias]
        if len(arriving) >= MOST_AT_ONCE:
            raise Refused("too often", f"You have {MOST_AT_ONCE} uploads under way. Wait for one of them to end.")
        times = [each.moment.timestamp() for each in entrant.hand_ins if each.file]
        if len(times) >= MOST_AN_HOUR and (wait := times[-MOST_AN_HOUR] + 3600 - moment) > 0:
            again = f"Try again in {plural(ceil(wait / 60), 'minute')}."
            raise Refused("too often", f"The limit is {MOST_AN_HOUR} hand-ins in an hour. {again}")
        used = size + sum(arriving) + sum(each.size for each in entrant.hand_ins)
        used += sum(_bytes_of_an_entry(record.spec.base) for record in entrant.versions if record.spec)
        if used > self._most_disk:
            excess = (
                f"your hand-ins and their builds take {_megabytes(used)}, and the limit is {megabytes(self._most_disk)}"
            )
            raise Refused("too large", f"With this one, {excess}; ask the organiser for more room.")
        if shutil.disk_usage(self._drafts).free < size + SPARE_BYTES:
            raise Refused("no room", "The server's disk is full. Tell the organiser.")
        return entrant, person


def require_owner(run: RunReader, secret: str) -> tuple[str, int]:
    """The alias and the number of the person whose link ends in `secret`."""
    if not (person := run.secrets().get(secret)) or not (alias := contest.alias_of(run, person)):
        advice = "Check that you have all of it, or ask the organiser for a new one."
        raise Refused("no such link", f"This link is not valid. {advice}")
    return alias, person


def why_closed(entrant: Entrant, moment: float) -> str | None:
    """A sentence, if this entrant cannot hand in at that moment."""
    if entrant.withdrawn:
        return "You have been withdrawn from this contest, so nothing more is taken. Ask the organiser."
    if (deadline := entrant.deadline) and int(moment) > deadline.timestamp():
        return f"The deadline has passed, so nothing more is taken. It was {deadline:%Y-%m-%d %H:%M:%S %Z}."
    return None


def _suffix_of(name: str) -> str:
    """Empty for a kind of file that is not taken."""
    path = Path(_shown_name(name))
    if suffix := archive_suffix(path):
        return suffix if suffix in READABLE_ARCHIVES else ""
    return path.suffix.lower() if language_of(path) else ""


def _shown_name(name: str) -> str:
    """It has no folder, and keeps its end, where the suffix is."""
    last = printable(name.replace("\\", "/").rpartition("/")[2].strip())
    return shorten(last[::-1], LONGEST_NAME)[::-1]


@lru_cache(maxsize=100_000)
def _bytes_of_an_entry(folder: str) -> int:
    """An entry is frozen, so it is weighed once."""
    return bytes_on_disk(Path(folder))


def _megabytes(size: int) -> str:
    return f"{ceil(10 * size / 2**20) / 10:,g} MB"


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def storing() -> Iterator[None]:
    """Turns a failure of the disk into a refusal, which names no path of this machine."""
    try:
        yield
    except Refused:
        raise
    except (OSError, ArenaError):
        raise Refused("no room", "The server could not store it, so it is not handed in. Tell the organiser.") from None
