"""The unattended work of a hosted contest: building, playing and grading, one at a time."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic, sleep

from ..league.adding import follow_upgrades
from ..league.league import SHORTEST_TURN_SECONDS, League, open_league, require_a_contest
from ..league.playing import place_newcomers
from ..league.queue import TURN_SECONDS, Builder
from ..league.trial import require_a_working_sandbox
from ..model.events import Advanced, Event, Listener, Warned
from ..solving.grading import update_grades
from ..store import selections
from ..store.writer import RunInUse
from ..support.errors import ArenaError, BadInput
from ..support.text import shell_command

SECONDS_BETWEEN_LOOKS = 0.25
LONGEST_PLAY_SECONDS = 30
GAMES_GRADED_IN_A_TURN = 2000
SECONDS_BEFORE_A_RETRY = 15


@contextmanager
def hosted(folder: Path, listener: Listener) -> Iterator[League]:
    """The contest, which no other arena may host meanwhile. Raises BadInput if it is not safe to open to strangers."""
    with open_league(folder, listener) as league:
        require_a_contest(league.run)
        if not league.run.settings.sandbox:
            command = shell_command("arena", "league", "init", "NEW", "--from", folder, "--set", "sandbox=true")
            raise BadInput(f"{folder} has no sandbox, so uploads would run with your rights; to give it one: {command}")
        with league.hosting():
            require_a_working_sandbox(league.run.settings)
            yield league


def keep_working(league: League, is_served: Callable[[], bool]) -> None:
    """Work for as long as `is_served`. What fails, as on a full disk, is told of and tried again."""
    while is_served():
        try:
            follow_upgrades(league)
            with closing(Builder(league)) as builder:
                host = _Host(league, builder)
                while is_served():
                    if not host.take_turns():
                        sleep(SECONDS_BETWEEN_LOOKS)
        except (ArenaError, OSError) as error:
            league.listener(_failure(error))
            sleep(SECONDS_BEFORE_A_RETRY)


def _failure(error: Exception) -> Warned:
    return Warned(f"{error}\nNo hand-in is lost, and this is tried again in {SECONDS_BEFORE_A_RETRY} s.")


class _TurnIsOver(Exception):
    pass


class _Host:
    def __init__(self, league: League, builder: Builder) -> None:
        self._league, self._run, self._listener = league, league.run, league.listener
        self._builder = builder
        self._idle_at_edition: int | None = None
        self._placed_field: object = None
        self._next_play = self._next_grading = 0.0

    def take_turns(self) -> bool:
        """Give a turn to each kind of work that is due, and say whether any was."""
        if (edition := self._run.edition()) == self._idle_at_edition and not self._builder.has_work():
            return False
        began = monotonic()
        if built := self._builder.has_work():
            self._builder.take_a_turn()
        to_place = self._field() != self._placed_field
        played = to_place and monotonic() >= self._next_play and self._play(min(monotonic() - began, TURN_SECONDS))
        ungraded = selections.ungraded_ids(self._run, GAMES_GRADED_IN_A_TURN)
        graded = bool(ungraded) and monotonic() >= self._next_grading and self._grade(ungraded)
        self._idle_at_edition = None if built or to_place or ungraded else edition
        return bool(built or played or graded)

    def _field(self) -> object:
        """A value that changes whenever there may be somebody to place."""
        return self._run.state().active, self._run.count_voided()

    def _play(self, at_least: float) -> bool:
        """Places newcomers for a turn, unless `arena league play` is running, and says whether it did.

        The games make way for a new upload soon, and for slow builds after `at_least` seconds.
        """
        with self._league.turn() as turn:

            def should_pause() -> bool:
                if turn.seconds < SHORTEST_TURN_SECONDS:
                    return False
                has_work = self._builder.has_work if turn.seconds > at_least else self._builder.has_new_uploads
                return turn.seconds > LONGEST_PLAY_SECONDS or turn.is_over() or has_work()

            field = self._field()
            try:
                is_done = place_newcomers(self._league, should_pause)
            except ArenaError as error:
                if not isinstance(error, RunInUse):
                    self._listener(_failure(error))
                self._next_play = monotonic() + SECONDS_BEFORE_A_RETRY
                return False
        if is_done:
            self._placed_field, self._next_grading = field, 0
        return True

    def _grade(self, ids: list[int]) -> bool:
        """Grades these games, newest first. While there is other work, it takes only a short turn now and then."""
        with self._league.turn() as turn:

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
