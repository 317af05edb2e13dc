"""Marks: each entrant's counting version plays each yardstick, until it is clear whether it scores the required share.

The games are a run of their own, in the league's `marking/`. So they leave the league's table as it is, and can be
played while the league is.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..formats.base import Format, new_match
from ..league.membership import require_a_league, retire_the_outdated, warn_of_waiting_hand_ins
from ..league.names import entries_called
from ..league.trial import stand_in
from ..league.turns import CoresTurn
from ..model.contest import Mark
from ..model.engine_record import EngineRecord
from ..model.events import Advanced, Listener, Warned
from ..model.file_names import DATABASE, MARKING
from ..model.records import GameRecord, Match
from ..model.tournament import BUILTIN_ENGINES, EngineSpec
from ..process.group import one_guardian
from ..ratings import marking
from ..running.executors.field import Field
from ..running.runner import Runner
from ..running.setup import new_executor
from ..store import RunEditor, RunReader, RunWriter, contest
from ..store.results import PlayedPair, played_pairs
from ..support.errors import BadInput
from ..support.text import shell_command

Pairing = tuple[str, str]
"""An entry and a yardstick."""


def mark_entries(
    folder: Path, against: Sequence[tuple[str, float]], games: int | None, listener: Listener
) -> dict[str, str]:
    """Store a mark for each entrant against each yardstick, as soon as it is found.

    Return each yardstick's entry, with the name that it was given by.
    """
    require_a_league(folder)
    with one_guardian(), RunEditor.reopen(folder) as league:
        retire_the_outdated(league, listener)
        warn_of_waiting_hand_ins(league, listener)
        records = league.engine_records()
        shares = {_yardstick(name, records, folder).name: share for name, share in against}
        if len(shares) < len(against):
            raise BadInput("--against names one yardstick twice")
        entries = [record for record in _counting_versions(league) if record.name not in shares]
        if not entries:
            raise BadInput(f"{folder} has no entrant with an active entry")
        with _marking_run(league, [*entries, *(record for record in records if record.name in shares)]) as run:
            field = _Unmarked(run, {(entry.name, yardstick) for entry in entries for yardstick in shares}, listener)
            marker = _Marker(run, league, field.pairings, shares, games)
            if not marker.decided:
                bare = replace(run.tournament, engines=(stand_in(run.tournament),))
                with CoresTurn(folder, listener), new_executor(bare, False, None, listener) as executor:
                    executor.prepare()
                    Runner(run, marker, executor, listener, field=field).play_to_the_end()
    return dict(zip(shares, (name for name, _ in against), strict=True))


def _counting_versions(league: RunReader) -> list[EngineRecord]:
    """Each entrant's newest active version. Without a roster, each name that is not a bundled engine is an entrant."""
    aliases = {person.alias for person in contest.roster(league)}
    active = (record for record in league.engine_records() if record.status == "active" and not record.is_bundled)
    return list({record.family: record for record in active if record.family in aliases or not aliases}.values())


def _yardstick(name: str, records: Sequence[EngineRecord], folder: Path) -> EngineRecord:
    if name in BUILTIN_ENGINES and not any(name in (record.name, record.family) for record in records):
        raise BadInput(
            f"{name} is not in this league; to add it: {shell_command('arena', 'league', 'add', folder, name)}"
        )
    versions = [record for record in entries_called(name, records) if record.spec]
    if not versions:
        raise BadInput(f"{name} was turned away, so it cannot be a yardstick")
    return ([record for record in versions if record.status == "active"] or versions)[-1]


def _marking_run(league: RunReader, wanted: Sequence[EngineRecord]) -> RunWriter:
    folder = league.folder / MARKING
    if (folder / DATABASE).exists():
        run = RunWriter.reopen(folder)
    else:
        settings = replace(league.tournament, engines=(), name=f"{league.tournament.name[:90]} marking")
        run = RunWriter.create(folder, settings, league.openings())
    known = set(run.tournament.names)
    for record in wanted:
        if record.spec and record.name not in known:
            spec = replace(record.spec, base=os.path.relpath(record.spec.base, folder))
            run.add_engine(replace(record, spec=spec, status="active", reason=None))
    return run


class _Unmarked(Field):
    """The pairings that have no mark yet. A match of any other is called off."""

    changes = True

    def __init__(self, run: RunReader, pairings: set[Pairing], listener: Listener) -> None:
        self.pairings = pairings
        self._specs = {spec.name: spec for spec in run.tournament.engines}
        self._listener = listener

    def still_plays(self, match: Match) -> bool:
        return (match.first, match.second) in self.pairings

    def specs_for(self, match: Match) -> tuple[EngineSpec, ...]:
        return self._specs[match.first], self._specs[match.second]

    def set_aside(self, engine: str, problem: str) -> None:
        self._listener(Warned(f"{engine} no longer starts, so its marks are left open: {problem}"))
        self.pairings -= {pairing for pairing in self.pairings if engine in pairing}


class _Marker(Format):
    """Plans a match of the most games for each open pairing, and stores its mark once that is found."""

    def __init__(
        self, run: RunWriter, league: RunEditor, pairings: set[Pairing], shares: Mapping[str, float], games: int | None
    ) -> None:
        super().__init__(run)
        self._league = league
        self._shares = shares
        self._most_games = games or marking.DEFAULT_GAMES
        self._open = pairings
        self._total = len(self._open)
        self._matches: dict[Pairing, list[Match]] = defaultdict(list)
        for match in run.matches():
            self._matches[match.first, match.second].append(match)
        with league.transaction():
            contest.forget_marks(league, self._open)  # They may be of another share, or of games since voided.
            for pairing in sorted(self._open):
                self._judge(pairing)
        # Every pairing takes the league's openings from the first on, so all entrants meet the same ones.
        planned = {pairing: sum(match.games for match in self._matches[pairing]) for pairing in sorted(self._open)}
        more = self._numbered(
            new_match(1, *pairing, self._most_games - games, first_opening=games // 2)
            for pairing, games in planned.items()
            if games < self._most_games
        )
        run.add_matches(more)
        for match in more:
            self._matches[match.first, match.second].append(match)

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
        for pairing in {pairing for game in games for pairing in _both_ways(game)} & self._open:
            self._judge(pairing)

    def _judge(self, pairing: Pairing) -> None:
        entry, yardstick = pairing
        matches, share = self._matches[pairing], self._shares[yardstick]
        found = marking.mark(self._pairs(matches), share, self._most_games)
        # Voided games can leave a pairing short of the most games, with none left to play.
        is_played_out = sum(match.games for match in matches) >= self._most_games and not any(
            next(self.run.missing_ids(match), None) for match in matches
        )
        if found.finished or is_played_out:
            self._open.discard(pairing)
            if found.score is not None:
                figures = found.games, found.score, found.low, found.high, found.result
                contest.set_marks(self._league, [Mark(entry, yardstick, share, *figures)])

    def _pairs(self, matches: Sequence[Match]) -> Iterator[PlayedPair]:
        """Up to the first game that is still to be played, as games that end early are no fair sample."""
        for match in matches:
            gap = next(self.run.missing_ids(match), None)
            yield from list(played_pairs(self.run, match.first_id - 1, gap - 1 if gap else match.ids[-1]))
            if gap:
                return


def _both_ways(game: GameRecord) -> tuple[Pairing, Pairing]:
    return (game.white, game.black), (game.black, game.white)
