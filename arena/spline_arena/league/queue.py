"""The one way into a league. Uploads, downloads and `league add` all wait here, and are built in turns with the games.

A build that outlasts a turn is paused until the next. On a host, a slow build also gives up its place to the next
upload, so one that hangs holds up neither the games nor the queue.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event as Switch
from time import monotonic, sleep

from ..config.overrides import Override
from ..model.contest import HandIn
from ..model.engine_record import EngineRecord, Program
from ..model.events import Advanced, Building, Warned
from ..model.failure import Failure
from ..model.file_names import HAND_INS
from ..model.tournament import EngineSpec
from ..process.group import ProcessGroup, started_groups
from ..process.machine import usable_cores
from ..programs.files import archive_suffix
from ..programs.sources import Source
from ..store import contest
from ..support.errors import ArenaError, BadInput
from ..support.text import listing, local_time
from .admission import DISK_ERRORS, Admitter
from .events import Admission
from .league import League
from .names import next_version
from .trial import require_a_working_sandbox

TURN_SECONDS = 10
SECONDS_UNTIL_SLOW = 3
MOST_SLOW_BUILDS = 10
SECONDS_UNTIL_STOPPED = 30
"""When too many are slow, the longest makes way for a new upload once it has had this long. It starts again later."""
SPARE_BYTES = 256 << 20
"""With less free on the disk, no upload is taken and none is blamed for failing."""
SECONDS_TO_FREE_THE_DISK = 20
SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_BETWEEN_LOGS = 1


@dataclass(frozen=True, eq=False)
class Offer:
    """A hand-in with its source, which is to be a version of `family`."""

    hand_in: HandIn
    source: Source | EngineSpec | Failure
    family: str
    note: str | None = None
    overrides: Sequence[Override] = ()
    is_preferred: bool = False
    """Whether it is to count although a newer one was handed in before."""

    def shares_an_owner(self, other: "Offer") -> bool:
        return self.family == other.family or not set(self.hand_in.people).isdisjoint(other.hand_in.people)


@dataclass
class _Job:
    """An offer that a thread is admitting. `seconds` leaves out its pauses."""

    offer: Offer
    seconds: float = 0
    groups: set[ProcessGroup] = field(default_factory=set)
    log: str = ""
    is_announced: bool = False
    is_paused: bool = False
    is_stopped: bool = False
    lacked_room: bool = False

    def stop(self) -> None:
        self.is_stopped = True
        for group in list(self.groups):
            group.send_kill()


def is_nearly_full(folder: Path, wanted: int = 0) -> bool:
    return shutil.disk_usage(folder).free < wanted + SPARE_BYTES


def build_all(league: League, offers: Sequence[Offer] | None = None) -> list[Admission]:
    """Run a Builder until it is done, and return the outcome of each offer."""
    with closing(Builder(league, offers)) as builder:
        while builder.has_work():
            builder.take_a_turn()
    return [builder.outcomes[offer] for offer in offers or ()]


class Builder:
    """Builds `offers`, whose caller holds the entries' folders, or else the uploads that wait in the store.

    It stores each outcome, and tells the league's listener. After `close`, the unfinished uploads wait again.
    """

    def __init__(self, league: League, offers: Sequence[Offer] | None = None) -> None:
        self.outcomes: dict[Offer, Admission] = {}
        self._league, self._run = league, league.run
        self._is_hosting, self._offers = offers is None, offers or ()
        self._admitter = Admitter(league.folder, self._run.settings, self._run.openings()[0], league.listener)
        # Without a roster, the order of arrival fixes the scale of the ratings.
        self._places = max(usable_cores(), 2) if self._run.settings.roster else 1
        self._threads = ThreadPoolExecutor(self._places + MOST_SLOW_BUILDS)
        self._jobs: dict[Future[Admission], _Job] = {}
        self._again_at: dict[int, float] = {}
        """When each upload that was put back may start again, by its number."""
        self._may_run = Switch()
        self._held = ExitStack()
        self._put_back()

    def has_work(self) -> bool:
        return bool(self._jobs or len(self.outcomes) < len(self._offers) or self._due())

    def has_new_uploads(self) -> bool:
        """Whether one waits that has not yet had the time which a quick build needs."""
        slow = {job.offer.hand_in.number for job in self._slow_jobs()}
        return any(each.number not in slow and each.number not in self._again_at for each in self._due())

    def take_a_turn(self) -> None:
        """Build until nothing waits or the time is up."""
        if not self._jobs:
            require_a_working_sandbox(self._run.settings)
            if self._is_hosting:
                self._held.enter_context(self._league.entries())
        with self._league.turn() as turn:
            self._may_run.set()
            logged_at = 0.0
            while turn.seconds < TURN_SECONDS and self.has_work():
                self._start_jobs()
                began = monotonic()
                wait(self._jobs, SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED)
                for job in self._jobs.values():
                    job.seconds += monotonic() - began
                self._finish_jobs()
                if turn.seconds > logged_at + SECONDS_BETWEEN_LOGS:
                    logged_at = turn.seconds
                    self._tell_of_builds()
            # A trial is timed and so cannot be paused, but it is short.
            self._may_run.clear()
            while not all(job.is_paused or future.done() for future, job in self._jobs.items()):
                sleep(SECONDS_BETWEEN_LOOKS)
        self._finish_jobs()
        if not self._jobs:
            self._held.close()  # Another arena may be waiting to add.

    def close(self) -> None:
        """Kills the builds that are under way. It stores no outcome, so no entry is blamed for that."""
        self._may_run.set()
        while wait(self._jobs, 0.01).not_done:
            for job in self._jobs.values():
                job.stop()
        self._threads.shutdown()
        self._held.close()
        with suppress(ArenaError):
            self._put_back()

    def _put_back(self) -> None:
        for hand_in in self._run.facts().hand_ins if self._is_hosting else ():
            if hand_in.is_building:
                contest.save_hand_in(self._run, replace(hand_in, is_building=False))

    def _slow_jobs(self) -> list[_Job]:
        """The jobs that have given up their places, longest first."""
        return [job for job in self._jobs.values() if self._is_hosting and job.seconds >= SECONDS_UNTIL_SLOW]

    def _due(self) -> list[HandIn]:
        """The uploads that are next to be built, or are being built. Any that was put back comes last."""
        now, queue = monotonic(), self._run.state().queue if self._is_hosting else []
        due = (each for each in queue if self._again_at.get(each.number, 0) <= now)
        return sorted(due, key=lambda each: self._again_at.get(each.number, 0))

    def _start_jobs(self) -> None:
        """Starts the jobs that there is room for. An owner has one at a time, so its versions are numbered in turn."""
        slow, wanted = self._slow_jobs(), {hand_in.number for hand_in in self._due()}
        for job in slow:
            if job.is_stopped or job.offer.hand_in.number not in wanted:
                job.stop()  # A newer upload has taken its place.
        for offer in self._waiting():
            if len(self._jobs) - len(slow) >= self._places:
                return
            if any(offer.shares_an_owner(job.offer) for job in self._jobs.values()):
                continue
            if len(self._jobs) >= self._places + MOST_SLOW_BUILDS:
                if offer.hand_in.number not in self._again_at and slow[0].seconds >= SECONDS_UNTIL_STOPPED:
                    slow[0].stop()
                return
            self._start(offer)

    def _waiting(self) -> Iterator[Offer]:
        yield from (offer for offer in self._offers if offer not in self.outcomes)
        for hand_in in self._due():
            # An upload is an archive or a source file, and never a command, whatever it begins with.
            path = Path(os.path.abspath(self._run.folder), HAND_INS, hand_in.file or "")
            alias = self._run.state().owner_of(hand_in).alias
            source = Source("archive" if archive_suffix(path) else "file", hand_in.source, alias, path)
            yield Offer(hand_in, source, alias)

    def _start(self, offer: Offer) -> None:
        if self._is_hosting:
            offer = replace(offer, hand_in=contest.save_hand_in(self._run, replace(offer.hand_in, is_building=True)))
        state, source = self._run.state(), offer.source
        records = list(state.entries.values())
        own = state.entrants.get(offer.family)
        versions = own.versions if own else [record for record in records if record.family == offer.family]
        # In a contest, a commit in an entry's name could tell who is behind the alias.
        name, version = next_version(offer.family, None if self._run.settings.roster else source, records)
        program = Program(source=source.origin, revision=source.revision) if isinstance(source, Source) else Program()
        blank = EngineRecord(name, None, program, None, local_time(), offer.family, version, offer.note)
        job, context = _Job(offer), copy_context()
        context.run(started_groups.set, job.groups)
        self._jobs[self._threads.submit(context.run, self._admit, job, blank, versions)] = job

    def _admit(self, job: _Job, blank: EngineRecord, versions: Sequence[EngineRecord]) -> Admission:
        def follow(group: ProcessGroup, log: str) -> None:
            job.log = log
            job.lacked_room |= is_nearly_full(self._run.folder)
            if not self._may_run.is_set():
                group.pause()
                job.is_paused = True
                self._may_run.wait()
                job.is_paused = False
                group.resume()

        try:
            return self._admitter.admit(job.offer.source, blank, versions, job.offer.overrides, follow)
        except Exception as error:
            is_the_machines = isinstance(error, ArenaError) and not isinstance(error, BadInput)
            is_the_disks = getattr(error, "errno", None) in DISK_ERRORS
            if is_the_machines or is_the_disks or not self._is_hosting:
                raise
            # An upload that trips the arena up would otherwise stop the contest at every restart.
            summary = f"the arena could not take it ({type(error).__name__}); tell the organiser"
            return self._admitter.admit(Failure("source", summary), blank, versions)

    def _tell_of_builds(self) -> None:
        for job in (job for job in self._jobs.values() if job.log):
            if self._is_hosting:
                contest.save_logs(self._run, {job.offer.hand_in.number: job.log})
            elif not (job.offer.hand_in.people or job.is_announced):
                job.is_announced = True
                self._league.listener(Building(job.offer.family))

    def _finish_jobs(self) -> None:
        tell = self._league.listener
        for future in [future for future in self._jobs if future.done()]:
            job, admission = self._jobs.pop(future), future.result()
            if admission.record.failure and self._is_put_back(job):
                continue
            admission, hand_in = store_admission(self._league, job.offer, admission), job.offer.hand_in
            if self._is_hosting:
                tell(replace(admission, uploader=self._run.state().owner_of(hand_in).label))
                continue
            self.outcomes[job.offer] = admission
            for warning in admission.warnings:
                tell(Warned(f"{admission.record.name}: {warning}"))
            tell(Advanced("hand-ins", len(self.outcomes), len(self._offers)) if hand_in.people else admission)

    def _is_put_back(self, job: _Job) -> bool:
        """Let an upload wait again if it failed through no fault of its own."""
        lacked_room = job.lacked_room or is_nearly_full(self._run.folder)
        if lacked_room:
            cause = f"the disk of {self._run.folder} is nearly full, which may be why {job.offer.family} failed"
            if not self._is_hosting:
                raise ArenaError(f"{cause}; make room, and add it again")
            self._league.listener(Warned(f"{cause}; it is built again until there is room"))
        elif not job.is_stopped:
            return False
        self._again_at[job.offer.hand_in.number] = monotonic() + SECONDS_TO_FREE_THE_DISK * lacked_room
        contest.save_hand_in(self._run, replace(job.offer.hand_in, is_building=False))
        return True


def store_admission(league: League, offer: Offer, admission: Admission) -> Admission:
    """Store the entry and its hand-in, and return the admission with what has followed from them."""
    run, record = league.run, admission.record
    hand_in = replace(offer.hand_in, entry=record.name, is_building=False)
    with run.transaction():
        before = run.state()
        if admission.is_new:
            run.add_engine(record)
        elif not record.spec:
            run.set_failure(record.name, record.failure)
        earlier = before.entrants[offer.family].hand_ins if offer.family in before.entrants else ()
        if hand_in.known_by == "receipt" or _identity(hand_in) not in map(_identity, earlier):
            contest.save_logs(run, {contest.save_hand_in(run, hand_in).number: _log_of(admission)})
        if offer.is_preferred and run.state().entries[record.name].replaced_by:
            contest.prefer(run, record.name)
        after = run.state().entries
    replaced = [name for name, each in before.entries.items() if each.status == "active" and after[name].replaced_by]
    return replace(admission, record=after[record.name], replaced=replaced)


def _identity(hand_in: HandIn) -> object:
    """A key that a hand-in shares with itself when its download is added again."""
    return hand_in.entry, hand_in.people, hand_in.marked_late, hand_in.upload or hand_in.moment


def _log_of(admission: Admission) -> str:
    lines = [admission.log, *(f"Note: {warning}" for warning in admission.warnings)]
    if not admission.is_new:
        lines.append(f"It is the same as {admission.record.name}, so there is no new version.")
    elif admission.record.spec:
        lines.append(f"Trial passed: it started, and played {listing(admission.moves or ['no move'])}.")
    return "\n".join(filter(None, lines))
