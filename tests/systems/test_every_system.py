"""The promises that hold on every system. CI runs this file under Wine too, against the installed Windows wheel."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from spline_arena import open_run

ON_WINDOWS = sys.platform == "win32"
ARENA = [sys.executable, "-m", "spline_arena"]
STORED_RUNS = Path(__file__).parents[1] / "data/runs"

FAULTY = """
import os, subprocess, sys, time
from spline_protocol import run

def choose(position, search):
    {fault}
    return position.legal_moves()[0]

run(choose, name="faulty")
"""
WITH_A_CHILD = (
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'], stdin=subprocess.DEVNULL); "
    "open(os.environ['PIDS'], 'a').write(f'{os.getpid()} {child.pid} '); time.sleep(99)"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (place := tmp_path / "José's bots 囲碁").mkdir()
    monkeypatch.chdir(place)
    return place


def arena(*words, code=0):
    done = subprocess.run([*ARENA, *words], input="", capture_output=True, encoding="utf-8")
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def games_of(run):
    return list(open_run(run).games())


def write_match(fault, games=2, **keys):
    """The config has CRLF, and the system's own separator in its command."""
    Path("my bot").mkdir()
    Path("my bot/bot.py").write_text(FAULTY.format(fault=fault), encoding="utf-8")
    engines = [{"name": "bot", "command": f'{{python}} "{Path("my bot/bot.py")}"', **keys}, {"builtin": "random"}]
    config = {"engines": engines, "games": games, "concurrency": 1, "limit": {"movetime": 300}}
    Path("match.yaml").write_text(json.dumps(config, indent=1), newline="\r\n")


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def press_ctrl_c(process):
    if not ON_WINDOWS:
        return process.send_signal(signal.SIGINT)
    at_its_console = (
        "import ctypes; windows = ctypes.windll.kernel32; windows.FreeConsole(); "
        f"assert windows.AttachConsole({process.pid}); "
        "windows.SetConsoleCtrlHandler(None, True); windows.GenerateConsoleCtrlEvent(0, 0)"
    )
    return subprocess.run([sys.executable, "-c", at_its_console], input=b"", capture_output=True, check=True)


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def test_the_main_job():
    table = arena("run", "round-robin.yaml", "--out", "run", "--set", "games=4")
    assert re.search(r"^1  perfect .* ± ", table, re.MULTILINE)
    assert "not compiled" not in table
    assert "mistake" in arena("grade", "run").lower()
    with subprocess.Popen([*ARENA, "serve", "run", "--port", "0"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as s:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", s.stdout.readline().decode())[0]
            assert b"round-robin" in build_opener(ProxyHandler({})).open(address, timeout=60).read()
        finally:
            s.kill()


@pytest.mark.parametrize(
    ("fault", "keys", "reason", "words"),
    [
        ("time.sleep(99)", {}, "time", "bestmove|answer|time"),
        ("print('déjà vu 囲', file=sys.stderr, flush=True); os._exit(3)", {}, "crash", "exit code 3(.|\n)*déjà vu 囲"),
        (
            "kept = b'1' * (200 << 20); time.sleep(99)",
            {"memory": "100MB", "limit": {"movetime": 9000}},
            "crash",
            "memory",
        ),
    ],
    ids=["hangs", "crashes", "outgrows its memory"],
)
def test_a_faulty_engine_forfeits(fault, keys, reason, words):
    write_match(fault, **keys)
    arena("run", "match.yaml", "--out", "run")
    assert [game.reason for game in games_of("run")] == [reason] * 2
    assert re.search(words, str(games_of("run")[0].fault))


@pytest.mark.parametrize("how", ["killed", "interrupted"])
def test_nothing_outlives_the_arena_and_the_run_resumes(how, folder, monkeypatch):
    monkeypatch.setenv("PIDS", str(pids := folder.parent / "pids"))
    write_match(f"if not os.path.exists(os.environ['PIDS']): {WITH_A_CHILD}", limit={"movetime": 60000})
    flags = subprocess.CREATE_NO_WINDOW if ON_WINDOWS else 0
    with subprocess.Popen(
        [*ARENA, "run", "match.yaml", "--out", "run"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        creationflags=flags,
    ) as playing:
        try:
            until(lambda: pids.exists() and pids.read_text())
            assert "another arena" in arena("resume", "run", code=1)
            if how == "interrupted":
                press_ctrl_c(playing)
                assert playing.wait(30) == 130
        finally:
            playing.kill()
    until(lambda: not any(is_alive(int(pid)) for pid in pids.read_text().split()))
    arena("resume", "run")
    assert [game.fault for game in games_of("run")] == [None, None]


@pytest.mark.parametrize("language", ["python", "c"])
def test_a_starter_plays_unchanged(language):
    arena("new", language, "my bot")
    arena("match", str(Path("./my bot").absolute()), "random", "--nodes", "50", "--games", "2", "--out", "run")
    assert [game.fault for game in games_of("run")] == [None, None]
    if language == "c":
        arena("check", "my bot")


def test_a_league_plays_without_a_sandbox():
    arena("new", "python", "bot")
    arena("league", "init", "ladder")
    arena("league", "add", "ladder", "bot")
    arena("league", "play", "ladder", "--games", "4")
    os.rename("ladder", "moved")
    assert len(games_of("moved")) >= 4


def test_a_run_from_linux_opens_by_its_name_as_it_was_printed():
    shutil.copytree(STORED_RUNS / "format-3", "a run & more")
    refusal = arena("run", "round-robin.yaml", "--out", "a run & more", code=2)
    command = f'"{sys.executable}" -m spline_arena ratings {refusal.partition("arena resume ")[2].strip()}'
    pasted = subprocess.run(command, shell=True, input="", capture_output=True, encoding="utf-8")
    assert "μ" in pasted.stdout, pasted.stderr


@pytest.mark.skipif(sys.platform == "linux", reason="Linux has them")
def test_the_sandbox_and_hosting_say_that_they_need_linux():
    assert "only on Linux" in arena("run", "round-robin.yaml", "--set", "sandbox=true", code=1)
    assert "only on Linux" in arena("league", "host", ".", code=2)
