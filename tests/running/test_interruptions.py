import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from support.cli import ARENA, arena, play, write_config
from support.processes import BOT, Family, bot, stored_count, stored_games, untimed, wait_until, wrapped_stubborn_bot

QUICK = {"limit": {"nodes": 1}, "openings": "random", "concurrency": 2}
STUCK = {**QUICK, "engines": [wrapped_stubborn_bot("stubborn"), bot("thinker", "silent")]}


def thinking_config(folder):
    """A config whose engines stay in their first move, and a file that shows when they are there."""
    log = folder / "log"
    log.touch()
    engines = [{**engine, "env": {"BOT_LOG": str(log)}, "outputs": [str(log)]} for engine in STUCK["engines"]]
    return write_config(folder, **{**STUCK, "engines": engines}), lambda: log.read_text().count(" go ") >= 3


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_during_a_long_move(tmp_path, number):
    family, (config, thinking) = Family(), thinking_config(tmp_path)
    with family.arena("run", config, "--out", tmp_path / "my run") as process:
        wait_until(thinking)
        os.killpg(process.pid, number)
        out, errors = process.communicate(timeout=20)
    assert process.returncode == 130
    assert family.alive() == []
    assert "thinker" in out
    assert f"arena resume '{tmp_path}/my run'" in errors
    assert "Traceback" not in errors
    assert stored_games(tmp_path / "my run") == []


@pytest.mark.parametrize("stage", ["command", "build"])
def test_an_interrupt_while_an_engine_starts_or_builds(tmp_path, stage):
    family = Family()
    config = write_config(tmp_path, engines=[{**bot("a"), stage: "sh -c 'sleep 300; :'"}, bot("b")])
    with family.arena("run", config, cwd=tmp_path) as process:
        wait_until(lambda: family.alive("sleep 300"))
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode == 130
    wait_until(lambda: not family.alive(), 10)


@pytest.mark.parametrize("victim", ["the arena", "a worker"])
def test_sigkill_leaves_no_process(tmp_path, victim):
    family, (config, thinking) = Family(), thinking_config(tmp_path)
    with family.arena("run", config, cwd=tmp_path) as process:
        wait_until(thinking)
        (process if victim == "the arena" else family.alive("local_worker")[0]).kill()
        errors = process.communicate(timeout=20)[1]
    wait_until(lambda: not family.alive(), 10)
    if victim == "a worker":
        assert process.returncode == 1
        assert "a worker process ended: killed by SIGKILL" in errors
        assert "arena resume" in errors


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda number: number.name)
def test_a_signal_to_a_worker_stops_the_run_with_no_traceback(tmp_path, number):
    family, (config, thinking) = Family(), thinking_config(tmp_path)
    with family.arena("run", config, cwd=tmp_path) as process:
        wait_until(thinking)
        family.alive("local_worker")[0].send_signal(number)
        errors = process.communicate(timeout=20)[1]
    assert (process.returncode, "Traceback" in errors) == (1, False)
    assert f"a worker process ended: killed by {number.name}" in errors
    wait_until(lambda: not family.alive(), 10)


SIGNALS_BY_FORMAT = {
    "round-robin": [signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM],
    "swiss": [signal.SIGKILL, signal.SIGINT],
    "knockout": [signal.SIGTERM, signal.SIGKILL],
}


@pytest.mark.parametrize("format_name", SIGNALS_BY_FORMAT)
def test_a_run_killed_again_and_again_equals_an_unbroken_one(tmp_path, format_name):
    engines = [bot(name, "slow", 0.002) for name in "abc"]
    config = write_config(tmp_path, **QUICK, format=format_name, games=60, engines=engines)
    arena("run", config, "--out", tmp_path / "whole")
    family, chance, run, kept = Family(), random.Random(format_name), tmp_path / "broken", []
    for number in SIGNALS_BY_FORMAT[format_name]:
        call = ("resume", run) if (run / "run.sqlite").exists() else ("run", config, "--out", run)
        with family.arena(*call) as process:
            if chance.random() < 0.25:
                wait_until(lambda: family.alive("guardian") or process.poll() is not None)
            else:
                wait_until(lambda before=kept: stored_count(run) > len(before) or process.poll() is not None)
            time.sleep(chance.uniform(0, 0.1))
            process.send_signal(number)
            assert "Traceback" not in process.communicate(timeout=20)[1]
        wait_until(lambda: not family.alive(), 10)
        games = stored_games(run) if (run / "run.sqlite").exists() else []
        # Times differ whenever a game is played again.
        assert all(game in games for game in kept)
        kept = games
    assert kept
    arena("resume", run)
    assert untimed(stored_games(run)) == untimed(stored_games(tmp_path / "whole"))


def test_a_live_run_refuses_a_second_arena_but_can_be_read(tmp_path):
    family, (config, thinking), run = Family(), thinking_config(tmp_path), tmp_path / "run"
    with family.arena("run", config, "--out", run):
        wait_until(thinking)
        assert "another arena is running" in arena("resume", run, code=1).stderr
        assert "arena resume" in arena("run", config, "--out", run, code=2).stderr
        assert "thinker" in arena("ratings", run).stdout
        arena("report", run)
        assert "thinker" in (run / "report.html").read_text()


def test_resume_refuses_a_changed_engine_unless_forced_and_needs_no_config(tmp_path):
    shutil.copy(BOT, tmp_path / "bot.py")
    (tmp_path / "book.txt").write_text("1a1 1b1\n")
    (tmp_path / "weights").write_text("1")
    mine = {"name": "mine", "command": "{python} -IS bot.py slow 0.01", "files": ["weights"]}
    config, run = write_config(tmp_path, **QUICK | {"openings": "book.txt"}, engines=[mine, bot("b")]), tmp_path / "run"
    config = config.rename(config.with_stem("all"))  # So it has no folder of its own, and plays where it lies.
    with Family().arena("run", config, "--out", run):
        wait_until(lambda: stored_count(run))
    config.unlink()
    (tmp_path / "book.txt").unlink()
    for name in ("bot.py", "weights"):
        with (tmp_path / name).open("a") as file:
            file.write("\n")
    assert "engine mine has changed since the run began: bot.py, weights" in arena("resume", run, code=1).stderr
    arena("resume", run, "--force")
    remark = r"mine changed after \d+ games? of the run \(bot.py, weights\), which was resumed with --force"
    assert re.search(remark, arena("ratings", run, env={"COLUMNS": "200"}).stdout)
    assert [game.moves[:2] for game in stored_games(run)] == [["1a1", "1b1"]] * 40
    assert "nothing to play" in arena("resume", run).stderr


def test_a_full_disk_stops_the_run_and_loses_nothing(tmp_path):
    config, run = write_config(tmp_path, **QUICK, games=400, engines=[bot("a"), bot("b")]), tmp_path / "run"
    full = arena("run", config, "--out", run, code=1, preexec_fn=limit(resource.RLIMIT_FSIZE, 150_000))
    assert f"cannot write to {run}" in full.stderr
    kept = stored_games(run)
    assert 0 < len(kept) < 400
    arena("resume", run)
    games = stored_games(run)
    assert len(games) == 400
    assert all(game in games for game in kept)


def limit(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


@pytest.mark.skipif(not shutil.which("bwrap"), reason="a read-only mount needs bubblewrap")
def test_a_read_only_folder_can_be_read_and_refuses_writing_clearly(tmp_path):
    run = play(tmp_path, **QUICK, games=2, engines=[bot("a"), bot("b")])
    read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", tmp_path, tmp_path, "--chdir", tmp_path, *ARENA]
    assert len(subprocess.check_output([*read_only, "games", run, "--format", "jsonl"]).splitlines()) == 2
    for call in (["run", "arena.yaml"], ["run", "arena.yaml", "--out", "new"], ["resume", run]):
        done = subprocess.run([*read_only, *call], capture_output=True, text=True)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False)
        assert "Read-only file system" in done.stderr


def test_too_few_descriptors_are_refused_and_just_enough_suffice(tmp_path):
    config = write_config(tmp_path, concurrency=8, games=8, limit={"movetime": "30s"}, engines=[bot("a"), bot("b")])
    refused = arena("run", config, cwd=tmp_path, code=2, preexec_fn=limit(resource.RLIMIT_NOFILE, 39))
    assert "concurrency 8 needs 40 file descriptors" in refused.stderr

    def on_one_core():
        limit(resource.RLIMIT_NOFILE, 40)()
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    done = arena("run", config, "--out", tmp_path / "run", preexec_fn=on_one_core)
    assert "more than the usable cores" in done.stderr
    assert [game.reason for game in stored_games(tmp_path / "run")] == ["line"] * 8


def test_forfeit_after_forfeit_in_a_schedule_of_ten_million_games_uses_no_more_and_more(tmp_path):
    script = "read _; echo ugiok; while read word _; do case $word in isready) echo readyok;; go) exit 1;; esac; done"
    engines = [bot("good"), {"name": "crasher", "command": ["sh", "-c", script]}]
    config = write_config(
        tmp_path, games=10_000_000, concurrency=1, openings="none", limit={"nodes": 1}, engines=engines
    )
    family, usage = Family(), []
    with family.arena("run", config, "--out", tmp_path / "run") as process:
        for games in (20, 220):
            wait_until(lambda wanted=games: stored_count(tmp_path / "run") >= wanted)
            ours = [psutil.Process(process.pid), min(family.alive("local_worker"), key=lambda p: p.pid)]
            usage.append(
                (len(ours[0].children(True)), sum(p.num_fds() for p in ours), sum(p.memory_info().rss for p in ours))
            )
    (_, descriptors, memory), (processes, later_descriptors, later_memory) = usage
    assert processes <= 6, "a worker and two engines, each with its guardian"
    assert later_descriptors <= descriptors + 8
    assert later_memory < memory + 10 * 2**20 < 200 * 2**20
    assert {game.reason for game in stored_games(tmp_path / "run")} == {"crash"}


def test_resume_keeps_a_program_whose_build_differs_each_time(tmp_path):
    stamped = {
        "command": "{python} -IS made.py slow 0.005",
        "build": ["sh", "-c", f"(cat '{BOT}'; echo '#' $$) > made.py"],
    }
    config, run = write_config(tmp_path, **QUICK, engines=[stamped, bot("b")]), tmp_path / "run"
    with Family().arena("run", config, "--out", run):
        wait_until(lambda: stored_count(run))
    assert "Building" not in arena("resume", run).stderr
    assert stored_count(run) == 40


def test_pausing_the_whole_machine_causes_no_forfeit(tmp_path):
    (log := tmp_path / "log").touch()
    # It needs a moment more once it is woken, so its answer is not simply waiting in the pipe.
    engines = [bot("a", "slow-after-a-pause", env={"BOT_LOG": str(log)}, outputs=["log"]), bot("b")]
    config = write_config(tmp_path, games=2, concurrency=1, openings="none", limit={"movetime": "2s"}, engines=engines)
    family = Family()
    with family.arena("run", config, "--out", tmp_path / "run") as process:
        wait_until(lambda: " go " in log.read_text())
        paused = family.alive()
        for each in paused:
            each.suspend()
        time.sleep(2.5)
        for each in paused:
            each.resume()
        process.communicate(timeout=60)
    assert [game.reason for game in stored_games(tmp_path / "run")] == ["line", "line"]


def test_an_interrupt_that_lands_in_a_finaliser_is_not_lost():
    script = """
import signal, time
from spline_arena.cli import main, schema

class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

def job():
    Finalised()
    time.sleep(30)

schema.command.callback = job
main()
"""
    done = subprocess.run([sys.executable, "-c", script, "schema"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")
