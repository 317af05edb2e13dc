"""What an engine can reach in the sandbox, and where that can be had.

The engines reach only for files and listeners that these tests set up.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
import yaml

import spline_arena
from spline_arena.config.loader import load_config
from spline_arena.config.resolved import resolved_config
from spline_arena.model.events import ignore
from spline_arena.model.tournament import EngineSpec, Tournament
from spline_arena.process.launch import EngineRefused
from spline_arena.process.sandbox import view
from spline_arena.programs.build import build
from spline_arena.programs.snapshot import fingerprint
from spline_arena.running.copies import copy_engines
from spline_arena.starters.languages import LANGUAGES
from spline_arena.starters.project import starter_files
from spline_rules import get_game
from support.cli import arena, write_config
from support.data import TESTS
from support.engines import PATIENT, started
from support.processes import stored_games

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")

# It says which of the things in its arguments it can do, on stderr, and then stops.
PROBE = """
import json, os, signal, socket, sys
woken = []
def works(attempt):
    try:
        return bool(eval(attempt))
    except OSError:
        return False
json.dump([name for name, attempt in json.loads(sys.argv[1]).items() if works(attempt)], sys.stderr)
sys.exit(1)
"""


def lay_out(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(PROBE)


def what_works(spec, attempts, in_build=False):
    command = (*spec.command, json.dumps(attempts))
    with pytest.raises(EngineRefused) as raised:
        build(replace(spec, build=command), PATIENT) if in_build else started(replace(spec, command=command))
    return set(json.loads(next(line for line in str(raised.value).splitlines() if line.lstrip().startswith("["))))


def reading(*paths):
    return {str(path): f"open({str(path)!r}).read()" for path in paths}


@pytest.mark.parametrize("in_build", [False, True])
def test_an_engine_reaches_its_own_files_and_nothing_else(tmp_path, monkeypatch, in_build):
    own = ("alice/bot.py", "alice/data")
    others = ("bob/bot.py", "marks.csv", "home/diary", "results/a/run.sqlite", "alice/old/run.sqlite")
    lay_out(tmp_path, *own, *others)
    (tmp_path / "alice/link").symlink_to(tmp_path / "marks.csv")
    engines = [{"name": name, "dir": name, "command": "{python} -IS bot.py"} for name in ("alice", "bob")]
    spec = load_config(write_config(tmp_path, sandbox=True, engines=engines))[0].engines[0]
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PRIVATE", "1")
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as local:
        local.bind(f"\0{tmp_path}"[:100])
        local.listen()
        attempts = {
            **reading(*(tmp_path / name for name in (*own, *others, "alice/link"))),
            "network": f"socket.create_connection({server.getsockname()})",
            "local socket": f"not socket.socket(socket.AF_UNIX).connect({local.getsockname()})",
            "environment": "'PRIVATE' in os.environ",
            "process": f"os.path.exists('/proc/{os.getpid()}')",
            "write its own": "open('made', 'w')",
            "write temporary": f"open('/tmp/{tmp_path.name}.made', 'w')",
        }
        works = what_works(spec, attempts, in_build)
        assert works == {*(str(tmp_path / name) for name in own), "write temporary", *["write its own"] * in_build}
        assert not Path(f"/tmp/{tmp_path.name}.made").exists()
        del attempts["write temporary"]
        assert what_works(replace(spec, sandbox=None), attempts, in_build) == set(attempts)


def test_the_config_s_folder_is_hidden_even_among_the_system_s_files(tmp_path, monkeypatch):
    lay_out(tmp_path, "system", "app/bot.py", "app/marks.csv")
    tmp_path.chmod(0o755)
    monkeypatch.setattr(view, "SYSTEM_FOLDERS", (*view.SYSTEM_FOLDERS, tmp_path))
    spec = EngineSpec("bot", ("{python}", "-IS", "bot.py"), base=str(tmp_path / "app"), sandbox="files")
    assert what_works(spec, reading("../system", "bot.py", "marks.csv")) == {"../system", "bot.py"}


def test_an_engine_sees_no_more_when_the_run_s_own_config_is_played(tmp_path):
    lay_out(tmp_path, "course/bot.py", "course/marks.csv")
    engines = [{"command": "{python} -IS bot.py"}, {"builtin": "random"}]
    first, _ = load_config(write_config(tmp_path / "course", sandbox=True, engines=engines))
    (tmp_path / "run").mkdir()
    (tmp_path / "run/config.yaml").write_text(resolved_config(first, "none"))
    again, _ = load_config(tmp_path / "run/config.yaml")
    assert what_works(again.engines[0], reading("bot.py", "marks.csv")) == {"bot.py"}


def test_engines_that_share_a_folder_see_only_what_they_name_and_build_apart(tmp_path):
    lay_out(tmp_path, "all/alice.py", "all/bob.py", "all/net.bin")
    spoils = "sh -c 'echo built > made; echo spoilt > bob.py'"
    engines = [
        {"dir": "all", "command": "{python} -IS alice.py", "build": spoils, "files": ["net.bin"]},
        {"dir": "all", "command": "{python} -IS bob.py"},
    ]
    alice, bob = load_config(write_config(tmp_path, sandbox=True, engines=engines))[0].engines
    attempts = {
        **reading("alice.py", "net.bin", "made"),
        "bob": "len(open('bob.py').read()) > 9",
        "write": "open('x', 'w')",
    }
    alice, bob = (replace(spec, command=(*spec.command, json.dumps(attempts))) for spec in (alice, bob))
    (tmp_path / "run").mkdir()
    alice, bob = (each.spec for each in copy_engines(Tournament((alice, bob)), tmp_path / "run", False, ignore))
    for spec, expected in ((alice, '["alice.py", "net.bin", "made"]'), (bob, '["bob"]')):
        with pytest.raises(EngineRefused) as raised:
            started(spec)
        assert f"stderr:\n  {expected}\n" in str(raised.value)


def test_a_stranger_s_entry_cannot_name_its_way_out_or_raise_its_caps(tmp_path):
    lay_out(tmp_path, "entry/bot.py", "secret", "tools/bin/secret")
    command = ("{python}", "-IS", "bot.py")
    entry = EngineSpec("bot", command, base=str(tmp_path / "entry"), files=("..",), memory_bytes=1 << 40)
    entry = replace(entry, env={"A": "../secret", "PATH": str(tmp_path / "tools/bin")})
    spec = Tournament((), sandbox=True).on_its_terms(entry)
    assert what_works(spec, reading("bot.py", "../secret", "../tools/bin/secret")) == {"bot.py"}
    assert (spec.memory_bytes, list(fingerprint(spec))) == (None, ["bot.py"])
    with pytest.raises(EngineRefused, match="leads out of its own folder"):
        started(replace(spec, dir=".."))
    config = write_config(
        tmp_path, sandbox=True, engines=[{"builtin": "random", "sandbox": False}, {"builtin": "mcts"}]
    )
    with pytest.raises(spline_arena.ArenaError, match="sandbox"):
        load_config(config)


@pytest.mark.parametrize(
    ("script", "diagnosis"),
    [
        ("#!/bin/sh\r\necho ugiok\r\n", "that line ends in CRLF"),
        ("MZ\0\0 a program for Windows", "Exec format error"),
        ("#!/bin/sh\nexit 131\n", "exit code 131"),
        ("#!/bin/sh\nexit 139\n", "exit code 139"),
        ("#!/bin/sh\nkill -SEGV $$\n", "killed by SIGSEGV"),
    ],
)
@pytest.mark.parametrize("sandbox", [None, "folder"])
def test_a_failure_gets_the_diagnosis_that_it_gets_outside(tmp_path, sandbox, script, diagnosis):
    (tmp_path / "run.sh").write_bytes(script.encode())
    (tmp_path / "run.sh").chmod(0o755)
    with pytest.raises(EngineRefused, match=diagnosis):
        started(EngineSpec("bot", ("./run.sh",), base=str(tmp_path), sandbox=sandbox))


def test_there_is_a_user_and_no_other(tmp_path):
    lay_out(tmp_path, "bot.py")
    attempts = {
        "getuser": "__import__('getpass').getuser() == __import__('pwd').getpwuid(os.getuid()).pw_name",
        "others": "len(__import__('pwd').getpwall()) > 1",
    }
    spec = EngineSpec("bot", ("{python}", "-I", "bot.py"), base=str(tmp_path), sandbox="folder")
    assert what_works(spec, attempts) == {"getuser"}


def test_an_engine_cannot_arrange_to_be_woken_or_leave_its_cores(tmp_path):
    lay_out(tmp_path, "bot.py")
    libc = "__import__('ctypes').CDLL(None)"
    attempts = {
        "timer": f"{libc}.timer_create(1, None, __import__('ctypes').create_string_buffer(8)) == 0",
        "continue": "signal.signal(18, lambda *_: woken.append(1)) or os.kill(os.getpid(), 18) or woken",
        "uncounted memory": "os.memfd_create('hoard')",
    }
    if len(cores := os.sched_getaffinity(0)) > 1:
        attempts["cores"] = f"os.sched_setaffinity(0, [{min(cores)}]) or len(os.sched_getaffinity(0)) == 1"
    spec = EngineSpec("bot", ("{python}", "-I", "bot.py"), base=str(tmp_path))
    assert (what_works(spec, attempts), what_works(replace(spec, sandbox="files"), attempts)) == (set(attempts), set())


@pytest.mark.parametrize(
    ("refusal", "remedy"),
    [
        (None, "apt install bubblewrap"),
        ("No permissions to create a namespace", "does not allow user namespaces"),
        ("setting up uid map: Permission denied", "AppArmor.*apparmor_parser"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "AppArmor.*apparmor_parser"),
        ("Unknown option --disable-userns", "older than 0.8"),
    ],
)
def test_without_a_sandbox_nothing_is_built_or_run(tmp_path, monkeypatch, refusal, remedy):
    if refusal:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {refusal}' >&2; exit 1")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    marks = ["/bin/sh", "-c", "echo > ran"]
    config = write_config(tmp_path, sandbox=True, engines=[{"command": marks, "build": marks}, {"builtin": "random"}])
    with pytest.raises(spline_arena.ArenaError, match=f"(?s)cannot be had.*{remedy}"):
        spline_arena.play(config, out=tmp_path / "run")
    assert not (tmp_path / "ran").exists()


def test_every_starter_builds_and_plays_in_the_sandbox_within_256_mb(tmp_path):
    engines = [{"builtin": "random"}]
    for name, language in LANGUAGES.items():
        if not language.missing_tools():
            (tmp_path / name).mkdir()
            for path, text in starter_files(name, get_game()).items():
                (tmp_path / name / path).write_text(text.replace(" -O2", "").replace("rustc -O", "rustc"))
            own, *_ = yaml.safe_load((tmp_path / name / "arena.yaml").read_text())["engines"]
            engines.append(own | {"name": name, "dir": name})
    settings = {
        "format": "gauntlet",
        "games": 2,
        "concurrency": 1,
        "limit": {"nodes": 1},
        "timeouts": {"startup": "2min"},
    }
    arena(
        "run",
        write_config(tmp_path, sandbox=True, memory="256MB", **settings, engines=engines),
        "--out",
        "run",
        cwd=tmp_path,
    )
    assert [game.reason for game in stored_games(tmp_path / "run")] == ["line"] * 2 * (len(engines) - 1)


@pytest.mark.skipif(os.getuid() != 0, reason="needs root")
def test_under_root_an_entry_is_nobody_outside_the_sandbox_too(tmp_path):
    script = "echo id name $(ulimit -p) $(grep -c 'Cap[EPA]..:.0*$' /proc/self/status); echo ugiok\n"
    script += "read a; read b; echo readyok; read c"
    (tmp_path / "source").write_text(script)
    (tmp_path / "source").chmod(0o600)
    builds = ("sh", "-ec", "echo made >/dev/stderr; cp source bot; chmod 4700 bot")
    spec = EngineSpec("bot", ("sh", "bot"), base=str(tmp_path), sandbox="folder", build=builds)
    build(spec, PATIENT)
    assert (tmp_path.owner(), (tmp_path / "bot").owner()) == ("root", "root")
    assert not (tmp_path / "bot").stat().st_mode & 0o4000
    with started(spec) as engine:
        assert engine.reported_name == "1024 3"
        [program] = [each for each in psutil.Process().children(True) if each.cmdline()[1:] == ["bot"]]
        assert {*program.uids(), *program.gids()} == {65534}


@pytest.mark.skipif(os.getuid() != 0, reason="the other tests already run as an ordinary user")
def test_it_works_for_an_ordinary_user():
    """The arena is imported first, as its Python may be where only root can read it."""
    script = f"""
import encodings.ascii, os, sys, tempfile, ctypes
sys.path.insert(0, {str(TESTS)!r})
from support.engines import *
from spline_arena.programs.build import build
from spline_arena.process.sandbox import syscalls, toolchains
sys.executable = "/usr/bin/python3"
sys.prefix = sys.base_prefix = "/usr"
toolchains.PYTHON_PACKAGES, sys.path = (), []
os.environ.update(PATH="/usr/bin:/bin", HOME="/nonexistent")
os.chdir("/")
os.setgroups([]), os.setgid(65534), os.setuid(65534)
with tempfile.TemporaryDirectory() as folder:
    spec = EngineSpec("bot", ("sh", "bot"), base=folder, sandbox="folder", build=("sh", "-c", sys.argv[1]))
    build(spec, PATIENT)
    with started(spec) as engine:
        print(engine.reported_name)
"""
    builds = "echo 'echo id name $(id -u) $(ulimit -p); echo ugiok; read a; read b; echo readyok; read c' > bot"
    done = subprocess.run([sys.executable, "-c", script, builds], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("65534 1024\n", "")
