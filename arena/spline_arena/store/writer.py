"""The one arena that plays in a run."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, replace
from pathlib import Path
from time import sleep

from ..model.contest import Facts
from ..model.engine_record import EngineRecord
from ..model.file_names import DATABASE, LOGS
from ..model.records import GameRecord, Match, Opening
from ..model.tournament import EngineSpec, Tournament
from ..process.disk import lock
from ..support.errors import ArenaError, BadInput
from ..support.text import local_time, shell_command
from ..support.text_file import replace_text
from .connection import connect, writing
from .editor import RunEditor
from .rows import effort_row, game_row, insert, insert_record, match_row, record_row
from .schema import FORMAT_VERSION, TABLES

_TRIES_AT_THE_LOCK = 10
_INSERT_GAME = insert("games", 12, "INSERT OR IGNORE")
_INSERT_EFFORT = insert("efforts", 4, "INSERT OR IGNORE")


class RunInUse(ArenaError):
    """Another arena is playing in the run."""


class RunWriter(RunEditor):
    """A run that games are added to. Only one arena at a time can open it so."""

    @staticmethod
    def create(
        folder: Path,
        tournament: Tournament,
        openings: Sequence[Opening],
        log: bool = False,
        documents: Mapping[str, str] | None = None,
        facts: Facts | None = None,
    ) -> "RunWriter":
        """Make a run, or leave nothing of it. `documents` are text files to put beside the database, by name.

        The entries of any `facts` take the place of the tournament's engines.
        """
        meta = {"tournament": _settings(tournament), "started": local_time(), "finished": False, "log": log}
        facts = facts or Facts(entries=[EngineRecord(spec.name, spec) for spec in tournament.engines])
        with ExitStack() as cleanup, writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            RunWriter._take_hold(folder, cleanup)
            require_no_run(folder)
            with ExitStack() as unless_made:
                for name in (*(documents or ()), DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", f"{DATABASE}.draft"):
                    if not os.path.lexists(folder / name):
                        unless_made.callback(_remove, folder / name)
                for name, text in (documents or {}).items():
                    replace_text(folder / name, [text])
                _create_database(folder, meta, facts, openings)
                run = RunWriter._connect(folder / DATABASE, cleanup)
                run.set_finished(False)  # A first change starts the log, which needs room too.
                unless_made.pop_all()
            run._cleanup = cleanup.pop_all()
        return run

    def add(self, games: Sequence[GameRecord]) -> None:
        """Store games in one transaction. A game that is already there is left as it is."""
        with self.transaction() as connection:
            for game in games:
                if game.transcript is not None:
                    (self.folder / LOGS).mkdir(exist_ok=True)
                    (self.folder / LOGS / f"game-{game.id:06}.log").write_text(game.transcript, encoding="utf-8")
            connection.executemany(_INSERT_GAME, map(game_row, games))
            measured = (game for game in games if game.cpu_us or any(game.reports))
            connection.executemany(_INSERT_EFFORT, map(effort_row, measured))

    def add_matches(self, matches: Iterable[Match]) -> None:
        with self.transaction() as connection:
            connection.executemany(insert("matches", 7), map(match_row, matches))

    def add_openings(self, openings: Iterable[Opening]) -> None:
        with self.transaction() as connection:
            rows = enumerate(map(" ".join, openings), start=self.count_openings())
            connection.executemany(insert("openings", 2), rows)

    def set_specs(self, specs: Iterable[EngineSpec]) -> None:
        with self.transaction():
            for spec in specs:
                self._update_engine(spec.name, "spec", spec)

    def set_settings(self, tournament: Tournament) -> None:
        """Store the tournament, less its engines, which have a table of their own."""
        with self._changing_facts():
            self._set("tournament", _settings(tournament))

    def set_finished(self, finished: bool) -> None:
        self._set("finished", finished)

    @classmethod
    def _take_hold(cls, folder: Path, cleanup: ExitStack) -> None:
        """Locks the run. The system drops the lock when its holder dies, so it is never stale."""
        held = cleanup.enter_context((folder / ".lock").open("ab"))
        for _ in range(_TRIES_AT_THE_LOCK):
            if lock(held, wait=False):
                return
            sleep(0.02)  # `is_playing` holds it for an instant.
        raise RunInUse(f"another arena is running in {folder}; ratings and report can read it meanwhile")


def is_playing(folder: Path) -> bool:
    """Whether an arena holds the run now."""
    with suppress(OSError), (folder / ".lock").open("rb") as file:
        return not lock(file, wait=False, shared=True)
    return False


def require_no_run(folder: Path) -> None:
    if (folder / DATABASE).exists():
        raise BadInput(f"{folder} already holds a run; to go on with it: arena resume {shell_command(folder)}")


def _settings(tournament: Tournament) -> dict[str, object]:
    return asdict(replace(tournament, engines=()))


def _create_database(folder: Path, meta: Mapping[str, object], facts: Facts, openings: Sequence[Opening]) -> None:
    """The database appears whole or not at all."""
    draft = folder / f"{DATABASE}.draft"
    draft.unlink(missing_ok=True)
    with closing(connect(draft, "rwc")) as connection:
        connection.executescript(f"PRAGMA journal_mode = OFF; PRAGMA user_version = {FORMAT_VERSION}; BEGIN")
        for name, columns in TABLES.items():
            connection.execute(f"CREATE TABLE {name} ({columns})")
        connection.executemany(insert("meta", 2), ((key, json.dumps(value)) for key, value in meta.items()))
        for record in (*facts.hand_ins, *facts.entries, *facts.people, *facts.decisions):
            connection.execute(insert_record(type(record)), record_row(record))
        connection.executemany(insert("openings", 2), enumerate(map(" ".join, openings)))
        connection.commit()
    draft.rename(folder / DATABASE)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
