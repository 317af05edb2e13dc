import re
import runpy
import shlex
import subprocess
import sys

import pytest
import yaml

from spline_arena.client.client import EngineClient
from spline_arena.config.notation import read_engine
from spline_arena.model.tournament import EngineSpec, Limit
from spline_arena.starters.languages import LANGUAGES
from spline_arena.starters.project import starter_files
from spline_protocol import Limits
from spline_rules import get_game
from support.cli import arena, games_of
from support.data import ROOT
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
    assert set(added) == set(starter_files(folder.parent.name.rstrip("0123456789"), SPLINE))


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


def play_two_games(folder, **run_arguments):
    """On a clock, so that the list of moves follows every kind of limit."""
    limit, margin = "limit={clock: 1s, increment: 10ms, nodes: 20}", "timeouts.margin=10s"
    words = "match", ".", "random", "--games", 2, "--set", "openings=none", "--set", limit, "--set", margin
    arena(*words, "--out", "run", cwd=folder, **run_arguments)
    return games_of(folder / "run")


def by_hand(folder, python, **run_arguments):
    """Follow the README's section on running it by hand."""
    steps = re.search(r"by hand\n.*?```sh\n(.*?)```.*?```text\n(.*?)```", (folder / "README.md").read_text(), re.S)
    script = steps[1].replace("python ", f"{python} ")
    done = subprocess.run(
        ["sh", "-ec", script], cwd=folder, input=steps[2], capture_output=True, text=True, **run_arguments
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()[-1]


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


@pytest.mark.parametrize(
    ("language", "game", "size"),
    [
        ("c", "spargo", 5),
        ("cpp", "pylos", 4),
        ("javascript", "spire", 4),
        ("rust", "spline-plus", 4),
        ("java", "pylos", 4),
    ],
)
def test_a_starter_that_lacks_the_rules_plays_from_the_legal_moves(tmp_path, language, game, size):
    if missing := LANGUAGES[language].missing_tools():
        pytest.skip(f"{missing[0]} is not installed")
    assert "THE SEARCH GOES HERE" in arena("new", language, tmp_path, "--game", game, "--size", size).stdout
    for played in play_two_games(tmp_path):
        assert get_game(game, size).start().after(played["moves"]).outcome.reason == played["reason"]
    if language == "c":
        assert re.findall(r"absent +(\w+)", arena("check", "--strict", tmp_path).stdout) == [
            "perft",
            "query",
            "fen",
            "stop",
        ]
        assert by_hand(tmp_path, "") in ("1b1", "1c1", "1d1")


def test_starters_play_a_plug_ins_game(tmp_path):
    (tmp_path / "squares-1.dist-info").mkdir()
    (tmp_path / "squares-1.dist-info" / "entry_points.txt").write_text(
        "[spline_rules.games]\nsquares = squares:Squares"
    )
    env = {"PYTHONPATH": f"{tmp_path}:{ROOT / 'examples' / 'squares'}"}
    arena("new", "c", tmp_path / "c", "--game", "squares", env=env)
    squares = runpy.run_path(ROOT / "examples" / "squares" / "squares.py")["Squares"](4)
    write(tmp_path / "python", starter_files("python", squares, standalone=True))
    assert by_hand(tmp_path / "python", f"{sys.executable} -S") in squares.start().legal_moves()
    table = arena(
        "match", "c", "python", "--games", 2, "--set", "timeouts.margin=10s", "--out", "run", cwd=tmp_path, env=env
    )
    assert "squares" in table.stdout + table.stderr and "crash" not in table.stdout and "illegal" not in table.stdout


def test_a_standalone_python_starter_carries_the_sdk_and_has_the_limit(tmp_path):
    game, limit = get_game("spargo", 5), Limit(nodes=500, clock_ms=0, increment_ms=1500)
    write(tmp_path, starter_files("python", game, limit, standalone=True))
    assert by_hand(tmp_path, f"{sys.executable} -S") in game.start().legal_moves()
    engine = read_engine(str(tmp_path))
    assert (engine.settings.game, engine.settings.size, engine.spec.limit) == ("spargo", 5, limit)
    [notebook] = re.findall(r"```python\n(.*?)```", (tmp_path / "README.md").read_text(), re.S)
    printed = subprocess.check_output([sys.executable, "-S", "-c", notebook], cwd=tmp_path, text=True)
    assert printed.strip() in game.start().legal_moves()


def test_a_game_that_cannot_be_played_writes_nothing(tmp_path):
    assert "played on size 4" in arena("new", "c", tmp_path / "bot", "--game", "pylos", "--size", 5, code=2).stderr
    assert not (tmp_path / "bot").exists()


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
