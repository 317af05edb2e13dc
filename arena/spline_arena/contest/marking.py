"""Plays the marks' games: each counting version meets each yardstick until it is clear whether it reaches the share.

The games are a run of their own, in the league's `marking/`. So they leave the league's table as it is, and can be
played while the league is.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..formats.base import Format, new_match
from ..league.adding import follow_upgrades
from ..league.league import League
from ..league.live_field import EntryField, set_aside_the_changed
from ..league.names import entries_called
from ..league.playing import prepared_executor, warn_of_waiting_hand_ins
from ..league.trial import check_frozen
from ..model.contest import Term
from ..model.engine_record import EngineRecord
from ..model.events import Advanced, Listener, Warned
from ..model.failure import Failure
from ..model.file_names import DATABASE, MARKING
from ..model.records import GameRecord, Match
from ..model.tournament import BUILTIN_ENGINES
from ..ratings.marking import DEFAULT_GAMES
from ..running.runner import Runner
from ..store import RunReader, RunWriter, contest
from ..support.errors import ArenaError, BadInput
from ..support.paths import relative_path
from ..support.text import shell_command
from .marks import Pairing, find_mark, matches_by_pairing

Against = tuple[str, float, float | None]
"""A yardstick, the share that passes, and the points for that."""


def mark_entries(league: League, against: Sequence[Against], games: int | None) -> list[Term]:
    """Make these the terms of the marks, and play the games that are lacking."""
    follow_upgrades(league)
    warn_of_waiting_hand_ins(league.run, league.listener)
    set_aside_the_changed(league)
    state = league.run.state()
    yardsticks = {name: _yardstick(name, list(state.entries.values()), league.folder) for name, _, _ in against}
    terms = [
        Term(yardsticks[name].name, name, share, games or DEFAULT_GAMES, points) for name, share, points in against
    ]
    if len({(term.yardstick, term.share) for term in terms}) < len(terms):
        raise BadInput("--against names one yardstick twice at the same share")
    names = {term.yardstick for term in terms}
    entries = {record.name: record for record in state.counting if record.name not in names}
    if not entries:
        raise BadInput(f"{league.folder} has no entrant with an active entry")
    with league.turn(), _marking_run(league.run, [*entries.values(), *yardsticks.values()]) as run:
        if (earlier := league.run.records(Term)) and set(earlier) - set(terms):
            restoring = command_for(earlier, league.folder)
            league.listener(Warned(f"these marks replace the last ones, whose games are kept. To go back: {restoring}"))
        contest.set_terms(league.run, terms)
        field = _Unmarked(run, {(entry, yardstick) for entry in entries for yardstick in names}, league.listener)
        marker = _Marker(run, field.pairings, terms)
        if not marker.decided:
            with prepared_executor(run, None, league.listener) as executor:
                try:
                    Runner(run, marker, executor, league.listener, field=field).play_to_the_end()
                except ArenaError as error:
                    raise ArenaError(f"{error}\nThe marks' games are kept, and the same command goes on.") from None
    return terms


def command_for(terms: Sequence[Term], folder: Path) -> str:
    words = []
    for term in terms:
        points = "" if term.points is None else f":{term.points:.10g}"
        words += ["--against", f"{term.label}={100 * term.share:.10g}%{points}"]
    words += ["--games", str(terms[0].most_games)] if terms[0].most_games != DEFAULT_GAMES else []
    return shell_command("arena", "league", "mark", folder, *words)


def _yardstick(name: str, records: Sequence[EngineRecord], folder: Path) -> EngineRecord:
    if name in BUILTIN_ENGINES and not any(name in (record.name, record.family) for record in records):
        raise BadInput(
            f"{name} is not in this league; to add it: {shell_command('arena', 'league', 'add', folder, name)}"
        )
    versions = [record for record in entries_called(name, records) if record.spec]
    if not versions:
        raise BadInput(f"{name} was turned away, so it cannot be a yardstick")
    yardstick = next((record for record in versions if record.counts), versions[-1])
    if failure := check_frozen(yardstick):
        raise BadInput(f"{yardstick.name} cannot be a yardstick, as {failure}")
    return yardstick


def _marking_run(league: RunReader, wanted: Sequence[EngineRecord]) -> RunWriter:
    folder = league.folder / MARKING
    if (folder / DATABASE).exists():
        run = RunWriter.reopen(folder)
    else:
        settings = replace(league.settings, name=f"{league.settings.name[:90]} marking", newest_only=False)
        run = RunWriter.create(folder, settings, league.openings())
    known = set(run.tournament.names)
    for record in wanted:
        if record.spec and record.name not in known:
            spec = replace(record.spec, base=relative_path(record.spec.base, folder))
            run.add_engine(replace(record, spec=spec, failure=None))
    return run


class _Unmarked(EntryField):
    """The pairings that have no mark yet. A match of any other is called off."""

    def __init__(self, run: RunReader, pairings: set[Pairing], listener: Listener) -> None:
        self.pairings = pairings
        self._entries = run.state().entries
        self._listener = listener

    def still_plays(self, match: Match) -> bool:
        return (match.first, match.second) in self.pairings

    def set_aside(self, engine: str, failure: Failure) -> None:
        self._listener(Warned(f"{engine} no longer starts, so its marks are left open: {failure}"))
        self.pairings -= {pairing for pairing in self.pairings if engine in pairing}


class _Marker(Format):
    """Plans the most games for each open pairing, less those it has, and closes it once its marks are found."""

    def __init__(self, run: RunWriter, pairings: set[Pairing], terms: Sequence[Term]) -> None:
        super().__init__(run)
        self._terms = terms
        self._most_games = max(term.most_games for term in terms)
        self._open, self._total = pairings, len(pairings)
        self._matches = matches_by_pairing(run)
        self._close(set(pairings))
        # A void game spoils its pair, and a pair begins at an odd id.
        spoilt = {(game.id - 1) | 1 for game in run.voided_games()}
        further = []
        for pairing in sorted(self._open):
            planned = sum(match.games for match in self._matches[pairing])
            lost = 2 * sum(first_id in match.ids for match in self._matches[pairing] for first_id in spoilt)
            if (lacking := self._most_games - planned + lost) > 0:
                # Every pairing takes the league's openings from the first on, so all entrants meet the same ones.
                further.append(new_match(1, *pairing, lacking, first_opening=planned // 2))
        run.add_matches(self._numbered(further))
        self._matches = matches_by_pairing(run)

    def next_matches(self) -> Sequence[Match]:
        return []

    def planned_games(self) -> int:
        return self._total * self._most_games

    def progress(self, stored: int) -> Advanced:
        return Advanced(f"marks, from {stored:,} games", self._total - len(self._open), self._total)

    @property
    def decided(self) -> bool:
        return not self._open

    def observe(self, games: Sequence[GameRecord]) -> None:
        self._close({pairing for game in games for pairing in ((game.white, game.black), (game.black, game.white))})

    def _close(self, pairings: set[Pairing]) -> None:
        for pairing in pairings & self._open:
            terms = (term for term in self._terms if term.yardstick == pairing[1])
            if all(find_mark(self.run, self._matches[pairing], term) for term in terms):
                self._open.discard(pairing)
