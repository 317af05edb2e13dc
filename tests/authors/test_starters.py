import re
import shlex
import subprocess
import sys

import pytest
import yaml

from spline_arena.starters.languages import LANGUAGES
from support.cli import arena

# White can win with 1d1; Black must block it; Black must not make the platform of White's winning 2c1.
TACTICS = {
    "1a1 1a2 1b1 1b2 1c1 1c2": {"1d1"},
    "1a1 1a2 1b1 1b2 1c1": {"1d1"},
    "1a1 1b1 1b2 1a2 1c2 1c1 2a1 1d2 2b1": {f"1{file}{rank}" for file in "abcd" for rank in "34"},
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_builds_is_rated_passes_the_check_and_knows_tactics(tmp_path, language):
    if missing := LANGUAGES[language].missing_tools():
        pytest.skip(f"{missing[0]} is not installed")
    folder = tmp_path / "my first bot"
    assert arena("new", language, folder).stderr == ""
    config = folder / "arena.yaml"
    config.write_text(config.read_text().replace("games: 40", "games: 6\nconcurrency: 1").replace("100ms", "500ms"))
    table = arena("run", config, "--out", "run", cwd=tmp_path).stdout
    assert re.search(r"my-first-bot +[\d.]+ ± [\d.]+ .* 24 .* 0$", table, re.M), "24 games and no forfeit"

    command = shlex.split(LANGUAGES[language].command)
    size = 6 if language in ("c", "rust") else 3  # The others take seconds on a large board.
    assert "rules agree with the referee's" in arena("check", "--strict", "--size", size, *command, cwd=folder).stdout

    command = [sys.executable if word == "{python}" else word for word in command]
    with subprocess.Popen(command, cwd=folder, stdin=-1, stdout=-1, text=True, bufsize=1) as bot:
        for moves, good in [*TACTICS.items()] * 20:
            bot.stdin.write(f"position startpos moves {moves}\ngo movetime 1000\n")
            assert bot.stdout.readline().split()[1] in good


@pytest.mark.parametrize("name", ["arena.yaml", "bot"])
def test_nothing_is_written_where_a_file_would_be_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert f"already holds {name}" in arena("new", "c", tmp_path, code=2).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "bot").touch()
    assert "is not a folder" in arena("new", "c", tmp_path / "bot", code=2).stderr


def test_a_missing_toolchain_is_named(tmp_path):
    assert "rustc not found" in arena("new", "Rust", tmp_path, env={"PATH": str(tmp_path)}).stderr
    assert (tmp_path / "bot.rs").exists()


@pytest.mark.parametrize(("folder", "name"), [("greedy", "my-greedy"), ("1: [x] #", "my-1-x"), ("Žofie", "Žofie")])
def test_any_folder_gives_a_usable_name(tmp_path, folder, name):
    arena("new", "python", tmp_path / folder)
    assert yaml.safe_load((tmp_path / folder / "arena.yaml").read_bytes())["engines"][0]["name"] == name
