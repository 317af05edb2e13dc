"""A command that the arena prints works when it is pasted into a shell."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spline_arena.support.text import printable, shell_command
from support.cli import ARENA, arena, write_config


def paste(command, folder):
    script = f'arena() {{ {shlex.join(ARENA)} "$@"; }}; {command}'
    done = subprocess.run(["bash", "-c", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@given(st.lists(st.binary(max_size=6).map(os.fsdecode) | st.text("'\"\\$ !*~\n\tž\u202e", max_size=6), min_size=1))
def test_a_shell_reads_back_any_words(words):
    words = [word.replace("\0", "") for word in words]
    command = shell_command("printf", "%s\\0", *words)
    assert printable(command) == command
    assert subprocess.check_output(["bash", "-c", command]).split(b"\0")[:-1] == [*map(os.fsencode, words)]


def test_a_path_is_not_taken_for_an_option_or_a_home_folder():
    assert shell_command("--games", Path("-a"), Path("~b"), Path("c")) == "--games ./-a './~b' c"


@pytest.mark.parametrize("name", ["-spring", "it's\tmine"])
def test_the_advice_under_a_table(tmp_path, name):
    config = write_config(tmp_path, games=2, engines=[{"name": name, "builtin": "random"} for name in "ab"])
    table = arena("run", config, "--out", f"./{name}", cwd=tmp_path).stdout
    paste(next(line for line in table.splitlines() if "arena resume" in line), tmp_path)
    assert "4 games" in arena("ratings", tmp_path / name).stdout


def test_the_advice_after_league_init(tmp_path):
    advice = arena("league", "init", "./-spring", write_config(tmp_path, engines=[]), cwd=tmp_path).stderr
    paste(advice[advice.index("arena league add") :].splitlines()[0].replace("ENGINE...", "random"), tmp_path)
