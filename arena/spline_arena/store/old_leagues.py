"""The part of the migration from format 3 that turns a league's statuses and sentences into facts."""

import json
import os
import re
import sqlite3
from collections import defaultdict
from datetime import datetime
from operator import itemgetter
from pathlib import Path
from typing import Any

from .rows import insert

Old = dict[str, Any]

_TABLES = {
    "engines": "number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, spec, program, failure, arrived, family, "
    "version, note, revision, digest",
    "people": "id, name, alias, team, deadline, identifier, email, number INTEGER PRIMARY KEY",
    "hand_ins": "source, time, known_by, people, marked_late, upload, file, size, is_building, entry, "
    "number INTEGER PRIMARY KEY",
    "logs": "hand_in INTEGER PRIMARY KEY, text",
    "decisions": "step, kind, subject, value, time",
    "terms": "yardstick, label, share, most_games, points",
}
_BEFORE_STATUS = itemgetter("number", "name", "spec", "program")
_AFTER_REASON = itemgetter("arrived", "family", "version", "note", "revision", "digest")
_PERSON = itemgetter("id", "name", "alias", "team", "deadline", "identifier")
_CANVAS = re.compile(r"[^_]*_(?:late_)?\d+_(\d{1,18})\d*_.+", re.IGNORECASE)
_CAME_SECOND = "a newer version came before it"


def statuses_to_facts(connection: sqlite3.Connection, folder: Path) -> None:
    engines, roster, hand_ins, marks = (_take(connection, name) for name in ("engines", "roster", "hand_ins", "marks"))
    meta = dict(connection.execute("SELECT key, value FROM meta"))
    settings = json.loads(meta["tournament"])
    league = f"{os.path.abspath(folder).removesuffix(f'{os.sep}marking')}{os.sep}"
    teams = defaultdict(list)
    for number, person in enumerate(roster, start=1):
        person["number"] = number
        teams[person["alias"]].append(person)
    hand_ins += _missing_hand_ins([each for each in engines if each["family"] in teams], hand_ins)
    decisions = enumerate(_decisions(engines, roster, hand_ins, settings.get("newest_only", False)), start=1)
    rows: dict[str, list[tuple[object, ...]]] = {
        "engines": [(*_BEFORE_STATUS(each), _failure(each, league), *_AFTER_REASON(each)) for each in engines],
        "people": [(*_PERSON(each), None, each["number"]) for each in roster],
        "hand_ins": [_hand_in(each, teams[each["alias"]], settings.get("deadline"), folder) for each in hand_ins],
        "logs": [(each["number"], each["log"]) for each in hand_ins if each["log"] and each["entry"]],
        "decisions": [(step, *decision, json.loads(meta["started"])) for step, decision in decisions],
        "terms": _terms(marks),
    }
    for table, columns in _TABLES.items():
        connection.execute(f"CREATE TABLE {table} ({columns})")
        if rows[table]:
            connection.executemany(insert(table, columns.count(",") + 1), rows[table])
    if settings["format"] == "league":
        _hide_paths_in_faults(connection, league)


def _take(connection: sqlite3.Connection, table: str) -> list[Old]:
    """Read a table, and drop it."""
    cursor = connection.execute(f"SELECT * FROM {table} ORDER BY rowid")
    rows = [dict(zip((column[0] for column in cursor.description), row, strict=True)) for row in cursor]
    connection.execute(f"DROP TABLE {table}")
    return rows


def _failure(engine: Old, league: str) -> str | None:
    if engine["status"] != "disqualified":
        return None
    reason, _, command = (engine["reason"] or "").partition("\nTo reproduce:\n  ")
    summary, _, output = reason.replace(league, "").partition("\n")
    stage = "build" if summary.startswith("its build") else "start" if engine["digest"] else "source"
    kind = "bundled engines" if re.search(r"No module named 'spline_engine['.]", output) else ""
    stage = "play" if engine["spec"] else stage
    return json.dumps({"stage": stage, "summary": summary, "output": output, "command": command, "kind": kind})


def _missing_hand_ins(entries: list[Old], hand_ins: list[Old]) -> list[Old]:
    """A hand-in for each entry that a killed arena left without one."""
    known, last = {each["entry"] for each in hand_ins}, max((each["number"] for each in hand_ins), default=0)
    return [
        {"number": number, "alias": each["family"], "source": each["name"], "received": each["arrived"]}
        | {"late": 0, "size": 0, "entry": each["name"], "log": ""}
        for number, each in enumerate((each for each in entries if each["name"] not in known), start=last + 1)
    ]


def _hand_in(old: Old, team: list[Old], deadline: str | None, folder: Path) -> tuple[object, ...]:
    """A hand-in's new row. It belongs to all who had its alias, and none that was taken becomes too late."""
    number, received = old["number"], datetime.fromisoformat(old["received"])
    deadlines = (person["deadline"] or deadline for person in team)
    is_in_time = any(not each or received <= datetime.fromisoformat(each) for each in deadlines)
    upload = _upload_of(old)
    known_by = "receipt" if old["size"] and is_in_time else "download" if upload else "files"
    people = f" {' '.join(str(person['number']) for person in team)} "
    late = old["late"] if upload else old["late"] or None
    file = next((path.name for path in folder.glob(f"hand-ins/{number}.*")), str(number)) if old["size"] else None
    return old["source"], old["received"], known_by, people, late, upload, file, old["size"], 0, old["entry"], number


def _decisions(
    engines: list[Old], roster: list[Old], hand_ins: list[Old], newest_only: bool
) -> list[tuple[str, str, object]]:
    """The decisions that give every entry the status that it had."""
    withdrawn = {person["alias"] for person in roster if person["withdrawn"]}
    decisions: list[tuple[str, str, object]] = [
        ("withdraw", str(person["number"]), None) for person in roster if person["alias"] in withdrawn
    ]
    last_built = {each["alias"]: each["number"] for each in hand_ins if each["entry"]}
    families, own = defaultdict(list), defaultdict(list)
    for hand_in in hand_ins:
        own[hand_in["entry"]].append(hand_in)
    for engine in (each for each in engines if each["status"] != "disqualified"):
        families[engine["family"] or engine["name"]].append(engine)
    replacements = {_CAME_SECOND, *(f"replaced by {each['name']}" for each in engines)}
    for family, versions in families.items():
        # To withdraw an entrant retired its version, and to undo that brought back the newest.
        active = versions[-1:] if family in withdrawn else [each for each in versions if each["status"] == "active"]
        replaced = [each for each in versions if active and newest_only and each["reason"] in replacements]
        decisions += [("retire", each["name"], each["reason"]) for each in versions if each not in active + replaced]
        if any(_may_be_newer(each, active[-1], own) for each in replaced):
            decisions.append(("prefer", active[-1]["name"], str(last_built.get(family, 0))))
    return decisions


def _may_be_newer(one: Old, other: Old, hand_ins: dict[str, list[Old]]) -> bool:
    """Whether one entry comes after another by its arrival, or by the time or Canvas's number of a hand-in."""

    def ages(entry: Old) -> tuple[float, ...]:
        own = hand_ins[entry["name"]]
        time = max((datetime.fromisoformat(each["received"]).timestamp() for each in own), default=0)
        return entry["number"], time, max(map(_upload_of, own), default=0)

    return any(first > second for first, second in zip(ages(one), ages(other), strict=True))


def _upload_of(hand_in: Old) -> int:
    canvas = None if hand_in["size"] else _CANVAS.fullmatch(os.path.basename(hand_in["source"]))
    return int(canvas[1]) if canvas else 0


def _terms(marks: list[Old]) -> list[tuple[object, ...]]:
    """Each yardstick's newest share. A mark that was too close to tell had played the most games."""
    games = [mark["games"] for mark in marks]
    most = max(games if any(mark["result"] == "close" for mark in marks) else [600, *games])
    shares = {mark["yardstick"]: mark["share"] for mark in marks}
    return [(yardstick, yardstick, share, most, None) for yardstick, share in shares.items()]


def _hide_paths_in_faults(connection: sqlite3.Connection, league: str) -> None:
    """Entrants read their own faults, in which only the command may name the league's folder."""
    for game, text in connection.execute("SELECT id, fault FROM games WHERE fault IS NOT NULL").fetchall():
        hidden = json.loads(text.replace(json.dumps(league)[1:-1], "")) | {"reproduce": json.loads(text)["reproduce"]}
        connection.execute("UPDATE games SET fault = ? WHERE id = ?", (json.dumps(hidden), game))
