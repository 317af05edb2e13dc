"""Makes a league, which is a contest if it has a roster. It appears whole, with its first entries, or not at all."""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import yaml

from ..config.document import Document
from ..config.loader import CheckedConfig, ConfigSource, check_config
from ..config.notation import name_of_folder
from ..config.overrides import read_override
from ..config.resolved import resolved_config
from ..config.sections import TOURNAMENT_KEYS
from ..formats.league import LeagueFormat
from ..league.admission import Admitter
from ..league.entry_folders import EntryFolders
from ..league.league import make_private, read_league
from ..league.trial import local_failure, require_a_working_sandbox, try_out
from ..model.contest import Facts
from ..model.engine_record import EngineRecord
from ..model.events import Advanced, Building, Listener, Warned
from ..model.failure import Failure
from ..model.file_names import DATABASE, HAND_INS, REPORT
from ..model.records import Opening
from ..model.tournament import Tournament
from ..programs.sharing import share
from ..store import RunWriter, contest
from ..store.links import write_secrets
from ..support.errors import BadInput
from ..support.paths import relative_path
from .flags import limit_flag
from .roster import updated_roster

RANDOM_OPENINGS = 4000

# The searchers among each game's yardsticks, named for their nodes, so that no machine changes their strength. They are
# close enough that any entry has one that it can both beat and lose to.
_USUAL_SEARCHERS = "mcts-1k", "alphabeta-10k"
_SEARCHERS = {
    "spline-plus": ("mcts-50", "mcts-1k", "alphabeta-100", "alphabeta-1k", "alphabeta-10k"),
    "pylos": ("mcts-30", "mcts-200", "mcts-1k", "alphabeta-1k", "alphabeta-10k"),
    "spire": ("mcts-100", "mcts-1k", "alphabeta-300", "alphabeta-10k"),
    "spargo": ("mcts-50", "mcts-1k", "alphabeta-200", "alphabeta-1k", "alphabeta-10k"),
}


def found_league(folder: Path, config: Path | None, overrides: Sequence[str], listener: Listener) -> Tournament:
    """Make a league from a config, and return its settings."""
    _require_room(folder)
    settings, openings, are_chosen = _read_config(folder, config, overrides)
    blanks = [EngineRecord(spec.name, None, family=spec.name, version=1) for spec in settings.engines]
    people = updated_roster(Path(settings.roster), Facts(entries=blanks), listener).people if settings.roster else []
    admitter, entries = Admitter(folder, settings, openings[0], listener), []
    with _new_folder(folder, settings, listener, is_private=bool(people)).held(listener):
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
    return settings


def found_successor(folder: Path, old: Path, overrides: Sequence[str], listener: Listener) -> Tournament:
    """Make a league with the entries, the roster and the settings of an `old` one, and return its settings."""
    _require_room(folder)
    with read_league(old) as run:
        before, book, facts, entries, old = run.settings, run.openings(), run.facts(), run.state().entries, run.folder
        logs, secrets = contest.logs_of(run, facts.hand_ins), run.secrets()
    keys = {read_override(override).key.partition(".")[0] for override in overrides}
    settings, openings = _new_terms(folder, before, book, overrides, keys)
    if facts.people and not settings.roster:
        raise BadInput(f"--set roster: the entries of {old} belong to its people, so the new league keeps a roster")
    if "roster" in keys and settings.roster:
        if not facts.people and any(record.arrived and not record.is_bundled for record in facts.entries):
            raise BadInput(f"the entries of {old} belong to nobody on a roster; make a new league, and add them again")
        facts = facts._replace(people=updated_roster(Path(settings.roster), facts, listener).people)
    with _new_folder(folder, settings, listener, is_private=bool(facts.people)).held(listener) as folders:
        carried = []
        for done, stored in enumerate(facts.entries):
            listener(Advanced("entries", done, len(facts.entries)))
            record = replace(entries[stored.name], family=stored.family)
            carried.append(_carried_over(record, before, settings, openings[0], folders, listener))
        if (old / HAND_INS).is_dir():
            shutil.copytree(old / HAND_INS, folder / HAND_INS, symlinks=True, dirs_exist_ok=True)
        if secrets:
            write_secrets(folder, secrets)
        with RunWriter.create(folder, settings, openings, facts=facts._replace(entries=carried)) as new:
            contest.save_logs(new, logs)
            new.set_finished(True)
    return settings


def _require_room(folder: Path) -> None:
    if (folder / DATABASE).exists():
        raise BadInput(f"{folder} already holds a league or a run; choose another folder")
    if os.path.lexists(folder) and not folder.is_dir():
        raise BadInput(f"{folder} is a file; a league needs a folder, which comes before any CONFIG")
    if (folder / REPORT).exists():
        raise BadInput(f"the league would overwrite {folder / REPORT}; choose another folder")


def _new_folder(folder: Path, settings: Tournament, listener: Listener, is_private: bool) -> EntryFolders:
    """The place for a new league's entries, once its terms are checked."""
    if settings.deadline and not settings.roster:
        raise BadInput("deadline: only a contest has one; give it a roster too")
    require_a_working_sandbox(settings)
    if settings.roster and (flag := limit_flag(settings.limit)):
        advice = "only time can be enforced, so give a movetime or a clock alone"
        listener(Warned(f"nothing holds an entry to {settings.limit}, and every mark is flagged '{flag}'; {advice}"))
    if settings.roster and not settings.sandbox:
        listener(Warned("with no sandbox, entries run with your rights, and can use the bundled engines"))
    if is_private:
        make_private(folder)
    return EntryFolders(folder)


def _checked(config: ConfigSource, overrides: Sequence[str]) -> CheckedConfig:
    checked = check_config(config, overrides, fewest_engines=0, trusted=True)
    if checked.tournament.format != LeagueFormat.name:
        raise BadInput("a league chooses its own games; for another format, end it with arena league final")
    return checked


def _openings_of(checked: CheckedConfig) -> list[Opening]:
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
            yardsticks = Document({"engines": _yardsticks(_game_of(kept, overrides))})
            kept, are_chosen = kept | yardsticks.data, False
        document.data = {"name": name_of_folder(folder), **kept, "format": LeagueFormat.name}
    checked = _checked(document, overrides)
    return checked.tournament, _openings_of(checked), are_chosen


def _game_of(config: Mapping[str, object], overrides: Sequence[str]) -> str:
    choices = [override for override in overrides if override.partition("=")[0].strip() == "game"]
    document = Document({"format": LeagueFormat.name, "openings": "none", "game": config.get("game", Tournament.game)})
    with suppress(BadInput):  # The whole config's check names the line.
        return _checked(document, choices).tournament.game
    return Tournament.game


def _yardsticks(game: str) -> list[object]:
    """A game's usual yardsticks, as a config lists engines."""
    engines: list[object] = [{"builtin": "random"}, {"builtin": "greedy"}]
    for name in _SEARCHERS.get(game, _USUAL_SEARCHERS):
        builtin, nodes = name.replace("k", "000").split("-")
        engines.append({"name": name, "builtin": builtin, "limit": {"nodes": int(nodes)}})
    return engines


def _new_terms(
    folder: Path, before: Tournament, book: list[Opening], overrides: Sequence[str], keys: set[str]
) -> tuple[Tournament, list[Opening]]:
    """The old settings with the overrides. The openings stay too, unless they or the board are set."""
    if "engines" in keys:
        raise BadInput("--set engines: the entries come from the old league; add others with arena league add")
    config = yaml.safe_load(resolved_config(replace(before, name=name_of_folder(folder)), "none"))
    keeps_its_book = not keys & {"openings", "game", "size"}
    if not keeps_its_book:
        del config["openings"]
    checked = _checked(config, overrides)
    if keeps_its_book:
        return replace(checked.tournament, openings=before.openings), book
    return checked.tournament, _openings_of(checked)


def _carried_over(
    record: EngineRecord, old: Tournament, new: Tournament, opening: Opening, folders: EntryFolders, listener: Listener
) -> EngineRecord:
    """A copy of the entry as it was built, on the new terms. An active one that cannot play on them is set aside."""
    first_limit = record.program.first_limit or (record.spec or old).limit
    record = replace(record, program=replace(record.program, first_limit=first_limit))
    if not (spec := record.spec):
        return record
    with folders.scratch() as scratch:
        place = folders.put(shutil.copytree(spec.base, scratch / "copy", symlinks=True), record.name)
    # A yardstick keeps the limits that are its own.
    memory_bytes = new.memory_bytes if spec.memory_bytes == old.memory_bytes else spec.memory_bytes
    limit = new.limit if spec.limit == old.limit else spec.limit
    spec = replace(
        new.on_its_terms(replace(spec, sandbox=None)), base=str(place), limit=limit, memory_bytes=memory_bytes
    )
    if record.status == "active":
        trial = try_out(replace(spec, build=()), record.program, new, opening, listener)
        if isinstance(trial, Failure):
            record = replace(record, failure=local_failure(trial, place))
            listener(Warned(f"{record.name} does not play on the new terms, and is set aside: {record.reason}"))
        elif record.is_bundled:
            record = replace(record, program=trial.program)
    share(spec)
    return replace(record, spec=replace(spec, base=relative_path(place, folders.league)))
