"""The unattended work of a hosted contest: building, playing and grading, one at a time."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from time import monotonic, sleep

from ..league.admission import require_a_working_sandbox
from ..league.playing import place_newcomers
from ..league.turns import SHORTEST_SECONDS, CoresTurn, begin_taking_turns
from ..model.events import Advanced, Event, Listener, Warned
from ..model.file_names import HAND_INS
from ..process.group import one_guardian
from ..solving.grading import update_grades
from ..store import RunEditor, selections
from ..store.connection import writing
from ..store.tallies import active_names
from ..store.writer import RunInUse
from ..support.errors import ArenaError, BadInput
from ..support.text import shell_command
from .builder import TURN_SECONDS, Builder
from .setup import require_a_contest

SECONDS_BETWEEN_LOOKS = 0.25
LONGEST_PLAY_SECONDS = 30
GAMES_GRADED_IN_A_TURN = 2000
SECONDS_BEFORE_A_RETRY = 15


@contextmanager
def hosted(folder: Path) -> Iterator[RunEditor]:
    """The contest, which no other arena may host meanwhile. Raises BadInput if it is not safe to open to strangers."""
    require_a_contest(folder)
    with one_guardian(), RunEditor.reopen(folder) as run, ExitStack() as held:
        if not run.tournament.sandbox:
            command = shell_command("arena", "league", "init", "NEW", "--from", folder, "--set", "sandbox=true")
            raise BadInput(f"{folder} has no sandbox, so uploads would run with your rights; to give it one: {command}")
        with writing(run.folder):
            (run.folder / HAND_INS).mkdir(mode=0o700, exist_ok=True)
            lock = held.enter_context(open(run.folder / HAND_INS / ".host", "a"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ArenaError(f"another arena is hosting {folder}") from None
            begin_taking_turns(run.folder)
        require_a_working_sandbox(run.tournament)
        yield run


def keep_working(run: RunEditor, most_disk: int, is_served: Callable[[], bool], listener: Listener) -> None:
    """Work for as long as `is_served`. What fails, as on a full disk, is told of and tried again."""
    while is_served():
        try:
            with closing(Builder(run, most_disk, listener)) as builder:
                host = _Host(run, builder, listener)
                while is_served():
                    if not host.take_turns():
                        sleep(SECONDS_BETWEEN_LOOKS)
        except (ArenaError, OSError) as error:
            listener(_failure(error))
            sleep(SECONDS_BEFORE_A_RETRY)


def _failure(error: Exception) -> Warned:
    return Warned(f"{error}\nHand-ins are still taken, and this is tried again in {SECONDS_BEFORE_A_RETRY} s.")


class _TurnIsOver(Exception):
    pass


class _Host:
    def __init__(self, run: RunEditor, builder: Builder, listener: Listener) -> None:
        self._run = run
        self._builder = builder
        self._listener = listener
        self._idle_at_edition: int | None = None
        self._placed_field: object = None
        self._next_play = self._next_grading = 0.0

    def take_turns(self) -> bool:
        """Give a turn to each kind of work that is due, and say whether any was."""
        if (edition := self._run.edition()) == self._idle_at_edition:
            return False
        built = self._builder.take_a_turn() if self._builder.has_work() else 0
        to_place = self._field() != self._placed_field
        played = to_place and monotonic() >= self._next_play and self._play(at_least=min(built, TURN_SECONDS))
        ungraded = selections.ungraded_ids(self._run, GAMES_GRADED_IN_A_TURN)
        graded = bool(ungraded) and monotonic() >= self._next_grading and self._grade(ungraded)
        self._idle_at_edition = None if built or to_place or ungraded else edition
        return bool(built or played or graded)

    def _field(self) -> object:
        """It changes whenever there may be somebody to place."""
        return active_names(self._run), self._run.count_voided()

    def _play(self, at_least: float) -> bool:
        """The games get as long as the builds had. They are left to any `arena league play` that is running."""
        with CoresTurn(self._run.folder, self._listener) as turn:

            def should_pause() -> bool:
                is_due = turn.seconds > max(at_least, SHORTEST_SECONDS)
                return turn.seconds > LONGEST_PLAY_SECONDS or turn.is_over() or (is_due and self._builder.has_work())

            field = self._field()
            try:
                is_done = place_newcomers(self._run.folder, should_pause, self._listener)
            except ArenaError as error:
                if not isinstance(error, RunInUse):
                    self._listener(_failure(error))
                self._next_play = monotonic() + SECONDS_BEFORE_A_RETRY
                return False
        if is_done:
            self._placed_field, self._next_grading = field, 0
        return True

    def _grade(self, ids: list[int]) -> bool:
        """Newest first. While there is other work, grading gets only a short turn now and then."""
        with CoresTurn(self._run.folder, self._listener) as turn:

            def has_other_work() -> bool:
                return self._builder.has_work() or self._field() != self._placed_field

            def hear(event: Event) -> None:
                if not isinstance(event, Advanced):
                    self._listener(event)
                elif turn.is_over() or (turn.seconds > 1 and has_other_work()):
                    raise _TurnIsOver

            self._next_grading = monotonic() + SECONDS_BEFORE_A_RETRY
            self._run.forget_tournament()
            try:
                update_grades(self._run, listener=hear, games=filter(None, map(self._run.game, ids)))
                if len(ids) == GAMES_GRADED_IN_A_TURN:
                    self._next_grading = 0
            except _TurnIsOver:
                pass
            except ArenaError as error:
                self._listener(_failure(error))
        return True
