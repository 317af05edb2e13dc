"""Every released format of a run must keep opening. These folders are never regenerated."""

import csv
import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from operator import itemgetter

import pytest

from spline_arena.store import RunEditor, RunReader, RunWriter
from spline_arena.store.schema import FORMAT_VERSION, TABLES
from support.cli import ARENA, arena, games_of
from support.hosting import hosting, needs_a_sandbox, outcome, pages_of
from support.leagues import statuses
from support.runs import copy_of_stored_run, play_on

VERSIONS = range(1, FORMAT_VERSION + 1)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def format_of(folder):
    with closing(sqlite3.connect(folder / "run.sqlite")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_migrated_run_has_the_columns_of_a_new_one(tmp_path, version):
    with RunEditor.reopen(copy_of_stored_run(f"format-{version}", tmp_path)) as run:
        with closing(sqlite3.connect(":memory:")) as new:
            for table, columns in TABLES.items():
                new.execute(f"CREATE TABLE {table} ({columns})")
                names = f"SELECT name, pk FROM pragma_table_info('{table}')"
                assert list(run.query(names)) == new.execute(names).fetchall()
        assert {name for (name,) in run.query("SELECT tbl_name FROM sqlite_master")} == TABLES.keys()


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_run_opens_whole_and_can_be_finished(tmp_path, version):
    run = copy_of_stored_run(f"format-{version}", tmp_path)
    before = contents(run)
    expected = [json.loads(line) for line in (run / "games.jsonl").read_text(encoding="utf-8").splitlines()]
    for game, stored in zip(games_of(run), expected, strict=True):
        assert stored.items() <= game.items()
    ratings = json.loads(arena("ratings", run, "--format", "json").stdout)["engines"]
    assert {engine["name"]: engine["forfeits"] for engine in ratings} == {"mcts": 0, "greedy": 0, "floater": 3}
    arena("report", run, "--output", tmp_path / "page.html")
    assert contents(run) == before
    grades = json.loads(arena("grade", run, "--format", "json").stdout)["engines"]
    assert {engine["name"]: engine["mistakes"] for engine in grades} == {"mcts": 4, "greedy": 3, "floater": 0}

    assert "Žofie's league" in arena("resume", run, cwd=tmp_path).stdout
    games = games_of(run)
    assert [game["id"] for game in games] == list(range(1, 9))
    assert all(stored.items() <= games[stored["id"] - 1].items() for stored in expected)
    for first, second in zip(games[::2], games[1::2], strict=True):
        opening = slice(first["opening_plies"])
        assert (second["white"], second["moves"][opening]) == (first["black"], first["moves"][opening])
    with RunReader.open(run) as finished:
        assert format_of(run) == FORMAT_VERSION
        assert [grade.id for grade in finished.grades()] == [game["id"] for game in expected]


@pytest.mark.parametrize("format_name", ["swiss", "knockout"])
def test_a_round_that_format_1_left_unfinished_keeps_its_pairings(tmp_path, format_name):
    run = copy_of_stored_run(f"format-1-{format_name}", tmp_path)
    arena("resume", run, cwd=tmp_path)
    pairings = [
        " ".join([str(game["id"]), str(game["round"]), game["white"], game["black"], *game["moves"][:4]])
        for game in games_of(run)
    ]
    assert pairings[:12] == (run / "pairings.txt").read_text().splitlines()
    assert len(pairings) > 12


def test_a_large_swiss_of_format_1_goes_on_with_the_pairings_that_it_began(tmp_path):
    folder = copy_of_stored_run("format-1-large-swiss", tmp_path)
    with RunWriter.reopen(folder) as run:
        play_on(run, lambda *_: "black", variety=1)
        pairings = [f"{game.white} {game.black}" for game in run.games() if game.round == 2 and game.id % 2]
    assert pairings == (folder / "pairings.txt").read_text().splitlines()


@pytest.mark.skipif(not shutil.which("bwrap"), reason="a read-only mount needs bubblewrap")
def test_format_1_opens_in_a_read_only_folder(tmp_path):
    run = copy_of_stored_run("format-1", tmp_path)
    read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", run, run, *ARENA]
    grades = json.loads(subprocess.check_output([*read_only, "grade", run, "--format", "json"]))
    assert len(grades["games"]) == 6


def test_grading_converts_a_run_of_format_1(tmp_path):
    run = copy_of_stored_run("format-1", tmp_path)
    whole = arena("grade", run, "--format", "json").stdout
    lines = (run / "grades.jsonl").read_bytes().splitlines(keepends=True)
    (run / "grades.jsonl").write_bytes(b"".join(lines[:4]))
    arena("grade", run)
    (run / "grades.jsonl").unlink()
    with RunReader.open(run) as graded:
        assert (format_of(run), len(list(graded.grades()))) == (FORMAT_VERSION, 6)
    assert arena("grade", run, "--format", "json").stdout == whole


def test_the_grades_file_of_another_run_is_ignored(tmp_path):
    path = copy_of_stored_run("format-1", tmp_path) / "grades.jsonl"
    path.write_text(path.read_text().replace('"run_started":"2026', '"run_started":"2001'))
    with RunReader.open(path.parent) as run:
        assert list(run.grades()) == []


def test_a_stored_tuning_goes_on_to_its_end(tmp_path):
    run = copy_of_stored_run("format-2-tuning", tmp_path)
    before = games_of(run)
    result = json.loads(arena("resume", run, "--format", "json", cwd=tmp_path).stdout)
    assert (list(result["options"]), result["finished"]) == (["Exploration"], True)
    assert games_of(run)[:6] == before


def test_a_finished_tuning_of_format_3_can_be_lengthened(tmp_path):
    run = copy_of_stored_run("format-3-tuning", tmp_path)
    before = games_of(run)
    result = json.loads(arena("resume", run, "--games", 8, "--format", "json", cwd=tmp_path).stdout)
    assert list(result["options"]) == ["Exploration"]
    assert games_of(run)[:6] == before[:6] and len(games_of(run)) > 10


def test_a_stored_league_keeps_its_entries_and_plays_on(tmp_path):
    league = copy_of_stored_run("format-2-league", tmp_path)
    entries = json.loads(arena("league", "list", league, "--format", "json").stdout)["entries"]
    assert {entry["name"]: entry["status"] for entry in entries} == {
        "random": "retired",
        "greedy": "active",
        "mcts-v1": "active",
    }
    before = games_of(league)
    arena("league", "play", league, "--games", 2, cwd=tmp_path)
    assert games_of(league)[:-2] == before
    assert "Nothing added: greedy is unchanged" in arena("league", "add", league, "greedy").stdout
    later = json.loads(arena("league", "list", league, "--format", "json").stdout)["entries"]
    assert [(entry["name"], entry["status"]) for entry in later] == [
        (entry["name"], entry["status"]) for entry in entries
    ]
    assert json.loads(arena("ratings", league, "--format", "json").stdout)["games"] == 14


def test_the_entries_of_format_2_play_on_and_get_new_versions(tmp_path):
    league = copy_of_stored_run("format-2-entries", tmp_path)
    arena("league", "play", league, "--games", 2, cwd=tmp_path)
    assert [game.get("fault") for game in games_of(league)] == [None] * 4
    source = shutil.copytree(league / "entries/ann-v1", tmp_path / "ann")
    (source / "main.c").write_text("int changed;")
    assert arena("league", "add", league, source).stdout == "Added ann-v2\n"


def printed(*command):
    return json.loads(arena("league", *command, "--format", "json").stdout)


def assert_as_before(rows, before, ignoring=("folder", "rank", "mu", "sigma")):
    """The figures of the ratings may differ from version to version, and there may be further keys."""
    kept = [{key: value for key, value in row.items() if key not in ignoring} for row in before]
    assert [{key: row[key] for key in old} for row, old in zip(rows, kept, strict=True)] == kept


@pytest.mark.parametrize("name", ["3-league", "3-contest", "4-league", "4-contest"])
def test_a_stored_league_has_the_same_entries_and_statuses(tmp_path, name):
    league = copy_of_stored_run(f"format-{name}", tmp_path)
    before, stored = json.loads((league / "list.json").read_text())["entries"], (league / "run.sqlite").read_bytes()
    assert_as_before(printed("list", league)["entries"], before)
    assert (league / "run.sqlite").read_bytes() == stored
    arena("league", "void", league, 1, "--undo")
    assert format_of(league) == FORMAT_VERSION
    assert_as_before(printed("list", league)["entries"], before)


def test_a_league_of_format_3_goes_on(tmp_path):
    league = copy_of_stored_run("format-3-league", tmp_path)
    before = games_of(league)
    assert arena("league", "retire", league, "bot-v2").stdout == "Retired bot-v2\nbot-v1 is active again\n"
    assert arena("league", "retire", league, "bot-v3", "--undo").stdout == "Retired bot-v1\nbot-v3 is active again\n"
    arena("league", "play", league, "--games", 2)
    assert games_of(league)[:-2] == before


def test_people_of_format_3_can_become_a_team(tmp_path):
    contest = copy_of_stored_run("format-3-contest", tmp_path)
    (tmp_path / "class.csv").write_text("id,name,team\n1,Person One,Blues\n4,Person Four,Blues\n")
    rows = printed("roster", contest, tmp_path / "class.csv")["roster"]
    assert rows[0]["counts"] == rows[3]["counts"] == "cat-v1"


def test_an_older_version_that_was_brought_back_in_format_3_still_counts(tmp_path):
    league = copy_of_stored_run("format-3-league", tmp_path)
    with closing(sqlite3.connect(league / "run.sqlite")) as database, database:
        database.execute("UPDATE engines SET reason = 'replaced by bot-v2' WHERE name = 'bot-v3'")
    assert [statuses(league)[f"bot-v{number}"] for number in (1, 2, 3)] == ["retired", "active", "retired"]


@needs_a_sandbox
def test_a_contest_of_format_3_has_the_same_roster_marks_and_links_and_goes_on(tmp_path):
    contest = copy_of_stored_run("format-3-contest", tmp_path)
    stored = {path: path.read_bytes() for path in contest.rglob("*") if path.is_file()}
    people = json.loads((contest / "roster.json").read_text())["roster"]
    people[6]["status"] = "waiting"
    assert_as_before(printed("roster", contest)["roster"], people)
    arena("league", "feedback", contest, "--output", tmp_path / "pages")
    new, old = (
        sorted(csv.DictReader((folder / "marks.csv").read_text("utf-8-sig").splitlines()), key=itemgetter("id"))
        for folder in (tmp_path / "pages", contest)
    )
    old[6] |= {"status": "waiting", "reason": "its hand-in is not built"}
    old[3]["flags"] = ""  # The site marked it late, but it is within an extension.
    assert_as_before(new, old)
    assert {path: path.read_bytes() for path in contest.rglob("*") if path.is_file()} == stored

    links = arena("league", "roster", contest, "--links", "https://example.org/ai/").stdout
    assert links == (contest / "links.csv").read_text()
    assert not [
        key for key in re.findall("[0-9a-f]{40}", links) if key.encode() in (contest / "run.sqlite").read_bytes()
    ]
    games = games_of(contest / "marking")
    marks = printed("mark", contest, "--against", "greedy=90%", "--against", "random=50%", "--games", 4)["marks"]
    assert games_of(contest / "marking") == games
    for row, before in zip(marks, json.loads((contest / "marks.json").read_text())["marks"], strict=True):
        assert_as_before(row["against"].values(), before["against"].values(), ignoring=("low", "high"))
    assert "doe-v1 is active again" in arena("league", "retire", contest, 5, "--undo").stdout
    with hosting(contest) as server:
        assert outcome(server, pages_of(contest)["7"], 1)["entry"] == "fox-v1"


def test_a_contest_of_format_4_has_the_same_roster_marks_and_links(tmp_path):
    contest = copy_of_stored_run("format-4-contest", tmp_path)
    assert_as_before(printed("roster", contest)["roster"], json.loads((contest / "roster.json").read_text())["roster"])
    arena("league", "feedback", contest, "--output", tmp_path / "pages")
    new, old = (
        sorted(csv.DictReader((folder / "marks.csv").read_text("utf-8-sig").splitlines()), key=itemgetter("id"))
        for folder in (tmp_path / "pages", contest)
    )
    for row in old[:4]:
        row["points"] = ""  # Their marks are close after a trial of four games.
    assert_as_before(new, old)
    links = arena("league", "roster", contest, "--links", "https://example.org/ai/").stdout
    assert links == (contest / "links.csv").read_text()


def test_a_finished_tuning_of_format_4_can_be_lengthened(tmp_path):
    run = copy_of_stored_run("format-4-tuning", tmp_path)
    before = games_of(run)
    result = json.loads(arena("resume", run, "--games", 10, "--format", "json", cwd=tmp_path).stdout)
    assert list(result["options"]) == ["Exploration"]
    assert games_of(run)[: len(before)] == before and len(games_of(run)) > len(before)
