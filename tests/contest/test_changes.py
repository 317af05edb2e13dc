"""A term's changes through the commands: class lists, teams, undoing, and marks that follow them."""

import csv
import json
import shutil

import pytest

from support.cli import arena, games_of, write_config
from support.hosting import links_of
from support.leagues import bot_files, statuses, zipped

ROSTER = "id,name,alias,deadline\n1,First,a,\n2,Second,b,2099-06-01\n3,Third,c,\n"
GOOD, BETTER, BROKEN = bot_files(remark="good"), bot_files(remark="better"), bot_files("exit")


@pytest.fixture(scope="module")
def founded(tmp_path_factory):
    home = tmp_path_factory.mktemp("founded")
    (home / "class.csv").write_text(ROSTER)
    terms = {"roster": "class.csv", "limit": {"movetime": "5s"}, "sandbox": False, "concurrency": 1, "games": 2}
    engines = [{"builtin": name, "limit": {"nodes": 1}} for name in ("random", "greedy")]
    arena("league", "init", "contest", write_config(home, **terms, engines=engines, openings="none"), cwd=home)
    return home / "contest"


@pytest.fixture
def contest(founded, tmp_path):
    return shutil.copytree(founded, tmp_path / "contest")


def hand_in(contest, *submissions, code=0):
    """A download from Canvas. Each submission is an ID, the upload's number and the files."""
    files = {f"name_{key}_{upload}_bot.zip": zipped(content) for key, upload, content in submissions}
    (contest.parent / "download.zip").write_bytes(zipped(files))
    return arena("league", "add", contest, contest.parent / "download.zip", code=code).stdout


def roster(contest, text=None):
    if text:
        (contest.parent / "class.csv").write_text(text)
    done = arena("league", "roster", contest, *[contest.parent / "class.csv"] * bool(text), "--format", "json")
    return {row["id"]: row for row in json.loads(done.stdout)["roster"]} | {"said": " ".join(done.stderr.split())}


def counts(rows):
    return [rows[key]["counts"] for key in "123"]


def feedback(contest):
    arena("league", "feedback", contest, "--output", contest.parent / "pages")
    with (contest.parent / "pages/marks.csv").open(encoding="utf-8-sig") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def mark(contest, *yardsticks):
    flags = [word for name in yardsticks for word in ("--against", f"{name}=50%")]
    return arena("league", "mark", contest, *flags, "--games", 4, "--format", "json")


def test_a_list_adds_and_updates_and_names_who_is_absent(contest):
    links = links_of(contest)
    said = roster(contest, "id,name\n4,Late Joiner\n")["said"]
    assert "First (1), Second (2) and Third (3)" in said and f"arena league retire {contest} 1" in said
    rows = roster(contest, "name,id\nThird,3\nRenamed,2\nFirst,01\nLate Joiner,4\n")
    assert (rows["2"]["name"], rows["2"]["alias"], rows["2"]["deadline"][:10]) == ("Renamed", "b", "2099-06-01")
    assert {rows[key]["status"] for key in ("01", "2", "3", "4")} == {"missing"} and "Not in" not in rows["said"]
    assert [*links_of(contest).values()][:3] == [*links.values()]
    assert roster(contest, "id,name,deadline\n2,Renamed,\n")["2"]["deadline"] is None


def test_the_database_can_be_passed_on_without_the_links(contest):
    secrets = [link.rpartition("/")[2].encode() for link in links_of(contest).values()]
    holders = [path for path in contest.iterdir() if path.is_file() and secrets[0] in path.read_bytes()]
    assert [(path.name, path.stat().st_mode & 0o777) for path in holders] == [("links.json", 0o600)]


def test_a_team_has_its_members_newest_hand_in_and_when_it_parts_each_keeps_their_own(contest):
    hand_in(contest, (1, 10, GOOD), (2, 11, BETTER))
    rows = roster(contest, "id,name,team\n1,First,T\n2,Second,T\n3,Third,T\n")
    assert counts(rows) == ["b-v1"] * 3 and "First (1) joins the team T" in rows["said"]
    assert statuses(contest)["a-v1"] == "retired"
    assert counts(roster(contest, "id,name,team\n3,Third,\n2,Second,\n1,First,\n")) == ["a-v1", "b-v1", None]
    rows = roster(contest, "id,name,alias\n1,First,new\n")
    assert (rows["1"]["alias"], rows["1"]["counts"]) == ("new", "a-v1")
    (contest.parent / "class.csv").write_text("id,name,alias\n3,Third,new\n")
    assert "alias new is that of" in arena("league", "roster", contest, contest.parent / "class.csv", code=2).stderr


def test_an_undo_restores_what_was_and_a_retired_version_stays_so(contest):
    hand_in(contest, (1, 10, GOOD), (1, 11, BETTER))
    assert arena("league", "retire", contest, "a-v2").stdout == "Retired a-v2\na-v1 is active again\n"
    arena("league", "retire", contest, 1)
    assert arena("league", "retire", contest, 1, "--undo").stdout.endswith("\na-v1 is active again\n")
    assert "a-v2 is unchanged, and still retired" in hand_in(contest, (1, 12, BETTER))
    row = roster(contest)["1"]
    assert (row["counts"], row["hand_in"]) == ("a-v1", "retired") and "organiser has retired" in row["hand_in_reason"]


def test_every_view_says_that_the_newest_is_refused_until_a_good_one_comes_again(contest):
    hand_in(contest, (1, 10, GOOD), (1, 11, BROKEN))
    table = " ".join(arena("league", "roster", contest).stdout.split())
    assert "1 First a refused a-v1" in table and "First (1): a-v2 was turned away: it " in table
    row = feedback(contest)["1"]
    assert (row["counts"], row["hand_in"], row["flags"]) == (
        "a-v1",
        "refused",
        "its newest version, a-v2, does not play",
    )
    hand_in(contest, (1, 12, GOOD))
    row = feedback(contest)["1"]
    assert (row["counts"], row["hand_in"], row["flags"]) == ("a-v1", "playing", "")
    assert "Your latest version" not in (contest.parent / "pages/1.html").read_text()


def test_a_file_s_name_is_no_evidence_of_the_bundled_engines(contest):
    config = {
        "engines": [{"command": "./bot", "build": ["sh", "-c", "echo my_spline_engine.c:3: expected ; && false"]}]
    }
    assert "cannot use" not in hand_in(contest, (1, 10, {"arena.yaml": json.dumps(config)}), code=1)
    assert feedback(contest)["1"]["flags"] == ""


@pytest.mark.parametrize("command", ["mark", "final"])
def test_an_entry_whose_frozen_files_changed_is_set_aside_as_in_play(contest, command):
    hand_in(contest, (1, 10, GOOD), (1, 11, BETTER), (2, 12, GOOD))
    (contest / "entries/a-v2/bot.py").unlink()
    (contest / "entries/a-v2/bot.py").write_text(GOOD["bot.py"])
    done = mark(contest, "random") if command == "mark" else arena("league", "final", contest)
    assert "a-v2 was set aside: its files have changed: bot.py" in done.stderr
    played = {game["white"] for game in games_of(contest / ("marking" if command == "mark" else "final"))}
    assert played - {"random"} == {"a-v1", "b-v1"}


def test_a_withdrawn_member_of_a_team_gets_no_points_in_any_view(contest):
    roster(contest, "id,name,team\n1,First,red\n2,Second,red\n")
    hand_in(contest, (1, 10, GOOD))
    arena("league", "retire", contest, 2)
    command = "league", "mark", contest, "--against", "greedy=99%:7", "--games", 100
    rows = json.loads(arena(*command, "--format", "json").stdout)["marks"]
    assert [row["points"] for row in rows[:2]] == [0, None]
    assert [line.split()[-1] == "0" for line in arena(*command).stdout.splitlines()[1:3]] == [True, False]
    assert [feedback(contest)[key]["points"] for key in "12"] == ["0", ""]


def test_where_the_games_only_repeat_themselves_the_score_decides_the_points(contest):
    files = {"bot.py": "from spline_protocol import run\nrun(lambda position, search: position.legal_moves()[0])\n"}
    hand_in(contest, (1, 10, files))
    (twin := contest.parent / "twin.zip").write_bytes(zipped(files))
    arena("league", "add", contest, twin, "--name", "twin")
    said = arena("league", "mark", contest, "--against", "twin=40%:1", "--against", "twin=60%:10").stdout
    row = feedback(contest)["1"]
    assert (row["twin-v1 40% result"], row["twin-v1 60% result"], float(row["points"])) == ("close", "close", 1)
    assert "its score decides" in said and "then the score decides" in (contest.parent / "pages/1.html").read_text()


def test_a_contest_that_is_carried_over_keeps_a_roster(contest):
    said = arena("league", "init", again := contest.parent / "again", "--from", contest, "--set", "roster=null", code=2)
    assert "keeps a roster" in said.stderr and not again.exists()


def test_no_stale_mark_is_exported_and_void_games_are_replaced(contest):
    hand_in(contest, (1, 10, GOOD))
    both = mark(contest, "random", "greedy").stdout
    games = games_of(contest / "marking")
    mark(contest, "greedy")
    row = feedback(contest)["1"]
    assert row["greedy result"] and "random result" not in row
    assert (mark(contest, "random", "greedy").stdout, games_of(contest / "marking")) == (both, games)
    against = [game["id"] for game in games if "random" in (game["white"], game["black"])]
    arena("league", "void", contest / "marking", against[1], "--reason", "a backup")
    row = feedback(contest)["1"]
    assert row["greedy result"] and row["random result"] == ""
    assert json.loads(mark(contest, "random").stdout)["marks"][0]["against"]["random"]["games"] == 4
    assert len(games_of(contest / "marking")) == len(games) + 2
