"""Brings a run of an older format up to date, one format at a time. `old_leagues` and `old_searches` are part of it.

An editor migrates the run's own file, and a reader a temporary copy. A step spells out the tables that it makes, as
they were in its day, and uses plain JSON in place of today's records.
"""

import json
import os
import sqlite3
from itertools import combinations
from operator import itemgetter
from pathlib import Path

from ..support.errors import ArenaError
from ..support.paths import relative_path
from .old_leagues import statuses_to_facts
from .old_searches import searches_to_reports
from .rows import UNREADABLE
from .schema import FORMAT_VERSION

_RELEASE = "the bundled engines of spline-arena"
"""Formats 1 and 2 knew a bundled engine only by this key."""


def migrate(connection: sqlite3.Connection, folder: Path) -> dict[str, int]:
    """Change the database of the run in `folder`, inside the caller's transaction.

    Returns the secrets of any private links that were taken out of it, which an editor must keep.
    """
    # The format is read afresh, as another arena may have migrated the run since this one opened it.
    [(version,)] = connection.execute("PRAGMA user_version")
    secrets = _secrets_in(connection) if version == 3 else {}
    for step in _STEPS[version - 1 :]:
        step(connection, folder)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    return secrets


def _secrets_in(connection: sqlite3.Connection) -> dict[str, int]:
    rows = enumerate(connection.execute("SELECT secret FROM roster ORDER BY rowid"), start=1)
    return {secret: person for person, (secret,) in rows if secret}


def _from_format_1(connection: sqlite3.Connection, folder: Path) -> None:
    """Format 1 kept its engines in `meta` and its grades in a file, and stored no matches."""
    _create(
        connection,
        entrants="number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, spec, program, status, reason, arrived, "
        "family, version, note, revision, digest",
        matches="first_id INTEGER PRIMARY KEY, round, first, second, games, first_opening, options",
        efforts="game INTEGER PRIMARY KEY, searches, white_cpu_us, black_cpu_us",
        grades="game INTEGER PRIMARY KEY, grade",
        remarks="number INTEGER PRIMARY KEY, text",
    )
    meta = {key: json.loads(value) for key, value in connection.execute("SELECT key, value FROM meta")}
    for spec in meta["tournament"]["engines"]:
        spec["looks_in_base"] = spec["dir"] != "."
        row = spec["name"], json.dumps(spec), json.dumps(meta["programs"][spec["name"]])
        connection.execute("INSERT INTO entrants (name, spec, program, status) VALUES (?, ?, ?, 'active')", row)
    settings = json.dumps(meta["tournament"] | {"engines": []})
    connection.execute("UPDATE meta SET value = ? WHERE key = 'tournament'", (settings,))
    connection.execute("DELETE FROM meta WHERE key = 'programs'")
    connection.executemany("REPLACE INTO grades VALUES (?, ?)", _grades_in(folder / "grades.jsonl", meta["started"]))


def _grades_in(path: Path, run_started: str) -> list[tuple[int, str]]:
    """The rows of a grades.jsonl, which has a heading and then a game a line. Another run's file gives none."""
    try:
        heading, *lines = path.read_text("utf-8").splitlines()
        is_its_own = json.loads(heading)["run_started"] == run_started
        return [(int(json.loads(line)["id"]), line) for line in lines] if is_its_own else []
    except FileNotFoundError:
        return []
    except (OSError, *UNREADABLE):
        raise ArenaError(f"{path} is damaged; delete it, and arena grade will grade the games again") from None


def _from_format_2(connection: sqlite3.Connection, folder: Path) -> None:
    """Format 2 called its engines entrants, and had no contests, voided games or times of day."""
    connection.execute("ALTER TABLE entrants RENAME TO engines")
    connection.execute("ALTER TABLE games ADD COLUMN ended INTEGER")
    _create(
        connection,
        voided="id INTEGER PRIMARY KEY, round, white, black, opening, moves, winner, reason, times_us, scores, fault, "
        "worker, ended, why",
        roster="id, name, alias, team, deadline, identifier, withdrawn, secret",
        hand_ins="number INTEGER PRIMARY KEY, alias, source, received, late, size, entry, log",
        marks="entry, yardstick, share, games, score, low, high, result, PRIMARY KEY (entry, yardstick)",
    )


def _from_format_3(connection: sqlite3.Connection, folder: Path) -> None:
    """Format 3 kept a view for readers of format 2, a league's running totals, and each entry's status and marks."""
    connection.execute("DROP VIEW IF EXISTS entrants")
    for trigger in "count_pair", "find_repeats":
        connection.execute(f"DROP TRIGGER IF EXISTS {trigger}")
    for table in "pair_totals", "unpaired", "starts", "repeats":
        connection.execute(f"DROP TABLE IF EXISTS {table}")
    _add_fixed_matches(connection)
    _as_commands(connection, folder)
    statuses_to_facts(connection, folder)
    searches_to_reports(connection)  # It comes last, as it may leave views in place of the tables of games.


def _add_fixed_matches(connection: sqlite3.Connection) -> None:
    """Give a run of format 1 its matches. Formats 2 and 3 converted one without them, until it was resumed.

    The pairings of a Swiss and a knockout depend on the results, so those two plan their rounds again themselves.
    """
    [(text,)] = connection.execute("SELECT value FROM meta WHERE key = 'tournament'")
    kind, games = itemgetter("format", "games")(json.loads(text))
    [(is_unplanned,)] = connection.execute("SELECT EXISTS (SELECT * FROM games) > EXISTS (SELECT * FROM matches)")
    # A length that is no number is left for the reader of the settings to report.
    if is_unplanned and kind in ("round-robin", "gauntlet", "sprt") and isinstance(games, int):
        names = [name for (name,) in connection.execute("SELECT name FROM engines ORDER BY number")]
        pairings = (pair for pair in combinations(names, 2) if kind != "gauntlet" or pair[0] == names[0])
        rows = ((1 + number * games, *pair, games) for number, pair in enumerate(pairings))
        connection.executemany("INSERT INTO matches VALUES (?, 1, ?, ?, ?, 0, NULL)", rows)


def _as_commands(connection: sqlite3.Connection, folder: Path) -> None:
    """Until format 4 a run's engines played where they lay, and so go on as commands do.

    A script that was not in `dir` could be beside the config, and in format 1 so could the file of any word. In the
    sandbox, an engine that shared its folder was built in a copy under .arena-builds.
    """
    [(settings,)] = connection.execute("SELECT value FROM meta WHERE key = 'tournament'")
    game = json.loads(settings)["game"]
    for name, *texts in connection.execute("SELECT name, spec, program FROM engines WHERE spec != 'null'").fetchall():
        spec, program = map(json.loads, texts)
        files, script = program["fingerprint"], [word for word in spec["command"][1:] if not word.startswith("-")][:1]
        for word in [*spec["command"], *spec["build"]] if spec.pop("looks_in_base", False) else script:
            if os.path.normpath(word) in files and os.path.normpath(Path(spec["dir"], word)) not in files:
                path = relative_path(Path(spec["base"], word), Path(spec["base"], spec["dir"]))
                spec |= {key: [path if each == word else each for each in spec[key]] for key in ("command", "build")}
        if spec["command"][-2:] == ["spline_engine", "alphabeta"] and [*files] == [_RELEASE] and game != "spline":
            remark = f"An upgrade changed how {name} plays, so its rating may mix two programs."
            connection.execute("INSERT INTO remarks (text) VALUES (?)", (remark,))
        if apart := next((Path(file).parts for file in files if ".arena-builds" in Path(file).parts), None):
            spec |= {"dir": os.path.join(*apart[: apart.index(".arena-builds") + 2]), "files": ["."]}
        changing = {_RELEASE, *program.pop("noted", ()), *(file for file in files if file.endswith(".log"))}
        program["fingerprint"] = {file: digest for file, digest in files.items() if file not in changing}
        program.pop("other_files", None)
        if os.path.isabs(spec["base"]) and os.path.isdir(spec["base"]):
            program["from_the_run"] = relative_path(spec["base"], folder)
        row = json.dumps(spec), json.dumps(program), name
        connection.execute("UPDATE engines SET spec = ?, program = ? WHERE name = ?", row)


def _create(connection: sqlite3.Connection, **tables: str) -> None:
    for name, columns in tables.items():
        connection.execute(f"CREATE TABLE {name} ({columns})")


_STEPS = (_from_format_1, _from_format_2, _from_format_3)
