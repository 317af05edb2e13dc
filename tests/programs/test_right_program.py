"""Whatever the source, the program that plays is the one that its author means, or the arena says otherwise."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

import spline_arena
from spline_arena.client.signature import measure
from spline_arena.model.tournament import EngineSpec
from spline_arena.programs import git as git_module
from spline_rules import get_game
from support.cli import ARENA, arena
from support.engines import PLAYS_THE_FIRST_MOVE, upgraded, without_the_compiled_kernel
from support.leagues import add, new_league, statuses, submission
from support.processes import Family, wait_until
from support.programs import MATCH, QUIET_BOT, name_of
from support.repositories import commit

needs_make = pytest.mark.skipif(not (shutil.which("make") and shutil.which("cc")), reason="needs make and cc")

# A program in C that gives its name, and leaves the rest to the bot.
NAMED = """
#include <stdio.h>
#include <unistd.h>
int main(int count, char **words) { puts("id name %s"); fflush(stdout); execv(words[1], words + 1); }
"""


@pytest.fixture
def league(tmp_path):
    return new_league(tmp_path / "league")


def zipped(folder):
    return shutil.make_archive(folder.with_name(f"packed-{folder.name}"), "zip", folder)


def built_by_make(folder, makefile, command="./bot", **files):
    files = {"bot.py": QUIET_BOT, "Makefile": makefile, **files}
    return submission(folder, files=files, build="make", command=[*command.split(), "{python}", "-IS", "bot.py"])


def saying(name):
    return f'echo id name {name}; exec "$@"\n'


@needs_make
@pytest.mark.parametrize(
    ("makefile", "command", "source", "text"),
    [
        ("bot: main.o\n\tcc main.o -o bot\n", "./bot", "main.c", NAMED.__mod__),
        ("bot:\n\tcc main.c -o bot\n", "./bot", "main.c", NAMED.__mod__),
        ("made.sh: source\n\tcp source made.sh\n", "sh made.sh", "source", saying),
        ("made.sh: source\n\tcp source made.sh\n", "sh run.sh", "source", saying),
    ],
)
def test_the_source_plays_and_not_an_old_build_though_all_times_are_equal(
    league, tmp_path, makefile, command, source, text
):
    folder = built_by_make(
        tmp_path / "bot", makefile, command, **{source: text("old"), "run.sh": 'exec sh made.sh "$@"'}
    )
    subprocess.run(["make"], cwd=folder, check=True, capture_output=True)
    (folder / source).write_text(text("new"))
    for path in folder.iterdir():
        os.utime(path, (1.7e9, 1.7e9))
    commit(folder)
    assert [record.program.reported_name for record in add(league, folder, zipped(folder))] == ["new", "new"]
    assert name_of("bot@HEAD") == "new"


def test_an_ignored_program_of_the_working_tree_is_never_given_to_a_revision(tmp_path):
    files = {".gitignore": "run.sh\n", "run.sh": saying("unversioned")}
    commit(submission(tmp_path / "bot", files=files, command=["sh", "run.sh", "{python}", "-IS", "bot.py"]))
    with pytest.raises(spline_arena.ArenaError, match="only what was committed"):
        name_of("bot@HEAD")


@needs_make
def test_a_revision_is_built_afresh_under_other_flags_and_only_then(tmp_path, monkeypatch):
    makefile = f"made.sh:\n\techo x >> {tmp_path}/builds; sed s/NAME/$(CFLAGS)/ source > made.sh\n"
    commit(built_by_make(tmp_path / "bot", makefile, "sh made.sh", source=saying("NAME")))
    for flags in ("-O0", "-O2", "-O0"):
        monkeypatch.setenv("CFLAGS", flags)
        assert name_of("bot@HEAD") == flags
    assert (tmp_path / "builds").read_text() == "x\nx\n"


@needs_make
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_of_an_interrupted_build_is_kept(tmp_path, number):
    (hold := tmp_path / "hold").touch()
    generate = f"head -c 9 source > part; while test -e {hold}; do sleep 0.05; done; tail -c +10 source >> part"
    makefile = f"made.sh: part\n\tcp part made.sh\npart:\n\t{generate}\n"
    commit(built_by_make(tmp_path / "bot", makefile, "sh made.sh", source=saying("whole")))
    family = Family()
    with family.arena(*MATCH, "bot@HEAD", "random") as matching:
        wait_until(lambda: list(tmp_path.glob("data/**/part")))
        matching.send_signal(number)
        matching.wait()
    wait_until(lambda: not family.alive())
    hold.unlink()
    assert name_of("bot@HEAD") == "whole"


def test_a_build_that_asks_git_is_told_why_the_copy_differs(tmp_path):
    commit(submission(tmp_path / "bot", build="git rev-parse HEAD"))
    with pytest.raises(spline_arena.ArenaError, match=r"built in a copy, which has no \.git"):
        name_of("bot@HEAD")


def test_git_s_warnings_and_remedies_are_shown(tmp_path):
    commit(folder := submission(tmp_path / "bot"))
    assert "only goes back to" in arena(*MATCH, "bot@HEAD@{2020-03-10}").stderr
    if os.getuid() == 0:
        for path in (folder, folder / ".git"):
            os.chown(path, 65534, 65534)
        assert "safe.directory" in arena(*MATCH, "bot@HEAD", "random", code=2).stderr


def test_an_interrupt_just_as_git_starts_ends_at_once(tmp_path):
    (stand_in := tmp_path / "tools/git").parent.mkdir()
    stand_in.write_text("#!/bin/sh\nkill -INT $PPID; exec sleep 300\n")
    stand_in.chmod(0o755)
    environment = os.environ | {"PATH": f"{stand_in.parent}:{os.environ['PATH']}"}
    submission(tmp_path / "bot")
    done = subprocess.run([*ARENA, "check", "bot@HEAD"], env=environment, timeout=git_module.PATIENCE_SECONDS - 2)
    assert done.returncode == 130


def test_a_bundled_engine_is_known_by_how_it_plays(tmp_path):
    engines = [{"builtin": "random"}, {"builtin": "greedy"}]
    league = new_league(tmp_path / "league", engines=engines)
    spline_arena.play({"engines": engines, "games": 2, "limit": {"nodes": 1}, "concurrency": 1}, out="run")
    environment = upgraded(tmp_path, bench="# A comment.\n", random="# A comment.\n", greedy=PLAYS_THE_FIRST_MOVE)

    refusal = arena("resume", "run", "--games", 4, env=environment, code=1).stderr
    assert "engine greedy has changed since the run began: how it plays" in refusal and "random" not in refusal
    arena("league", "play", league, "--games", 2, env=environment)
    assert statuses(league) == {"random": "active", "greedy": "retired", "greedy-v2": "active"}


def test_a_cache_that_is_shared_damaged_or_unusable_gives_the_same_signature(tmp_path):
    def start(cache):
        code = "from spline_arena.client.signature import signature_of; print(signature_of('mcts', 'spline', 3))"
        environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
        return subprocess.Popen([sys.executable, "-c", code], env=environment, cwd=tmp_path, stdout=subprocess.PIPE)

    (tmp_path / "file").touch()
    together = [start(cache) for cache in (tmp_path / "cache", tmp_path / "cache", tmp_path / "file", "~/.cache")]
    [signature] = {process.communicate()[0].strip() for process in together}
    assert len(signature) == 16
    assert sorted(path.name for path in tmp_path.iterdir() if path.name != "data") == ["cache", "file"]
    [memo] = (tmp_path / "cache").glob("*/*/*")
    memo.write_bytes(b"\xff")
    assert start(tmp_path / "cache").communicate()[0].strip() == signature
    assert memo.read_bytes().split()[-1] == signature


def test_a_slow_measurement_without_the_compiled_kernel_is_announced_once(tmp_path):
    environment = without_the_compiled_kernel(tmp_path)
    match = "match", "mcts", "random", "--size", 3, "--nodes", 5, "--games", 2, "--out"
    first, second = (arena(*match, tmp_path / name, env=environment).stderr for name in ("first", "second"))
    assert "measuring how mcts plays" in first
    assert "measuring" not in second


def test_the_games_that_make_a_signature_never_change():
    """Every stored signature depends on them."""
    first_move = "from spline_protocol import run; run(lambda at, search: min(at.legal_moves()))"
    assert measure(EngineSpec("first", (sys.executable, "-c", first_move)), get_game("spline")) == "67fb507562ffd214"
