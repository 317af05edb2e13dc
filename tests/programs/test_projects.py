"""Real Cargo and Python projects, built by their own tools."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import spline_arena
from spline_arena.contest.links import SECRET_BYTES
from support.cli import arena
from support.data import ROOT
from support.leagues import add, new_league
from support.processes import BOT
from support.programs import QUIET_BOT, match
from support.repositories import commit

needs_cargo = pytest.mark.skipif(not shutil.which("cargo"), reason="needs Cargo")

# It gives the name that its dependency has, and leaves the rest to the bot.
MAIN = f"""
use std::os::unix::process::CommandExt;
fn main() {{
    println!("id name {{}}", board::NAME);
    let _ = std::process::Command::new("{sys.executable}").args(["-IS", "bot.py"]).exec();
}}
"""
PACKAGE = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
PLAYER = """
import sys, mine
from spline_protocol import run
run(lambda at, search: at.legal_moves()[0], name=f"{mine.NAME} {sys.prefix}")
"""


@pytest.fixture(autouse=True)
def with_uv(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("UV_PYTHON", sys.executable)


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def cargo_project(folder, **files):
    usual = {
        ".gitignore": "target/\nCargo.lock\n",
        "bot/Cargo.toml": PACKAGE.format("bot") + '[dependencies]\nboard = {path = "../board"}\n',
        "bot/src/main.rs": MAIN,
        "bot/bot.py": QUIET_BOT,
        "board/Cargo.toml": PACKAGE.format("board"),
        "board/src/lib.rs": 'pub const NAME: &str = "old";',
        "notes/unrelated.txt": "",
    }
    commit(lay_out(folder, usual | files))
    (folder / "board/src/lib.rs").write_text('pub const NAME: &str = "new";')
    return folder


@needs_cargo
def test_a_path_dependency_is_part_of_the_engine_but_not_of_a_hand_in(tmp_path):
    config = "engines: [{build: cargo build --release, command: target/release/bot}]"
    work = cargo_project(tmp_path / "work", **{"bot/arena.yaml": config})
    said, names = match("work/bot", "work/bot@HEAD", out="run")
    assert names == ["new", "old"] and "does not differ" not in said
    copied = {str(path.relative_to("run/copies/bot")) for path in Path("run/copies/bot").rglob("*") if path.is_file()}
    assert {name for name in copied if "target" in name or "notes" in name} == {"bot/target/release/bot"}

    league = new_league(tmp_path / "league")
    entries = add(league, "work/bot", "work/bot@HEAD")
    assert [(entry.program.reported_name, entry.revision.endswith("-dirty")) for entry in entries] == [
        ("new", True),
        ("old", False),
    ]
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = f"http://127.0.0.1:{server.getsockname()[1]}/entrant/{'aa' * SECRET_BYTES}"
        refusal = arena("submit", "work/bot", link, code=1).stderr
    assert "the dependency ../board leads out of its folder" in refusal
    shutil.rmtree(work)
    shutil.rmtree("data")
    assert spline_arena.resume("run", games=4).ratings().games == 4


@needs_cargo
def test_a_workspace_s_member_with_no_config_is_built_by_cargo(tmp_path):
    cargo_project(tmp_path / "work", **{"Cargo.toml": '[workspace]\nmembers = ["bot", "board"]\nresolver = "2"\n'})
    said, names = match("work/bot", "random", out="run")
    assert names[0] == "new" and "it is run as a Cargo project: cargo build --release" in said
    assert add(new_league(tmp_path / "league"), "work/bot")[0].program.reported_name == "new"


@pytest.fixture(scope="module")
def sdk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdk")
    subprocess.run([sys.executable, "-m", "uv", "build", "-q", "--wheel", "-o", folder, ROOT / "protocol"], check=True)
    return next(folder.glob("*.whl"))


def python_project(folder, sdk, engine):
    manifest = f"""
        [project]
        name = "mine"
        version = "1"
        requires-python = ">=3.11"
        dependencies = ["spline-sdk"]
        [tool.uv.sources]
        spline-sdk = {{path = "{sdk}"}}
        [build-system]
        requires = ["hatchling"]
        build-backend = "hatchling.build"
    """
    files = {"pyproject.toml": manifest, "bot.py": PLAYER, "src/mine/__init__.py": "NAME = 'old'"}
    commit(lay_out(folder, files | {".gitignore": ".venv\nuv.lock\n", "arena.yaml": f"engines: [{engine}]"}))
    (folder / "src/mine/__init__.py").write_text("NAME = 'newer'")
    return folder


def test_both_sides_use_the_engine_s_own_environment_and_each_its_own_editable_package(tmp_path, sdk):
    folder = python_project(tmp_path / "bot", sdk, "{command: .venv/bin/python bot.py}")
    subprocess.run(["uv", "sync", "-q"], cwd=folder, check=True)
    assert match("bot", "bot@HEAD", out="run")[1] == [f"newer {folder}/.venv", f"old {folder}/.venv"]
    [entry] = add(new_league(tmp_path / "league"), "bot@HEAD")
    assert entry.program.reported_name == f"old {folder}/.venv"
    (folder / "src/mine/__init__.py").write_text("half an idea")
    assert not [game for game in spline_arena.resume("run", games=4).games() if game.fault]


def test_a_build_that_makes_the_environment_makes_one_for_each_copy(tmp_path, sdk):
    folder = python_project(tmp_path / "bot", sdk, "{build: uv sync, command: .venv/bin/python bot.py}")
    copies = tmp_path / "run/copies"
    assert match("bot", "bot@HEAD", out="run")[1] == [f"newer {copies}/bot/.venv", f"old {copies}/bot-HEAD/.venv"]
    shutil.rmtree(folder)
    Path("run").rename("moved")
    assert not [game for game in spline_arena.resume("moved", games=4).games() if game.fault]


def test_a_command_brings_the_code_beside_it_into_a_league_in_its_folder(tmp_path):
    files = {"bot.py": f"import lib.search\n{BOT.read_text()}", "lib/search.py": "", "marks.csv": ""}
    league = new_league(lay_out(tmp_path / "work", files) / "league")
    [entry] = add(league, f"{sys.executable} -S work/bot.py")
    assert sorted(Path(name).name for name in entry.program.fingerprint if not os.path.isabs(name)) == [
        "bot.py",
        "search.py",
    ]
