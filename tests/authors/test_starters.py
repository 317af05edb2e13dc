import re
import shlex

import pytest
import yaml

from spline_arena.client.client import EngineClient
from spline_arena.model.tournament import EngineSpec
from spline_arena.starters.languages import LANGUAGES
from spline_protocol import Limits
from spline_rules import get_game
from support.cli import arena
from support.repositories import git

SPLINE = get_game()
# White can win with 1d1; Black must block it; Black must not make the platform of White's winning 2c1.
TACTICS = {
    "1a1 1a2 1b1 1b2 1c1 1c2": {"1d1"},
    "1a1 1a2 1b1 1b2 1c1": {"1d1"},
    "1a1 1b1 1b2 1a2 1c2 1c1 2a1 1d2 2b1": {f"1{file}{rank}" for file in "abcd" for rank in "34"},
}


@pytest.fixture(scope="module", params=LANGUAGES)
def starter(request, tmp_path_factory):
    """Its folder after one run, its command, and the run's table."""
    language = LANGUAGES[request.param]
    if missing := language.missing_tools():
        pytest.skip(f"{missing[0]} is not installed")
    folder = tmp_path_factory.mktemp(request.param) / "my first bot"
    assert arena("new", request.param, folder).stderr == ""
    config = folder / "arena.yaml"
    quick = config.read_text().replace("games: 40", "games: 2\nconcurrency: 1\ntimeouts: {margin: 10s}")
    config.write_text(quick)
    return folder, shlex.split(language.command), arena("run", "arena.yaml", cwd=folder).stdout


@pytest.fixture
def bot(starter):
    folder, command, _ = starter
    with EngineClient(EngineSpec("bot", tuple(command), base=str(folder)), SPLINE) as client:
        yield client


def test_a_starter_is_built_and_rated_and_git_ignores_what_that_leaves(starter):
    folder, _, table = starter
    assert re.search(r"my-first-bot +[\d.]+ ± [\d.]+ .* 8 .* 0$", table, re.M), "8 games and no forfeit"
    git(folder, "init")
    added = [line[3:] for line in git(folder, "status", "--porcelain").splitlines()]
    assert [name for name in added if not name.lower().startswith("bot.")] == [".gitignore", "README.md", "arena.yaml"]
    assert len(added) == 4


def test_a_starter_passes_the_check(starter):
    folder, command, _ = starter
    size = 6 if command == ["./bot"] else 3  # The others take seconds on a large board.
    output = arena("check", "--strict", "--size", size, *command, cwd=folder).stdout
    assert "rules agree with the referee's" in output and re.search(r"ok +fen", output)


def test_a_starter_knows_tactics_and_reports_on_its_search(bot):
    for seed, (moves, good) in enumerate([*TACTICS.items()] * 5):
        bot.new_game(seed)
        assert bot.think(moves.split(), Limits(depth=2), 30).move in good
    win = bot.think(["1a1", "1a2", "1b1", "1b2", "1c1", "1c2"], Limits(depth=3), 30)
    assert (str(win.score), win.pv) == ("mate 1", ("1d1",))


def test_a_starter_honours_its_limits_and_its_option(bot):
    assert [bot.think([], Limits(depth=depth), 30).depth for depth in (1, 3)] == [1, 3]
    assert 16 <= bot.think([], Limits(nodes=100), 30).nodes <= 100 < bot.think([], Limits(nodes=3000), 30).nodes <= 3000
    # A twentieth of this clock is 30 ms. Only White's increment makes it more.
    assert bot.think([], Limits(p1time=600, p2time=600, p1inc=400, p2inc=0), 30).seconds > 0.15
    centre = {"1b2", "1b3", "1c2", "1c3"}
    assert bot.think([], Limits(depth=1), 30).move in centre
    bot.configure({"CentreBonus": "-50"})
    assert bot.think([], Limits(depth=1), 30).move not in centre


def test_a_gitignore_that_exists_is_kept(tmp_path):
    (tmp_path / ".gitignore").write_text("mine\n")
    assert "have it ignore __pycache__/ /results/" in arena("new", "python", tmp_path).stderr
    assert (tmp_path / ".gitignore").read_text() == "mine\n"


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
