"""Makes a league from a config."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..config.document import Document
from ..config.loader import CheckedConfig, ConfigSource, check_config
from ..config.notation import name_of_folder
from ..config.sections import TOURNAMENT_KEYS
from ..formats.league import LeagueFormat
from ..model.contest import Facts, Person
from ..model.engine_record import EngineRecord
from ..model.events import Building, Listener, Warned
from ..model.file_names import DATABASE, REPORT
from ..model.records import Opening
from ..model.tournament import Tournament
from ..process.group import one_guardian
from ..store import RunReader, RunWriter
from ..support.errors import BadInput
from .admission import Admitter
from .entry_folders import EntryFolders
from .yardsticks import default_yardsticks

RANDOM_OPENINGS = 4000

RosterReader = Callable[[Path, Facts], list[Person]]
"""Gives the roster after a class list has been read into these facts."""


def found_league(
    folder: Path,
    config: Path | None,
    overrides: Sequence[str],
    listener: Listener,
    roster_of: RosterReader = lambda *_: [],
) -> None:
    """Make a league. It appears whole, with all of its first entries and any roster, or not at all."""
    require_room(folder)
    settings, openings, are_chosen = _read_config(folder, config, overrides)
    if settings.deadline and not settings.roster:
        raise BadInput("deadline: only a contest has one; give it a roster too")
    blanks = [EngineRecord(spec.name, None, family=spec.name, version=1) for spec in settings.engines]
    entries, people = [], roster_of(Path(settings.roster), Facts(entries=blanks)) if settings.roster else []
    folders = EntryFolders(folder, lambda: records_in(folder))
    with one_guardian():
        admitter = Admitter(folders, settings, openings[0], listener)
        with folders.held(listener):
            for spec, blank in zip(settings.engines, blanks, strict=True):
                if spec.build:
                    listener(Building(spec.name))
                admission = admitter.admit(spec, blank)
                for warning in admission.warnings:
                    listener(Warned(f"{spec.name}: {warning}"))
                # Not every bundled engine plays a plug-in's game, and nobody asked for this one.
                if admission.record.spec or are_chosen or not spec.is_bundled:
                    entries.append(admission.record)
            with RunWriter.create(folder, settings, openings, facts=Facts(entries=entries, people=people)) as run:
                run.set_finished(True)


def require_room(folder: Path) -> None:
    if (folder / DATABASE).exists():
        raise BadInput(f"{folder} already holds a league or a run; choose another folder")
    if os.path.lexists(folder) and not folder.is_dir():
        raise BadInput(f"{folder} is a file; a league needs a folder, which comes before any CONFIG")
    if (folder / REPORT).exists():
        raise BadInput(f"the league would overwrite {folder / REPORT}; choose another folder")


def check_league_config(config: ConfigSource, overrides: Sequence[str]) -> CheckedConfig:
    checked = check_config(config, overrides, fewest_engines=0, trusted=True)
    if checked.tournament.format != LeagueFormat.name:
        raise BadInput("a league chooses its own games; for another format, end it with arena league final")
    return checked


def openings_of(checked: CheckedConfig) -> list[Opening]:
    """A league's openings: its whole book, in the order of its seed."""
    return checked.openings(len(checked.book) if checked.book else RANDOM_OPENINGS)


def _read_config(folder: Path, config: Path | None, overrides: Sequence[str]) -> tuple[Tournament, list[Opening], bool]:
    """The settings, the openings, and whether the user chose the engines.

    Any run's config will do, so the keys of its own format are passed over. With no config, or a contest's that has no
    `engines`, the league gets the usual yardsticks.
    """
    document, are_chosen = Document(config or {}), True
    if isinstance(document.data, dict | None):
        others = {name for name, key in TOURNAMENT_KEYS.items() if not key.applies_to(LeagueFormat.name)}
        kept = {key: value for key, value in (document.data or {}).items() if key not in others}
        if not config or ("roster" in kept and "engines" not in kept):
            yardsticks = Document({"engines": default_yardsticks(_game_of(kept, overrides))})
            kept, are_chosen = kept | yardsticks.data, False
        document.data = {"name": name_of_folder(folder), **kept, "format": LeagueFormat.name}
    checked = check_league_config(document, overrides)
    return checked.tournament, openings_of(checked), are_chosen


def _game_of(config: Mapping[str, object], overrides: Sequence[str]) -> str:
    choices = [override for override in overrides if override.partition("=")[0].strip() == "game"]
    document = Document({"format": LeagueFormat.name, "openings": "none", "game": config.get("game", Tournament.game)})
    with suppress(BadInput):  # The whole config's check names the line.
        return check_league_config(document, choices).tournament.game
    return Tournament.game


def records_in(folder: Path) -> list[EngineRecord]:
    with suppress(BadInput), RunReader.open(folder) as run:
        return run.engine_records()
    return []
