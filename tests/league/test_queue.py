"""The order in which hand-ins are built, and the locks that a build takes."""

import json
import subprocess
from contextlib import closing

import pytest

from spline_arena.league import queue
from spline_arena.league.league import open_league
from spline_arena.model.contest import EVERYBODY, HandIn
from spline_arena.store import contest as stored
from spline_arena.support.text import local_time
from support.cli import ARENA
from support.hosting import new_contest
from support.leagues import bot_files, statuses, submission, zipped
from support.processes import wait_until

HANGS = {"arena.yaml": json.dumps({"engines": [{"command": "./bot", "build": "sleep 599"}]})}
QUICKLY = dict.fromkeys(
    ("SECONDS_UNTIL_SLOW", "SECONDS_UNTIL_STOPPED", "TURN_SECONDS", "SECONDS_TO_FREE_THE_DISK"), 0.5
)


@pytest.fixture
def league(tmp_path, monkeypatch):
    for name, value in QUICKLY.items():
        monkeypatch.setattr(queue, name, value)
    monkeypatch.setattr(queue, "MOST_SLOW_BUILDS", 2)
    roster = "id,name,alias\n" + "".join(f"{number},Person {number},p{number}\n" for number in range(1, 8))
    with open_league(new_contest(tmp_path, roster, sandbox=False, deadline="2090-01-01")) as league, league.hosting():
        yield league


def upload(league, person, files, time=None):
    name = f"{stored.last_hand_in(league.run) + 1}.zip"
    (league.folder / "hand-ins" / name).write_bytes(zipped(files))
    stored.save_hand_in(league.run, HandIn("bot.zip", time or local_time(), people=(person,), file=name))


def with_a_build(script):
    files = bot_files()
    [engine] = json.loads(files["arena.yaml"])["engines"]
    return files | {"arena.yaml": json.dumps({"engines": [engine | {"build": ["sh", "-c", script]}]})}


def standing(league, person):
    entrant = league.run.state().entrants[f"p{person}"]
    return [entrant.status_of(hand_in) for hand_in in entrant.hand_ins]


def build_until(builder, is_done):
    while not is_done():
        assert builder.has_work()
        builder.take_a_turn()


def test_an_honest_upload_that_is_slow_too_passes_more_hanging_builds_than_may_run_and_nobody_is_blamed(league):
    for person in range(1, 7):
        upload(league, person, HANGS)
    upload(league, 7, with_a_build("sleep 1"))
    with closing(queue.Builder(league)) as builder:
        build_until(builder, lambda: standing(league, 7) == ["playing"])
        assert ["building"] in [standing(league, person) for person in range(1, 7)]
    assert [standing(league, person) for person in range(1, 7)] == [["waiting"]] * 6


def test_a_newer_upload_replaces_one_s_own_and_an_older_one_is_built_if_that_fails(league):
    upload(league, 1, HANGS)
    with closing(queue.Builder(league)) as builder:
        build_until(builder, lambda: standing(league, 1) == ["building"])
        upload(league, 1, bot_files())
        upload(league, 1, bot_files("exit"))
        build_until(builder, lambda: not builder.has_work())
    assert standing(league, 1) == ["replaced", "playing", "refused"]


def test_a_build_that_fails_on_a_full_disk_is_built_again_and_holds_nobody_up(league, tmp_path, monkeypatch):
    upload(league, 1, with_a_build(f"test -e {tmp_path}/room"))
    upload(league, 2, bot_files())
    with closing(queue.Builder(league)) as builder:
        with monkeypatch.context() as full:
            full.setattr(queue, "SPARE_BYTES", 1 << 60)
            build_until(builder, lambda: (standing(league, 1), standing(league, 2)) == (["waiting"], ["playing"]))
        (tmp_path / "room").touch()
        wait_until(builder.has_work)
        build_until(builder, lambda: standing(league, 1) == ["playing"])


def test_a_late_upload_is_kept_and_an_extension_makes_it_count(league):
    upload(league, 1, bot_files(), time="2090-06-01T00:00:00+00:00")
    with closing(queue.Builder(league)) as builder:
        assert (standing(league, 1), builder.has_work()) == (["late"], False)
        league.run.decide("extend", [EVERYBODY], "2091-01-01T00:00:00+00:00")
        build_until(builder, lambda: standing(league, 1) == ["playing"])
    league.run.undo("extend", [EVERYBODY])
    assert (standing(league, 1), statuses(league.folder)["p1-v1"]) == (["late"], "retired")


def test_the_organiser_s_own_entry_waits_for_a_turn_too(league, tmp_path):
    mine = submission(tmp_path / "bot", build=["sh", "-c", f"touch {tmp_path}/built; sleep 2.2"])
    command = [*ARENA, "league", "add", league.folder, mine, "--name", "mine"]
    with league.turn():
        adding = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert any("waiting for a turn" in line for line in adding.stderr)
        assert not (tmp_path / "built").exists()
    assert adding.communicate()[1].count("Building mine") == 1
    assert statuses(league.folder)["mine-v1"] == "active" and (tmp_path / "built").exists()


def test_the_locks_cannot_be_taken_in_the_other_order(league):
    with league.turn(), pytest.raises(AssertionError, match="before the turn"), league.entries():
        pass
