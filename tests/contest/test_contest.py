"""The manual's commands, on a download as Canvas gives it."""

import csv
import json
import re
import shlex
import shutil

import pytest

from spline_arena.report.feedback import MARKING_IDS
from support.browser import browser_tab
from support.cli import arena, games_of
from support.data import ROOT
from support.leagues import bot_files, records, zipped

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="bwrap is not on PATH")

SHORTER = {
    "games: 40": "games: 2\nengines: [{builtin: greedy}, {name: alphabeta-10k, builtin: random}]",
    "{movetime: 100ms}": "{nodes: 1}",
    "play contest": "play contest --games 40",
    "35%:60": "2%:60",
    "45%:40": "98%:40 --against greedy=90% --games 20",
}
ROSTER = """Spring class
Student;ID;Section;Team;Alias
    Points Possible;;;;
"Firstperson, Zoë";3143;A;;
=Secondperson;3144;A;;Quick one
Thirdperson;3145;A;Teamname;
Fourthperson;3146;A;teamname;
Fifthperson;3147;A;;
Sixthperson;3148;A;;
Seventhperson;3149;A;;
Eighthperson;3150;A;;
"""
GRADES = """Student,ID,Section,Bot (77)
    Points Possible,,,100.00
"Firstperson, Zoë",3143,A,
Thirdperson,3145,A,
Fourthperson,3146,A,
Eighthperson,3150,A,
Visitor,9999,A,7.00
"""
CHEATS = "import spline_protocol, spline_rules\nfrom spline_engine.players import greedy\n"
BOASTS = 'say("info nodes 5000")\n    move = chooser.choice(legal())'
DISPUTE = "games", "contest/marking", "--engine", "3143", "--format", "jsonl"
PRIVATE = r"[a-z]person|31[45]\d\D|[Tt]eamname|secretfile|secretnote"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("teacher")
    page = (ROOT / "docs/contest.md").read_text(encoding="utf-8")
    for old, new in SHORTER.items():
        assert old in page
        page = page.replace(old, new)
    (home / "contest.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    (home / "class.csv").write_text(ROSTER, encoding="utf-8-sig")
    boaster = {name: text.replace("move = chooser.choice(legal())", BOASTS, 1) for name, text in bot_files().items()}
    download = {
        "firstpersonzoe_LATE_3143_902_secretfile-1.zip": zipped(bot_files(remark="second", inside="hw3/bot/")),
        "firstpersonzoe_3143_901_secretfile.zip": zipped(bot_files(remark="first")),
        "secondperson_3144_903_bot.zip": zipped(boaster),
        "fourthperson_3146_904_bot.zip": zipped(bot_files(remark="second")),
        "fifthperson_3147_905_bot.py": CHEATS,
        "sixthperson_3148_906_bot.zip": zipped({"arena.yaml": "engines: [{builtin: alphabeta}]"}),
        "seventhperson_3149_907_bot.zip": b"not a zip",
        "visitor_9999_908_bot.zip": zipped(bot_files()),
    }
    (home / "submissions.zip").write_bytes(zipped(download))
    (home / "grades.csv").write_text(GRADES, encoding="utf-8")
    printed = {}
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
        words = shlex.split(line, comments=True)[1:]
        done = arena(*words, *["--note", "secretnote"] * ("add" in words), cwd=home)
        printed[words[1]] = done.stdout + done.stderr
    (home / "printed.json").write_text(json.dumps(printed))
    return home


def printed_by(home, command):
    return " ".join(json.loads((home / "printed.json").read_text())[command].split())


def rows_of(home):
    assert (home / "feedback/marks.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    with (home / "feedback/marks.csv").open(encoding="utf-8-sig") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def test_everybody_has_a_row_with_their_newest_version_and_their_flags(home):
    rows = rows_of(home)
    assert {id: row["status"] for id, row in rows.items()} == {
        **dict.fromkeys(["3143", "3144", "3145", "3146"], "active"),
        **dict.fromkeys(["3147", "3148", "3149"], "disqualified"),
        "3150": "missing",
    }
    assert (rows["3143"]["name"], rows["3144"]["name"]) == ("Firstperson, Zoë", "'=Secondperson")
    assert (rows["3143"]["entry"][-3:], rows["3144"]["entry"]) == ("-v2", "Quick one-v1")
    assert rows["3145"]["entry"] == rows["3146"]["entry"] and rows["3145"]["page"] == "Teamname.html"
    assert rows["3143"]["flags"] == "late; same files as 3145 and 3146; no time limit"
    assert rows["3144"]["flags"] == "overruns its nodes; no time limit"
    assert rows["3147"]["flags"] == "tried to use the bundled engines" and "only bundled ones" in rows["3148"]["reason"]
    assert "zip file cannot be read" in rows["3149"]["reason"]
    assert (rows["3143"]["greedy result"], rows["3150"]["greedy result"]) == ("fail", "")


def test_the_points_reach_the_site_s_sheet(home):
    rows = rows_of(home)
    for row in (row for row in rows.values() if row["counts"]):
        reached = [row[f"alphabeta-10k {share}% result"] != "fail" for share in (2, 98)]
        assert float(row["points"]) == 60 * reached[0] + 40 * reached[1]
        assert float(row["greedy low"]) <= float(row["greedy score"]) <= float(row["greedy high"]) < 0.9
    with (home / "filled.csv").open(encoding="utf-8") as file:
        filled = {row["ID"]: float(row["Bot (77)"]) for row in csv.DictReader(file)}
    earned = {key: float(rows[key]["points"]) for key in ("3143", "3145", "3146")}
    assert filled == earned | {"": 100, "3150": 0, "9999": 7} and min(earned.values()) > 0
    assert re.search(r"left as they were: Visitor \(9999\).*no row: =Secondperson", printed_by(home, "gradebook"))


def test_the_commands_say_what_needs_a_look(home):
    assert "every mark is flagged 'no time limit'" in printed_by(home, "init")
    assert "Not taken: submissions.zip/visitor_9999_908_bot.zip: nothing shows whose it is" in printed_by(home, "add")
    assert "Firstperson, Zoë (3143) and team Teamname handed in the same files" in printed_by(home, "add")
    assert "To publish it: arena league publish contest" in printed_by(home, "final")


def test_public_pages_show_aliases_alone(home):
    rows = rows_of(home)
    arena("report", "contest/final", "--public", "--output", "final.html", cwd=home)
    for page in ("standings.html", "final.html"):
        text = (home / page).read_text()
        assert rows["3143"]["alias"] in text and "Quick one" in text
        assert not re.search(PRIVATE.replace(r"31[45]\d\D|", ""), text)
        assert not any(rows[id]["alias"] in text for id in ("3147", "3148", "3149", "3150"))
    with browser_tab() as tab:
        tab.goto((home / "standings.html").as_uri())
        assert not re.search(PRIVATE, tab.inner_text("body"))
        tab.goto((home / "feedback/3143.html").as_uri())
        assert "greedy\tfail\t90%" in tab.inner_text("#marks")
        assert f"Marks: {float(rows['3143']['points']):g} of 100 points" in tab.inner_text("#marks")
        disputed = json.loads(arena(*DISPUTE, cwd=home).stdout.partition("\n")[0])["id"]
        tab.evaluate(f"location.hash = 'game={MARKING_IDS + disputed}'")
        tab.get_by_text(f"Game M{disputed}", exact=True).wait_for()
        assert set(re.findall(r"\w+person", tab.content())) == {"Firstperson"}
        tab.goto((home / "feedback/3150.html").as_uri())
        assert tab.inner_text(".headline") == "Nothing has been handed in."


def test_all_are_marked_on_the_same_openings_and_a_second_call_plays_nothing(home):
    before = games_of(home / "contest/marking")
    command = "league", "mark", "contest", "--against", "greedy=0.9", "--games", 20, "--format", "json"
    marks = {row["id"]: row for row in json.loads(arena(*command, cwd=home).stdout)["marks"]}
    assert games_of(home / "contest/marking") == before
    assert marks["3150"] == {"id": "3150", "name": "Eighthperson", "entry": None, "against": {}, "points": None}
    mark = marks["3143"]["against"]["greedy"]
    assert mark["result"] == "fail" and mark["low"] <= mark["score"] <= mark["high"] < 0.9 and mark["games"] < 20
    openings = {}
    for game in before:
        openings.setdefault((game["white"], game["black"]), []).append(game["moves"][: game["opening_plies"]])
    longest = max(openings.values(), key=len)
    assert len(openings) == 12 and all(each[0] in longest for each in openings.values())
    assert len(games_of(home / "contest")) == 40


def test_the_same_download_again_adds_nothing(home):
    before = records(home / "contest")
    assert "7 unchanged, 1 not taken" in arena("league", "add", "contest", "submissions.zip", cwd=home).stdout
    assert records(home / "contest").keys() == before.keys()


def test_a_successor_has_the_roster_and_the_entries_and_knows_their_files(home, tmp_path):
    new, kept = tmp_path / "new", ("name", "status", "version", "added", "note", "ids")
    arena("league", "init", new, "--from", home / "contest", "--set", "limit.nodes=2")
    before, after = (
        json.loads(arena("league", "list", at, "--format", "json").stdout) for at in (home / "contest", new)
    )
    assert [[row.get(key) for key in kept] for row in after["entries"]] == [
        [row.get(key) for key in kept] for row in before["entries"]
    ]
    assert arena("league", "roster", new).stdout == arena("league", "roster", home / "contest").stdout
    assert {(record.spec.limit.nodes, record.spec.sandbox) for record in records(new).values() if record.spec} == {
        (2, "folder")
    }
    assert "7 unchanged" in arena("league", "add", new, home / "submissions.zip").stdout
    arena("league", "play", new, "--games", 2)
    assert [game.get("fault") for game in games_of(new)] == [None, None]
