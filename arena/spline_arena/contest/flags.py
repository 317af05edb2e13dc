"""What the organiser should look at before relying on an entrant's marks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spline_rules import Game

from ..model.contest import HandIn
from ..model.engine_record import EngineRecord
from ..model.league_state import Entrant
from ..model.tournament import Limit
from ..programs.files import SCRIPT_SUFFIXES, SOURCE_SUFFIXES, files_within
from ..ratings.search_stats import HABITUAL_SHARE, measure_games
from ..starters.languages import LANGUAGES
from ..starters.project import starter_files
from ..store import RunReader, selections
from ..support.text import listing

GAMES_LOOKED_AT_FOR_OVERRUNS = 60
LARGEST_STARTER_FILE = 1 << 18
_NO_CODE_IN_PYTHON, _NO_CODE_IN_C = re.compile(r"#.*|\s"), re.compile(r"//.*|/\*[\s\S]*?(?:\*/|\Z)|\s")


class Lateness(NamedTuple):
    """When a version was first handed in. `hours` late is 0 if it was in time, and None if nothing says how many."""

    hand_in: HandIn
    hours: float | None
    flag: str = ""


def lateness_of(entrant: Entrant, usual_deadline: str | None) -> Lateness | None:
    """How late the entrant's current version was. A file's date proves only that it was handed in by then."""
    its = (each for each in entrant.hand_ins if entrant.current and each.entry == entrant.current.name)
    if not (hand_in := next(its, None)):
        return None
    deadline = entrant.deadline
    if deadline and entrant.is_late(hand_in):
        return Lateness(hand_in, (hand_in.moment - deadline).total_seconds() / 3600, "late")
    if hand_in.marked_late:
        # The site goes by its own due date, and knows of no extension that was given here.
        is_extended = deadline and (not usual_deadline or deadline > datetime.fromisoformat(usual_deadline))
        return Lateness(hand_in, None, "" if is_extended else "late")
    if hand_in.marked_late is None and deadline and hand_in.moment > deadline:
        return Lateness(hand_in, None, "time unknown, and may be late")
    return Lateness(hand_in, 0)


def limit_flag(limit: Limit) -> str:
    """The flag for a limit that the arena cannot enforce, as only an engine counts its nodes and its depth."""
    return "no time limit" if not limit.is_timed else "limit not enforced" if limit.nodes or limit.depth else ""


def same_files(entrants: Iterable[Entrant]) -> list[list[Entrant]]:
    """The groups of entrants who handed in the same source files, whatever those are called.

    They must be the current version of at least one, so a copy is still found after its original has been improved.
    """
    groups: dict[object, dict[str, Entrant]] = defaultdict(dict)
    current = set()
    for entrant in entrants:
        for record in (record for record in entrant.versions if record.digest):
            files = record.program.fingerprint.items()
            code = frozenset(digest for name, digest in files if Path(name).suffix in SOURCE_SUFFIXES + SCRIPT_SUFFIXES)
            groups[code or record.digest][entrant.alias] = entrant
            if record is entrant.current:
                current.add(code or record.digest)
    shared = {tuple(group): list(group.values()) for key, group in groups.items() if key in current and len(group) > 1}
    return list(shared.values())


def flags_of(run: RunReader) -> dict[str, list[str]]:
    """Each entrant's flags, by alias. Only a contest has any."""
    entrants = run.state().entrants if run.settings.roster else {}
    flags: dict[str, list[str]] = {alias: [] for alias in entrants}
    for group in same_files(entrants.values()):
        for entrant in group:
            others = [person.id for other in group if other is not entrant for person in other.people]
            flags[entrant.alias].append(f"same files as {listing(others)}")
    for alias, entrant in entrants.items():
        if not (record := entrant.current):
            continue
        if (lateness := lateness_of(entrant, run.settings.deadline)) and lateness.flag:
            flags[alias].insert(0, lateness.flag)
        if record.spec and _essence(_code_in(Path(record.spec.base))) in _starters(run.settings.rules):
            flags[alias].append("an unchanged starter")
        if (latest := entrant.latest) and latest.failure and latest is not record:
            flags[alias].append(f"its newest version, {latest.name}, does not play")
        if any(each.failure and each.failure.kind == "bundled engines" for each in entrant.versions):
            flags[alias].append("tried to use the bundled engines")
        flags[alias] += _overruns(run, record)
    return flags


@cache
def _starters(rules: Game) -> set[frozenset[str]]:
    return {_essence(starter_files(each, rules, standalone=alone)) for each in LANGUAGES for alone in (False, True)}


def _code_in(folder: Path) -> dict[str, str]:
    texts = {}
    for path in files_within(folder):
        if path.suffix in SOURCE_SUFFIXES + SCRIPT_SUFFIXES:
            with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
                texts[str(path)] = file.read(LARGEST_STARTER_FILE)
    return texts


def _essence(files: Mapping[str, str]) -> frozenset[str]:
    """The source files without their names, comments and spacing."""
    return frozenset(
        (_NO_CODE_IN_PYTHON if name.endswith(".py") else _NO_CODE_IN_C).sub("", text)
        for name, text in files.items()
        if Path(name).suffix in SOURCE_SUFFIXES + SCRIPT_SUFFIXES
    )


def _overruns(run: RunReader, record: EngineRecord) -> list[str]:
    if not record.spec:
        return []
    games = list(run.games_with(selections.latest_ids_of(run, [record.name], GAMES_LOOKED_AT_FOR_OVERRUNS)))
    passed = measure_games(games, {record.name: record.spec.limit})[record.name].overruns
    lost = sum(game.reason == "time" and bool(game.fault and game.fault.engine == record.name) for game in games)
    passed += ["time"] if lost > max(HABITUAL_SHARE * len(games), 1) else []
    return [*(f"overruns its {what}" for what in dict.fromkeys(passed)), *filter(None, [limit_flag(record.spec.limit)])]
