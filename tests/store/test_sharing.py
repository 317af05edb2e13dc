"""Readers and writers of one run."""

import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace

import pytest

from spline_arena.model.engine_record import EngineRecord
from spline_arena.model.failure import Failure
from spline_arena.model.records import Match
from spline_arena.model.tournament import EngineSpec
from spline_arena.store import RunEditor, RunReader, RunWriter
from spline_arena.support.errors import ArenaError
from support.cli import ARENA, arena, write_config
from support.processes import Family, bot, stored_count
from support.runs import copy_of_stored_run, made_up_game, store_games, tournament_of

GAME = made_up_game(1, "a", "b", "white")


def test_all_that_is_stored_comes_back(tmp_path):
    reports = ["info depth 3 pv 1a1 1b1", *[None] * (len(GAME.reports) - 1)]
    games = [GAME._replace(reports=reports, cpu_us=(5, 0)), GAME._replace(id=3)]
    matches = [Match(1, "a", "b", 1, 2, 7, (("Hash", "1"),)), Match(2, "b", "a", 3, 2)]
    late = EngineRecord(
        "c-v2", EngineSpec("c-v2", ("./c",), base="/c"), arrived="2026-01-01T00:00:00+00:00", family="c", version=2
    )
    with RunWriter.create(tmp_path, tournament_of("ab"), [()]) as writer:
        writer.add_matches(matches)
        writer.add(games)
        with RunEditor.reopen(tmp_path) as editor:
            editor.add_engine(late)
            editor.add_engine(EngineRecord("d", None, failure=Failure("build", "it does not build")))
            editor.decide("retire", ["a"])
            editor.add_remark("Mind the gap.")
        writer.add([GAME._replace(id=4)])
    with RunReader.open(tmp_path) as run:
        assert list(run.games())[:2] == games
        assert (list(run.matches()), run.unfinished_matches(), run.last_planned_id()) == (matches, matches[:1], 4)
        assert [record.status for record in run.engine_records()] == ["retired", "active", "active", "disqualified"]
        assert (run.engine_records()[2], run.tournament.names, run.remarks()) == (
            replace(late, counts=True),
            ["a", "b", "c-v2"],
            ["Mind the gap."],
        )
    assert sorted(path.name for path in tmp_path.iterdir()) == [".lock", "run.sqlite"]


def test_a_pager_left_open_does_not_keep_a_resume_out(tmp_path):
    games = [GAME._replace(id=number) for number in range(1, 2001)]
    store_games(tmp_path, "ab", games, games=2002)
    with Family().arena("games", tmp_path, "--format", "jsonl") as reader:
        reader.stdout.readline()
        arena("resume", tmp_path, "--force")
        assert len(reader.stdout.readlines()) >= 1999
    assert stored_count(tmp_path) == 2002


def test_a_reader_of_a_live_run_sees_one_snapshot(tmp_path):
    with RunWriter.create(tmp_path, tournament_of("ab"), [()]) as writer, RunReader.open(tmp_path) as reader:
        writer.add([GAME])
        assert (reader.count(), writer.count()) == (0, 1)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="a read-only mount needs bubblewrap")
def test_a_read_only_copy_of_a_killed_run_has_the_games_in_its_log(tmp_path):
    with RunWriter.create(tmp_path / "live", tournament_of("ab"), [()]) as writer:
        writer.add([GAME])
        copy = shutil.copytree(writer.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm"))
    read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", copy, copy, *ARENA]
    assert len(subprocess.check_output([*read_only, "games", copy, "--format", "jsonl"]).splitlines()) == 1


@pytest.mark.parametrize("room", [300, 9000, 30_000])
def test_a_run_that_finds_the_disk_full_can_be_tried_again(tmp_path, room):
    config = write_config(tmp_path, games=2, limit={"nodes": 1}, engines=[bot("a"), bot("b")])
    call = "run", config, "--out", tmp_path / "run"
    # Python would cache a module's bytecode cut short, and then fail to import it.
    uncached = {"PYTHONDONTWRITEBYTECODE": "1"}
    full = arena(
        *call, code=1, env=uncached, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert "cannot write to" in full.stderr
    arena(*call)
    assert stored_count(tmp_path / "run") == 2


def test_an_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch):
    store_games(tmp_path, "ab", [])
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    with pytest.raises(ArenaError, match=r"needs SQLite 3\.24 or later"):
        RunReader.open(tmp_path)


def test_a_writer_waits_for_a_short_read_by_another_program(tmp_path):
    store_games(tmp_path, "ab", [], games=2)
    with closing(sqlite3.connect(tmp_path / "run.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM games").fetchall()
        with Family().arena("resume", tmp_path, "--force") as process:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(2)
            other.execute("COMMIT")
            assert process.wait() == 0


@pytest.mark.skipif(not shutil.which("bwrap"), reason="a small disk needs bubblewrap")
def test_a_league_is_read_on_a_full_disk_and_a_change_to_it_names_the_cause(tmp_path):
    league, disk = copy_of_stored_run("format-2-league", tmp_path), tmp_path / "disk"
    with closing(sqlite3.connect(league / "run.sqlite")) as database:
        database.execute("PRAGMA journal_mode = WAL")  # As an arena that was killed leaves it.
    room = (league / "run.sqlite").stat().st_size + 24 * 1024
    script = f'cp -r "{league}" "{disk}" && "$@" league list "{disk}/run" && "$@" league retire "{disk}/run" greedy'
    disk.mkdir()
    mounts = ["--dev-bind", "/", "/", "--size", str(room), "--tmpfs", disk]
    done = subprocess.run(["bwrap", *mounts, "sh", "-c", script, "sh", *ARENA], capture_output=True, text=True)
    assert "mcts-v1" in done.stdout
    assert "disk is full" in done.stderr


@pytest.mark.parametrize("version", [1, 2])
def test_those_who_have_an_old_run_open_go_on_when_another_arena_migrates_it(tmp_path, version):
    folder = copy_of_stored_run(f"format-{version}", tmp_path)
    with RunReader.open(folder) as reader, RunEditor.reopen(folder) as second:
        before = list(reader.games()), reader.engine_records()
        with RunEditor.reopen(folder) as first:
            first.add_remark("One.")
        assert (list(reader.games()), reader.engine_records()) == before
        second.add_remark("Two.")
    with RunReader.open(folder) as run:
        assert (run.remarks(), list(run.games()), len(list(run.grades()))) == (["One.", "Two."], before[0], 6)
