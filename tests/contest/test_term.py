"""A term's ordinary changes: hand-ins to settle, extensions, choices, and marks that are tried out or go stale."""

import json
import os
import shlex
from datetime import datetime

import pytest

from spline_arena.contest.flags import flags_of, lateness_of
from spline_arena.model.contest import HandIn, Person
from spline_arena.model.engine_record import EngineRecord
from spline_arena.model.league_state import Entrant
from spline_arena.starters.project import starter_files
from spline_arena.store import RunEditor, RunReader
from spline_arena.store.contest import save_hand_in
from spline_rules import get_game
from support.cli import arena
from support.hosting import needs_a_sandbox, new_contest
from support.leagues import bot_files, zipped
from support.processes import stored_games
from support.repositories import git

ROSTER = "id,name,alias\n1,Ann Jones,a\n2,Bo Smith,b\n"
DEADLINE = "2020-03-01T12:00:00+00:00"


@pytest.fixture
def contest(tmp_path):
    return new_contest(tmp_path, ROSTER, sandbox=False, deadline=DEADLINE, openings="hard")


def add(contest, files, *flags, code=0):
    (contest.parent / "the download.zip").write_bytes(zipped(files))
    return arena("league", "add", contest, contest.parent / "the download.zip", *flags, code=code).stdout


def run_what_follows(words, said):
    [command] = [line.partition(f"{words}: arena ")[2] for line in said.splitlines() if f"{words}: arena " in line]
    return arena(*shlex.split(command))


def counting(contest):
    with RunReader.open(contest) as run:
        return {alias: each.counting and each.counting.name for alias, each in run.state().entrants.items()}


def test_a_hand_in_that_is_listed_is_settled_by_the_command_beside_it(contest):
    files = {"jones final-2.zip": zipped(bot_files(remark="a")), "2_final-1.zip": zipped(bot_files())}
    shown = add(contest, files, "--dry-run")
    assert "Bo Smith (2)" in shown and counting(contest) == {"a": None, "b": None}
    run_what_follows("To give it to Ann Jones (1)", shown)
    assert "it was last given to Ann Jones (1)" in add(contest, files)
    assert counting(contest) == {"a": "a-v1", "b": "b-v1"}


def test_a_chosen_version_counts_until_that_is_undone(contest):
    versions = [{f"jonesann_1_{number}_bot.zip": zipped(bot_files(remark=number))} for number in (10, 11, 12)]
    add(contest, versions[0] | versions[1])
    assert "name one, such as a-v2" in arena("league", "choose", contest, "a", code=2).stderr
    arena("league", "choose", contest, "a-v1")
    add(contest, versions[2])
    assert counting(contest)["a"] == "a-v1"
    assert arena("league", "choose", contest, "a-v1", "--undo").stdout == "a-v3 counts\n"


@needs_a_sandbox
def test_an_extension_builds_a_late_upload_for_its_entrant_alone(tmp_path):
    contest = new_contest(tmp_path, ROSTER, deadline=DEADLINE)
    (contest / "hand-ins").mkdir(exist_ok=True)
    with RunEditor.reopen(contest) as run:
        for person in (1, 2):
            (contest / f"hand-ins/{person}.zip").write_bytes(zipped(bot_files()))
            save_hand_in(run, HandIn("bot.zip", "2020-03-02T00:00:00+00:00", people=(person,), file=f"{person}.zip"))
    assert "is before the deadline" in arena("league", "extend", contest, "2020-01-01", code=2).stderr
    assert "has the id 3" in arena("league", "extend", contest, "2020-03-03", "3", code=2).stderr
    assert "for Ann Jones (1) is 2020-03-03 23:59" in arena("league", "extend", contest, "2020-03-03", "1").stdout
    assert counting(contest) == {"a": "a-v1", "b": None}
    assert "for everybody is" in arena("league", "extend", contest, "2020-03-04").stdout
    assert counting(contest) == {"a": "a-v1", "b": "b-v1"}


def test_a_late_merge_does_not_hide_the_commit_that_was_in_time(contest, tmp_path, monkeypatch):
    def commit(day, files):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-{day}T00:00:00Z")
        for name, text in files.items():
            (clone / name).write_text(text)
        git(clone, "add", ".")
        git(clone, "commit", "-m", "work")

    (clone := tmp_path / "1").mkdir()
    git(clone, "init")
    commit("01-01", bot_files(remark="starter"))
    git(clone, "branch", "mate")
    commit("02-28", bot_files(remark="final"))
    git(clone, "tag", "pushed")
    git(clone, "checkout", "mate")
    commit("03-02", {"notes": ""})
    git(clone, "merge", "--no-edit", "pushed")
    arena("league", "add", contest, clone)
    assert (contest / "entries/a-v1/bot.py").read_text().endswith("# final\n")


@pytest.mark.parametrize(
    ("day", "known_by", "marked", "extended", "hours", "flag"),
    [
        (1, "files", None, False, 0, ""),
        (2, "receipt", None, False, 12, "late"),
        (2, "download", None, False, None, "time unknown, and may be late"),
        (2, "download", False, False, 0, ""),
        (9, "download", True, False, None, "late"),
        (9, "download", True, True, None, ""),
    ],
)
def test_lateness_says_no_more_than_is_known(day, known_by, marked, extended, hours, flag):
    hand_in = HandIn("bot.zip", f"2020-03-0{day}T00:00:00+00:00", known_by, marked_late=marked, entry="a-v1")
    deadline = datetime.fromisoformat(DEADLINE).replace(day=5 if extended else 1)
    entrant = Entrant("a", (Person("1", "A", "a"),), deadline, (hand_in,), (EngineRecord("a-v1", None),))
    assert lateness_of(entrant, DEADLINE)[1:] == (hours, flag)


def test_a_starter_and_a_limit_in_nodes_are_flagged(tmp_path):
    contest = new_contest(tmp_path, ROSTER, sandbox=False, limit={"nodes": 20, "movetime": "5s"})
    starter = starter_files("python", get_game())
    signed = starter | {"bot.py": f"# By Ann\n{starter['bot.py']}".replace("\n", "\r\n")}
    add(contest, {"1.zip": zipped(signed), "2.zip": zipped(starter | {"bot.py": f"{starter['bot.py']}\nidea = 1\n"})})
    with RunReader.open(contest) as run:
        assert flags_of(run) == {"a": ["an unchanged starter", "limit not enforced"], "b": ["limit not enforced"]}


def test_a_trial_says_what_it_changes_and_a_stale_mark_reaches_no_gradebook(contest, tmp_path):
    (tmp_path / "grades.csv").write_text("Identifier,Full name,Grade\nParticipant 1,Ann Jones,\n")
    filling = "league", "gradebook", contest, tmp_path / "grades.csv", "--column", "grade", "--output", tmp_path / "out"
    add(contest, {"1.zip": zipped(bot_files())})
    assert "no mark gives any points" in arena(*filling, code=2).stderr
    terms = "--against", "random=5%:2.5", "--against", "random=95%:10"
    real = json.loads(arena("league", "mark", contest, *terms, "--format", "json").stdout)["marks"][0]
    assert (real["against"]["random 95%"]["result"], real["points"]) == ("fail", 2.5)
    games = stored_games(contest / "marking")
    trial = arena("league", "mark", contest, "--against", "random=50%:10", "--games", 2).stderr
    assert "The mark random=5% is dropped for Ann Jones (1)" in trial
    assert "a trial of 2 games left Ann Jones (1) close; first run" in arena(*filling, code=2).stderr
    run_what_follows("To go back", trial)
    assert stored_games(contest / "marking") == games
    add(contest, {"jonesann_1_9_bot.zip": zipped(bot_files(remark="newer"))}, "--name", "1")
    refusal = arena(*filling, code=2).stderr
    assert "missing or stale for Ann Jones (1)" in refusal and not (tmp_path / "out").exists()
    run_what_follows("first run", refusal)
    arena(*filling)
    assert (tmp_path / "out").read_text().endswith("Ann Jones,2.5\n")


@needs_a_sandbox
@pytest.mark.parametrize("copes", [False, True])
def test_check_and_the_contest_agree_on_a_bot_that_writes_a_log(tmp_path, copes):
    logs = f"import contextlib\nwith contextlib.suppress({'OSError' * copes}): open('bot.log', 'w')\n"
    plays = "from spline_protocol import run\nrun(lambda position, search: position.legal_moves()[0])\n"
    (tmp_path / "1.zip").write_bytes(zipped({"bot.py": logs + plays}))
    assert "it wrote bot.log" in arena("check", tmp_path / "1.zip", code=int(not copes)).stdout
    arena("league", "add", new_contest(tmp_path, ROSTER), tmp_path / "1.zip", code=int(not copes))


@needs_a_sandbox
@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_an_entry_has_one_core_in_the_league_and_in_the_final(tmp_path):
    contest = new_contest(tmp_path, ROSTER)
    greedy = "say(f\"info nodes {len(__import__('os').sched_getaffinity(0))}\")\n    move = chooser.choice(legal())"
    files = {name: text.replace("move = chooser.choice(legal())", greedy, 1) for name, text in bot_files().items()}
    add(contest, {"1.zip": zipped(files), "2.zip": zipped(files)})
    arena("league", "play", contest, "--games", 8)
    arena("league", "final", contest, "--set", "games=2")
    for run in (contest, contest / "final"):
        assert {report for game in stored_games(run) for report in game.reports if report} == {"info nodes 1"}
