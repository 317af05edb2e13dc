"""The author's loop, on a folder in a real git repository."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import spline_arena
from spline_arena.api.matches import plan_matches
from spline_arena.config.loader import load_config
from spline_arena.config.match_config import config_of
from spline_arena.config.notation import read_engine
from spline_arena.store import RunWriter
from spline_arena.support.errors import BadInput
from support.cli import arena, games_of
from support.data import ROOT
from support.repositories import commit, git
from support.runs import made_up_game, simulate_run

NUMBERED = shlex.join([sys.executable, str(Path(__file__).with_name("engines") / "numbered.py")])
CRASHER = shlex.join([sys.executable, str(ROOT / "tests" / "support" / "bot.py"), "exit"])
# The build makes the program, and says that it ran. The first version names itself `first`.
CONFIG = """\
size: 3
games: 7
limit: {nodes: 50}
engines:
  - builtin: random
  - {command: "{python} made.py", build: "sh -c 'cp bot.py made.py && echo x >> builds'"}
"""
BOT = 'from spline_protocol import run\nrun(lambda at, search: search.random.choice(at.legal_moves()), name="first")\n'


@pytest.fixture
def bot(tmp_path, monkeypatch):
    """A subfolder of a repository, which is the present folder. Its source has changed since its one commit."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (folder := tmp_path / "work" / "bot").mkdir(parents=True)
    monkeypatch.chdir(folder.parent)
    (folder / "arena.yaml").write_text(CONFIG)
    (folder / "bot.py").write_text(BOT)
    (folder.parent / ".gitignore").write_text("made.py\nbuilds\nresults\n")
    (folder.parent / ".gitattributes").write_text("bot.py export-ignore\n")
    commit(folder.parent)
    (folder / "bot.py").write_text(BOT.replace("first", "second"))
    return folder


def is_unchanged(*overrides):
    heard = []
    plan_matches(["bot", "bot@HEAD"], None, overrides, heard.append)
    return any("bot does not differ from bot@HEAD" in event.text for event in heard)


def test_a_folder_plays_its_last_commit_and_the_run_can_be_lengthened_later(bot, tmp_path):
    before = git(bot, "status", "--porcelain"), (bot.parent / ".git" / "index").read_bytes()
    arguments = "bot", "bot@HEAD", "--games", 2, "--set", "openings.random=3", "--log", "--format", "json"
    done = arena("match", *arguments)
    table = json.loads(done.stdout)
    run = Path(table["run"]).absolute()
    assert (table["size"], table["planned"], table["finished"]) == (3, 2, True)
    assert f"3x3 spline, 50 nodes, seed {table['seed']}\n" in done.stderr
    assert f"bot@HEAD is commit {git(bot, 'rev-parse', 'HEAD')[:12]}" in done.stderr
    assert ((bot.parent / ".git" / "index").read_bytes(), git(bot, "status", "--porcelain")) == before[::-1]

    for typed, name in ((Path("bot"), "second"), ("bot@HEAD", "first")):
        with spline_arena.connect(typed) as engine:
            assert (engine.name, engine.go(["1a1"], nodes=1).move[1] in "abc") == (name, True)
    assert [path.read_text() for path in tmp_path.glob("data/**/builds")] == ["x\n"], "a revision is built once"

    commit(bot.parent)
    first_games = games_of(run)
    longer = json.loads(arena("resume", run, "--games", 70, "--format", "json", cwd=tmp_path).stdout)
    games = games_of(run)
    openings = [" ".join(game["moves"][: game["opening_plies"]]) for game in games[::2]]
    assert (longer["games"], games[:2]) == (70, first_games)
    assert len(set(openings)) == 35 and {opening.count(" ") for opening in openings} == {2}
    again, replayed = load_config(run / "config.yaml")
    assert (again.games, list(map(" ".join, replayed))) == (70, openings)


def test_check_and_suite_take_a_folder_and_its_board(bot):
    assert "Checking bot@HEAD on spline 3x3" in arena("check", "bot@HEAD", "--timeout", "30s").stdout
    suite = arena("suite", "bot", "bot@HEAD", "--size", 4, "--count", 2).stdout
    assert re.search(r"bot@HEAD +50 nodes +2 ", suite)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("bot@v9", "bot@v9: git knows no revision 'v9'"),
        ("bot@", "give a revision after the @"),
        ("bto@HEAD", "there is no folder bto; did you mean 'bot'?"),
        ("mcts@HEAD", "a bundled engine has no revisions"),
        ("../data", "is no engine: it has no arena.yaml"),
        ("..@HEAD", r"\.\. must be in a git repository"),
    ],
)
def test_what_is_no_engine_is_named(bot, tmp_path, typed, message):
    (tmp_path / "data").mkdir()
    with pytest.raises(BadInput, match=message):
        read_engine(typed)


def test_a_folder_must_hold_one_engine_of_its_own(bot):
    (bot / "arena.yaml").write_text(CONFIG + "  - command: ./other\n")
    with pytest.raises(BadInput, match=r"bot is no engine: .* and has made and other"):
        read_engine("bot")


def test_a_revision_never_plays_the_working_tree(bot):
    (bot / "arena.yaml").write_text(json.dumps({"engines": [{"command": ["{python}", str(bot / "bot.py")]}]}))
    commit(bot.parent)
    with pytest.raises(BadInput, match="bot@HEAD would play the working tree's"):
        read_engine("bot@HEAD")
    assert "bot@HEAD would play the working tree's" in arena("check", "bot@HEAD", code=2).stderr


def test_git_runs_no_program_that_a_repository_names(bot, tmp_path):
    (bot / ".gitattributes").write_text("* filter=x\n")
    commit(bot.parent)
    for key in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge"):
        git(bot, "config", key, f"touch {tmp_path / 'ran'}; cat")
    (bot / "bot.py").touch()
    assert is_unchanged()
    assert not (tmp_path / "ran").exists()
    git(bot, "cat-file", "--filters", "HEAD:bot/bot.py")
    assert (tmp_path / "ran").exists()


def test_a_failed_build_is_named_before_any_game(bot):
    (bot / "bot.py").unlink()
    error = arena("match", "bot@HEAD", "bot", code=1).stderr
    assert "engine bot: its build failed" in error and "bot.py" in error
    assert not Path("results").exists()


def test_a_folder_that_does_not_differ_from_its_revision_is_noticed(bot):
    assert not is_unchanged()
    commit(bot.parent)
    assert is_unchanged() and not is_unchanged("bot.options.Hash=1")


def test_names_are_told_apart(bot):
    typed = ["bot", "bot", "bot@HEAD", "mcts", "mcts", "sh a", "sh b", "./old/x", "./new/x"]
    tournament, _ = load_config(config_of([read_engine(word) for word in typed], {}))
    assert tournament.names == ["bot", "bot-2", "bot@HEAD", "mcts", "mcts-2", "sh a", "sh b", "old/x", "new/x"]
    assert {engine.limit.nodes for engine in tournament.engines} == {50}


def test_a_script_can_require_a_verdict_and_a_seed_repeats_a_match(tmp_path):
    match = "match", "greedy", "random", "--sprt", "--nodes", 1, "--set", "sprt.elo1=200", "--format", "json"
    table = json.loads(arena(*match, "--require", "H1", "--max-forfeits", 0, "--out", "a", cwd=tmp_path).stdout)
    unmet = arena(*match, "--require", "h0", "--seed", table["seed"], "--out", "b", cwd=tmp_path, code=3)
    assert "--require H0 is not met. H1 accepted" in unmet.stderr
    assert json.loads(unmet.stdout)["sprt"] == table["sprt"] and (tmp_path / "b" / "report.html").exists()
    assert "add --sprt" in arena("match", "greedy", "random", "--require", "H1", cwd=tmp_path, code=2).stderr


def test_forfeits_and_ignored_limits_are_reported_and_each_match_has_its_own_seed(tmp_path):
    engines = f"{NUMBERED} 5000 9", f"{NUMBERED} 120 3", CRASHER
    names = [f"--set=engines.{index}.name={name}" for index, name in enumerate(["cheat", "honest", "crasher"])]
    limits = "--nodes", 100, "--depth", 2, "--games", 2
    done = arena("match", *engines, *names, *limits, "--max-forfeits", 3, "--out", "run", cwd=tmp_path, code=3)
    assert "--max-forfeits 3 is not met: crasher forfeited 4 games" in done.stderr
    speeds = arena("match", *engines[:2], *names[:2], *limits, cwd=tmp_path).stderr
    assert re.search(r"cheat +9\.0 +5k +[\d.]+[kM]? +[\d.]+ (µs|ms|s)\n", speeds)
    table = json.loads(arena("resume", "run", "--max-forfeits", 4, "--format", "json", cwd=tmp_path).stdout)
    assert [note.partition(",")[0] for note in table["notes"] if "ignore" in note] == [
        "cheat seems to ignore its limit of 100 nodes",
        "cheat seems to ignore its limit of depth 2",
    ]
    honest = table["efforts"]["honest"]
    assert (honest["depth"], honest["nodes"]) == (3, 120)
    assert honest["nodes_per_second"] == pytest.approx(120e6 / honest["time_us"], rel=0.01)
    another_match = arena("match", "./missing", cwd=tmp_path, code=1).stderr
    assert int(re.search(r"seed (\d+)", another_match)[1]) != table["seed"]


@pytest.mark.parametrize("limit", [{"nodes": 1}, {"depth": 1}])
def test_no_bundled_engine_seems_to_ignore_a_limit(tmp_path, limit):
    engines = [{"builtin": name} for name in ("perfect", "alphabeta", "mcts", "greedy", "random")]
    config = {"engines": engines, "limit": limit, "games": 2, "format": "gauntlet", "concurrency": 1}
    table = spline_arena.play(config, out=tmp_path / "run").ratings()
    assert table.efforts["alphabeta"].nodes and not [note for note in table.notes if "ignore" in note]


def test_a_match_of_two_ends_with_its_verdict_however_it_is_played(tmp_path):
    run = simulate_run(tmp_path / "run", {"new": 40, "old": 10}, games=20)
    assert "μ" in (table := arena("ratings", run).stdout) and table.endswith("new is stronger than old.\n")
    assert "μ" not in (end := arena("resume", run).stdout) and end.endswith("new is stronger than old.\n")


def test_games_that_end_after_a_verdict_are_not_rated(tmp_path):
    run = simulate_run(tmp_path / "run", {"new": 40, "old": 10}, format="sprt", games=1000)
    with RunWriter.reopen(run) as writer:
        writer.add([made_up_game(writer.last_id() + 1, "new", "old", "black", forfeit="crash")])
    table = json.loads(arena("ratings", run, "--format", "json").stdout)
    assert table["games"] == table["engines"][0]["games"] == table["sprt"]["games"] < len(games_of(run))
    assert "leave out games after the verdict" in arena("report", run, "--output", "/dev/stdout").stdout
    assert "new forfeited 1 game" in arena("resume", run, "--max-forfeits", 0, code=3).stderr


def test_numpy_is_not_loaded_before_the_first_game():
    modules = "api.jobs", "config.loader", "cli.playing", "running.setup"
    script = f"import sys, {', '.join(f'spline_arena.{name}' for name in modules)}; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
