"""Plays a league's games, with the runner and the executors of any run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from time import sleep

from ..formats.league import League
from ..model.events import Listener, Warned
from ..process.group import one_guardian
from ..running.events import PlayBegan
from ..running.executors.base import Executor
from ..running.runner import Runner
from ..running.setup import new_executor
from ..store import RunWriter
from ..support.errors import ArenaError
from ..support.text import shell_command
from .events import AllPlaced, NewcomersRated, WaitingForEntries
from .live_field import LiveField
from .membership import follow_upgrades, require_a_league
from .trial import stand_in
from .turns import CoresTurn

SECONDS_BETWEEN_LOOKS = 0.25


def play_league(
    folder: Path, games: int | None, seconds: float | None, cluster: str | None, listener: Listener
) -> Path:
    """Play a league's games, and return its folder.

    With neither bound, until the newcomers are placed. Only a play with `seconds` waits for a second entry.
    """
    require_a_league(folder)
    again = shell_command("arena", "league", "play", folder, *(["--cluster", cluster] if cluster else []))
    with one_guardian(), CoresTurn(folder, listener) as turn, RunWriter.reopen(folder) as run:
        follow_upgrades(run, listener)
        field = LiveField(run, games, listener, turn.is_over)
        with _prepared_executor(run, cluster, listener) as executor:
            listener(PlayBegan(run.folder, run.count(), False, again))
            stored, schedule = run.count(), League(run, games, seconds)
            runner = Runner(run, schedule, executor, listener, field=field)
            try:
                while field.has_a_pair() or (seconds and _wait_for_a_pair(field, schedule, turn, listener)):
                    run.set_finished(False)
                    runner.play_to_the_end()
                    if field.resume() and not schedule.decided:
                        turn.pass_on()
                    elif schedule.decided or field.has_a_pair():
                        break
            except ArenaError as error:
                raise ArenaError(f"{error}\nThe league has stopped and its games are kept. To go on: {again}") from None
        if run.count() > stored:
            _tell_placements(run, schedule, listener)
        elif field.has_a_pair() and not (games or seconds):
            listener(AllPlaced())
    return run.folder


def place_newcomers(folder: Path, should_pause: Callable[[], bool], listener: Listener) -> bool:
    """Play until the newcomers are placed or `should_pause` says so, and return whether they are. Raises RunInUse."""
    with RunWriter.reopen(folder) as run:
        follow_upgrades(run, listener)
        field, schedule = LiveField(run, None, listener, should_pause), League(run)
        if field.has_a_pair():
            with _prepared_executor(run, None, listener) as executor:
                run.set_finished(False)
                Runner(run, schedule, executor, listener, field=field).play_to_the_end()
            _tell_placements(run, schedule, listener)
        return not field.resume()


@contextmanager
def _prepared_executor(run: RunWriter, cluster: str | None, listener: Listener) -> Iterator[Executor]:
    """The entries are sent with their games. They were built and tried when they were added."""
    bare = replace(run.tournament, engines=(stand_in(run.tournament),))
    with new_executor(bare, run.logged, cluster, listener) as executor:
        for warning in executor.prepare().warnings:
            listener(Warned(warning))
        yield executor


def _tell_placements(run: RunWriter, schedule: League, listener: Listener) -> None:
    yardsticks = {each.name for each in run.engine_records() if each.is_bundled and not each.arrived}
    listener(NewcomersRated([each for each in schedule.placements() if each.name not in yardsticks]))


def _wait_for_a_pair(field: LiveField, schedule: League, turn: CoresTurn, listener: Listener) -> bool:
    listener(WaitingForEntries())
    while not schedule.decided:
        if field.has_a_pair():
            return True
        turn.pass_on()
        sleep(SECONDS_BETWEEN_LOOKS)
    return False
