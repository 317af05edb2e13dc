import json
import re
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from spline_arena.cli import arena as command_group
from spline_arena.store import RunEditor
from spline_arena.store.schema import TABLES
from support.cli import arena
from support.runs import copy_of_stored_run

SETTINGS = "UPDATE meta SET value = json_set(value, {}) WHERE key = 'tournament'"
DAMAGE = {
    **{
        f"UPDATE games SET {change} WHERE id = 1": "game 1"
        for change in (
            "times_us = '[1, 2'",
            "times_us = '[]'",
            "times_us = replace(times_us, '[', '[\"x\", ')",
            "scores = '7'",
            "fault = '{}'",
            "winner = 'purple'",
            "reason = 'boredom'",
            "white = 'nobody'",
            "round = 'first'",
            "moves = replace(moves, '1', '9')",
            "moves = x'ff'",
            "opening = '4a1'",
        )
    },
    "UPDATE meta SET value = '{' WHERE key = 'tournament'": "not JSON",
    "UPDATE meta SET value = '\"soon\"' WHERE key = 'started'": "start",
    "DELETE FROM meta WHERE key = 'finished'": "'finished' is missing",
    SETTINGS.format("'$.games', 'many'"): "games",
    SETTINGS.format("'$.size', 9"): "not 9",
    SETTINGS.format("'$.game', 'chess'"): "chess",
    SETTINGS.format("'$.format', 'ladder'"): "ladder",
    "DROP TABLE openings": "openings",
    "UPDATE openings SET moves = '4a1'": "opening 1",
}


READERS = (["ratings"], ["games"], ["show", "1"], ["grade"], ["report"], ["resume", "--force"])


def failures(run, calls=READERS):
    """What each command that fails says. In this process, as there are many."""
    for command, *arguments in calls:
        result = CliRunner().invoke(command_group, [command, str(run), *arguments], catch_exceptions=False)
        if result.exit_code:
            yield result.stderr


@pytest.mark.parametrize("change", DAMAGE)
def test_a_damaged_value_is_named_with_its_file(tmp_path, change):
    run = copy_of_stored_run("format-1", tmp_path)
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        database.execute(change)
    messages = list(failures(run))
    assert messages
    assert all(str(run / "run.sqlite") in message and DAMAGE[change] in message for message in messages), messages


@pytest.mark.parametrize(
    "change",
    [{"white": "nobody"}, {"decisions": 3}, {"mistakes": [{"ply": 1}]}, {"last_ply": None}, {"id": "x"}],
    ids=str,
)
def test_a_damaged_grade_is_named_with_its_file(tmp_path, change):
    run = copy_of_stored_run("format-3", tmp_path)
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        [(game, grade)] = database.execute("SELECT * FROM grades LIMIT 1")
        database.execute("REPLACE INTO grades VALUES (?, ?)", (game, json.dumps(json.loads(grade) | change)))
    assert f"{run / 'run.sqlite'} is damaged: the grade of game" in arena("report", run, code=1).stderr


def test_a_grades_file_that_cannot_be_read_is_left_alone(tmp_path):
    path = copy_of_stored_run("format-1", tmp_path) / "grades.jsonl"
    path.write_text("{")
    for command in ("grade", "resume"):
        assert f"{path} is damaged; delete it" in arena(command, path.parent, code=1).stderr
    assert path.read_text() == "{"


COLUMNS = [
    (table, column)
    for table in ("games", "efforts", "engines", "matches", "grades", "openings")
    for column in re.findall(r"(?:^|, |\n +)(\w+) (?:INTEGER|TEXT)", TABLES[table])[1:]
]


@pytest.mark.parametrize(("table", "column"), COLUMNS)
def test_no_damaged_value_ends_in_a_traceback(tmp_path, table, column):
    calls = (["show", "1"], ["games", "--format", "jsonl"], ["report"])
    for number, value in enumerate(["'[{nonsense'", "x'ff00'"]):
        run = copy_of_stored_run("format-3", tmp_path / str(number))
        with RunEditor.reopen(run) as editor, editor.transaction() as database:
            database.execute(f"UPDATE {table} SET {column} = {value} WHERE rowid = (SELECT min(rowid) FROM {table})")
        assert all("run.sqlite is damaged" in message for message in failures(run, calls))
