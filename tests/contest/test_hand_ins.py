"""Which of an entrant's hand-ins counts."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess

import pytest

from support.cli import ARENA, arena, write_config
from support.leagues import bot_files, records, statuses, submission, zipped
from support.processes import stored_games, wait_until
from support.repositories import git


@pytest.fixture
def contest(tmp_path):
    roster = "id,name,alias,deadline\nann,First,a,\nbob,Second,b,2020-06-01\ncy,Third,c,\n7,Fourth,d,\n"
    (tmp_path / "class.csv").write_text(roster)
    terms = {"roster": "class.csv", "deadline": "2020-03-01 12:00 UTC", "limit": {"nodes": 1}, "sandbox": False}
    arena("league", "init", "contest", write_config(tmp_path, **terms, engines=[{"builtin": "random"}]), cwd=tmp_path)
    return tmp_path / "contest"


def add(contest, files, *flags, code=0):
    (contest.parent / "download.zip").write_bytes(zipped(files))
    return arena("league", "add", contest, contest.parent / "download.zip", *flags, code=code).stdout


def playing(contest, alias):
    [record] = [record for record in records(contest).values() if record.family == alias and record.status == "active"]
    return (contest / "entries" / record.name / "bot.py").read_text().splitlines()[-1].removeprefix("# ")


def test_a_clone_is_taken_at_its_last_commit_before_its_deadline(contest, tmp_path, monkeypatch):
    for login, months in {"ann": (1, 2, 4), "bob": (1, 4, 7), "cy": (4,)}.items():
        clone = tmp_path / "class" / f"hw-{login}"
        clone.mkdir(parents=True)
        git(clone, "init")
        for month in months:
            for name, text in bot_files(remark=f"{login} {month}").items():
                (clone / name).write_text(text)
            monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-{month:02}-10T00:00:00Z")
            git(clone, "add", ".")
            git(clone, "commit", "-m", "work")
    archive = shutil.make_archive(tmp_path / "download", "zip", tmp_path, "class")
    said = arena("league", "add", contest, archive).stdout
    assert "c-v1 was turned away: it has no commit from before" in said and said.count("deadline are left out") == 2
    assert (playing(contest, "a"), playing(contest, "b")) == ("ann 2", "bob 4")
    assert "3 unchanged" in arena("league", "add", contest, *(tmp_path / "class").iterdir()).stdout
    git(tmp_path / "class/hw-ann", "reset", "--hard", "HEAD~2")
    assert "older than the one that counts" in arena("league", "add", contest, tmp_path / "class").stdout
    assert playing(contest, "a") == "ann 2"


def test_an_older_download_does_not_bring_an_older_version_back(contest):
    versions = {
        number: {f"fourth_7_{number}_bot.zip": zipped(bot_files(remark=str(number)))} for number in (10, 11, 12)
    }
    for number in (10, 12, 10, 11, 12):
        add(contest, versions[number])
    assert (playing(contest, "d"), len(records(contest))) == ("12", 4)
    add(contest, {"fourth_7_13_bot.zip": versions[10]["fourth_7_10_bot.zip"]})
    assert playing(contest, "d") == "10"


def test_downloads_with_no_numbers_count_by_their_times_in_any_order(contest, tmp_path):
    for minute in range(3):
        file = tmp_path / f"download{minute}x/Fourth_7_assignsubmission_file_bot.py"
        file.parent.mkdir()
        file.write_text(bot_files(remark=str(minute))["bot.py"])
        config = file.with_name("Fourth_7_assignsubmission_file_arena.yaml")
        config.write_text(bot_files()["arena.yaml"])
        for path in (file, config):
            os.utime(path, (10**9 + 60 * minute,) * 2)
    arena("league", "add", contest, tmp_path / "download2x", tmp_path / "download0x")
    assert "d-v2 is newer, and counts" in arena("league", "add", contest, tmp_path / "download1x").stdout
    assert playing(contest, "d") == "2"


def test_hand_ins_of_the_same_time_are_not_guessed_between(contest, tmp_path):
    for name in ("ann-x", "ann-y"):
        for path in submission(tmp_path / "all" / name, files={"notes.txt": name}).iterdir():
            os.utime(path, (10**9, 10**9))
    assert "which of theirs is the newest" in arena("league", "add", contest, tmp_path / "all", code=1).stdout
    said = arena("league", "add", contest, tmp_path / "all/ann-y", "--name", "ANN").stdout
    assert "First (ann), from ann-y: Added a-v1" in said


def test_a_copy_is_found_after_its_original_has_been_improved(contest):
    first, second = (zipped(bot_files(remark=remark)) for remark in ("first", "second"))
    said = add(contest, {"fourth_7_10_bot.zip": first, "fourth_7_11_bot.zip": second, "ann.zip": first})
    assert "First (ann) and Fourth (7) handed in the same files" in said


def test_a_withdrawn_entrant_stays_so(contest, tmp_path):
    add(contest, {"ann.zip": zipped(bot_files())})
    for person in ("ann", "bob"):
        assert "is withdrawn" in arena("league", "retire", contest, person).stdout
    arena("league", "roster", contest, tmp_path / "class.csv")
    new = {f"{person}.zip": zipped(bot_files(remark="new")) for person in ("ann", "bob")}
    assert add(contest, new, code=1).count("is withdrawn") == 2
    assert "undo that first" in arena("league", "retire", contest, "a-v1", "--undo", code=2).stderr
    assert statuses(contest) == {"random": "active", "a-v1": "retired"}
    arena("league", "retire", contest, "ann", "--undo")
    roster = json.loads(arena("league", "roster", contest, "--format", "json").stdout)["roster"]
    assert [row["status"] for row in roster] == ["active", "withdrawn", "missing", "missing"]
    add(contest, {"cy.zip": zipped(bot_files(remark="own"))})
    arena("league", "retire", contest, "ann")
    marked = arena("league", "mark", contest, "--against", "random=50%", "--games", 2).stdout
    assert marked.endswith("Flagged 'no time limit': Third (cy)\n")


def test_a_new_version_with_no_games_is_not_left_out_in_silence(contest, tmp_path):
    add(contest, {f"{person}.zip": zipped(bot_files(remark=person)) for person in ("ann", "bob", "cy")})
    arena("league", "play", contest, "--games", 24)
    (tmp_path / "ann.zip").write_bytes(zipped(bot_files(remark="better")))
    arena("league", "add", contest, tmp_path / "ann.zip")
    for command in (("final", contest, "--top", 2), ("feedback", contest, "--output", tmp_path / "pages")):
        assert "a-v2 would have no rank" in arena("league", *command, code=2).stderr
    said = arena("league", "final", contest, "gauntlet", "--set", "games=2").stderr
    assert "too few games of" in said and "the highest rated, against each of the others" in " ".join(said.split())


def test_the_exports_and_the_closing_words_rank_only_the_versions_that_count(contest):
    add(contest, {f"{person}.zip": zipped(bot_files(remark=person)) for person in ("ann", "bob")})
    arena("league", "play", contest, "--games", 12)
    add(contest, {"ann.zip": zipped(bot_files(remark="better"))})
    said = arena("league", "play", contest, "--games", 12).stdout
    table = json.loads(arena("ratings", contest, "--format", "json").stdout)["engines"]
    ranks = {row["name"]: row["rank"] for row in table}
    assert (ranks["random"], ranks["a-v1"], {ranks["a-v2"], ranks["b-v1"]}) == (None, None, {1, 2})
    assert re.search(rf"^a-v2 is #{ranks['a-v2']} of 2,", said, re.M)
    rows = csv.DictReader(arena("ratings", contest, "--format", "csv").stdout.splitlines())
    assert {row["name"]: int(row["rank"]) if row["rank"] else None for row in rows} == ranks
    entries = json.loads(arena("league", "list", contest, "--format", "json").stdout)["entries"]
    assert {entry["name"]: entry["rank"] for entry in entries} == ranks


def test_an_interrupted_build_is_nobody_s_fault(contest, tmp_path):
    submission(tmp_path / "all/ann", build=["sh", "-c", f"touch {tmp_path}/building; sleep 100"])
    with subprocess.Popen([*ARENA, "league", "add", contest, tmp_path / "all"]) as adding:
        wait_until((tmp_path / "building").exists)
        adding.send_signal(signal.SIGINT)
        assert adding.wait(30) == 130
    assert list(records(contest)) == ["random"]


def test_marks_survive_an_interruption(contest, tmp_path):
    add(contest, {"ann.zip": zipped(bot_files("exit")), "bob.zip": zipped(bot_files())})
    command = ["league", "mark", contest, "--against", "random=50%", "--format", "json", "--games"]
    with subprocess.Popen([*ARENA, *command, "1000000"], stdout=subprocess.DEVNULL) as marking:
        wait_until(lambda: (contest / "marking/run.sqlite").exists() and len(stored_games(contest / "marking")) >= 4)
        marking.kill()
    before = stored_games(contest / "marking")
    marks = {row["id"]: row["against"] for row in json.loads(arena(*command, 4).stdout)["marks"]}
    assert (marks["bob"]["random"]["games"], marks["bob"]["random"]["result"]) == (4, "close")
    assert all(game in stored_games(contest / "marking") for game in before)
    assert "to add it: arena league add" in arena(*command[:3], "--against", "mcts=50%", code=2).stderr
    assert "as in greedy=90%" in arena(*command[:3], "--against", "random=150%", code=2).stderr
