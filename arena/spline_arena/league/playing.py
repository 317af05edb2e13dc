"""Plays a league's games, with the runner and the executors of any run."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import sleep

from ..formats.league import LeagueFormat
from ..model.events import Listener, Warned
from ..programs.sharing import shared_afterwards
from ..ratings.results import Placement
from ..running.events import PlayBegan
from ..running.executors.base import Executor
from ..running.runner import Runner
from ..running.setup import new_executor, prepare
from ..store import RunReader, RunWriter
from ..support.errors import ArenaError, BadInput
from ..support.text import listing, shell_command
from .adding import follow_upgrades
from .events import NewcomersRated
from .league import League, Turn, open_league
from .live_field import LiveField
from .trial import stand_in

SECONDS_BETWEEN_LOOKS = 0.25


def play_league(
    folder: Path, games: int | None, seconds: float | None, cluster: str | None, listener: Listener
) -> Path:
    """Play so many games, or for so long, or else until the newcomers are placed. Returns the league's folder.

    Only a play with `seconds` waits while there are too few entries for a game.
    """
    again = shell_command("arena", "league", "play", folder, *(["--cluster", cluster] if cluster else []))
    with open_league(folder, listener) as league:
        follow_upgrades(league)
        with league.turn() as turn, league.playing() as run, prepared_executor(run, cluster, listener) as executor:
            listener(PlayBegan(run.folder, run.count(), False, again))
            field, schedule = LiveField(run, games, listener, turn.is_over), LeagueFormat(run, games, seconds)
            runner = Runner(run, schedule, executor, listener, field=field)
            try:
                while field.has_a_pair() or (seconds and _wait_for_a_pair(field, schedule, turn, listener)):
                    run.set_finished(False)
                    runner.play_to_the_end()
                    if schedule.decided or (not field.resume() and field.has_a_pair()):
                        break
                    turn.pass_on()
            except ArenaError as error:
                raise ArenaError(f"{error}\nThe league has stopped and its games are kept. To go on: {again}") from None
            if (placements := _newcomers(run, schedule)) or (field.has_a_pair() and not (games or seconds)):
                listener(NewcomersRated(placements))
    return league.folder


def place_newcomers(league: League, should_pause: Callable[[], bool]) -> bool:
    """Play until the newcomers are placed or `should_pause` says so, and return whether they are. Raises RunInUse."""
    listener = league.listener
    with league.playing() as run:
        field, schedule = LiveField(run, None, listener, should_pause), LeagueFormat(run)
        if field.has_a_pair():
            with prepared_executor(run, None, listener) as executor:
                run.set_finished(False)
                Runner(run, schedule, executor, listener, field=field).play_to_the_end()
            listener(NewcomersRated(_newcomers(run, schedule)))
        return not field.resume()


@contextmanager
def prepared_executor(run: RunWriter, cluster: str | None, listener: Listener) -> Iterator[Executor]:
    """An executor that is ready for a league's games. It builds no entry, as each is sent with its games."""
    specs = [spec for spec in run.tournament.engines if not spec.sandbox]
    with shared_afterwards(specs), new_executor(stand_in(run.settings), run.logged, cluster, listener) as executor:
        prepare(executor, listener)
        yield executor


def require_rated(run: RunReader, names: Collection[str], listener: Listener, or_stop: bool) -> None:
    """Warn of entries that would be ranked before they are placed. With `or_stop`, refuse any with no games."""
    from ..ratings.matchmaking import placements

    warn_of_waiting_hand_ins(run, listener)
    rated = {each.standing.name: each for each in placements(run, set(names))} if run.count() else {}
    advice = f"first run: {shell_command('arena', 'league', 'play', run.folder)}"
    if or_stop and rated and (unplayed := [name for name in names if name not in rated]):
        raise BadInput(f"{listing(unplayed)} would have no rank, for lack of games; {advice}")
    if unplaced := [name for name in names if name not in rated or not rated[name].placed]:
        listener(Warned(f"the ranks are unsure, as there are too few games of {listing(unplaced)}; for more, {advice}"))


def warn_of_waiting_hand_ins(run: RunReader, listener: Listener) -> None:
    """Warns of uploads that came in time and are not built yet."""
    if aliases := [alias for alias, entrant in run.state().entrants.items() if entrant.to_build]:
        have = "has a hand-in that is" if len(aliases) == 1 else "have hand-ins that are"
        command = shell_command("arena", "league", "host", run.folder)
        listener(Warned(f"{listing(aliases)} {have} not built yet, and so left out; first let this finish: {command}"))


def _wait_for_a_pair(field: LiveField, schedule: LeagueFormat, turn: Turn, listener: Listener) -> bool:
    """Waits until two entries are active or the time is up, and says whether they are."""
    listener(Warned("a game needs two active entries; waiting for them"))
    while not (schedule.decided or field.has_a_pair()):
        turn.pass_on()
        sleep(SECONDS_BETWEEN_LOOKS)
    return not schedule.decided


def _newcomers(run: RunReader, schedule: LeagueFormat) -> list[Placement]:
    """Where the play's newcomers stand, less the bundled engines that the league began with."""
    yardsticks = {each.name for each in run.engine_records() if each.is_bundled and not each.arrived}
    return [each for each in schedule.placements() if each.standing.name not in yardsticks]
