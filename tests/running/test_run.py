import json
import os
import pty
import re
import shutil
import sqlite3
import subprocess
from collections import Counter, defaultdict
from contextlib import closing, suppress

import pytest
import yaml
from click.testing import CliRunner

from spline_arena.cli import COMMANDS
from spline_arena.cli import arena as command_group
from spline_rules import get_game
from support.cli import ARENA, arena, games_of, play, write_config
from support.data import ROOT
from support.processes import BOT, bot, stored_games, untimed

QUICK = {"limit": {"nodes": 1}, "games": 2}
PAIR = [bot("a"), bot("b")]


def test_the_bundled_round_robin_from_any_folder(tmp_path):
    done = arena("run", "round-robin.yaml", cwd=tmp_path)
    assert f"Config: {ROOT / 'configs' / 'round-robin.yaml'}" in done.stderr
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert done.stdout in (ROOT / "README.md").read_text(encoding="utf-8"), "the README's table is out of date"
    [run] = tmp_path.glob("results/[!.]*")
    table = json.loads(arena("ratings", run, "--format", "json").stdout)["engines"]
    assert (len(table), table[0]["name"], table[-1]["name"]) == (5, "perfect", "random")
    assert sum(engine["forfeits"] for engine in table) == 0
    openings = defaultdict(list)
    for game in games_of(run):
        assert get_game().start().after(game["moves"]).outcome.winner == game["winner"]
        openings[game["white"], game["black"]].append(game["moves"][: game["opening_plies"]])
    assert len(openings) == 20
    assert all(played == openings["perfect", "random"] for played in openings.values())


def test_the_games_depend_on_the_seed_and_not_on_the_concurrency(tmp_path):
    engines = yaml.safe_load((ROOT / "configs" / "round-robin.yaml").read_text())["engines"]

    def games(seed, concurrency):
        (folder := tmp_path / f"{seed}-{concurrency}").mkdir()
        run = play(folder, format="gauntlet", games=4, seed=seed, concurrency=concurrency, engines=engines)
        return untimed(stored_games(run))

    assert games(1, 1) == games(1, 3) != games(2, 2)


@pytest.mark.parametrize("board", [{"size": 3}, {"size": 5}, {"size": 6}, {"game": "spline-plus"}], ids=str)
def test_every_game_is_refereed(tmp_path, board):
    run = play(tmp_path, **board, limit={"nodes": 50}, games=4, engines=[{"builtin": "mcts"}, {"builtin": "random"}])
    start = get_game(board.get("game", "spline"), board.get("size", 4)).start()
    games = stored_games(run)
    assert [(game.winner, game.reason) for game in games] == [start.after(game.moves).outcome[:2] for game in games]
    assert len(games) == 4


def test_a_draw_is_refereed(tmp_path):
    (tmp_path / "book").write_text("1a1 1d4 1a1-1b1 1d4-1c4 1b1-1a1 1c4-1d4 1a1-1b1 1d4-1c4 1b1-1a1")
    shuffler = "from spline_protocol import run; run(lambda position, search: '1c4-1d4')"
    engines = [{"name": name, "command": ["{python}", "-c", shuffler]} for name in "ab"]
    run = play(tmp_path, **QUICK, game="spline-plus", openings="book", engines=engines)
    assert [(game["winner"], game["reason"]) for game in games_of(run)] == [(None, "repetition")] * 2


def test_engines_stay_alive_between_matches_and_get_their_own_settings(tmp_path):
    watched = bot("a", env={"BOT_LOG": str(tmp_path / "log")}, options={"hash": "1_0"}, limit={"depth": 3})
    play(tmp_path, format="gauntlet", games=4, concurrency=1, limit={"nodes": 1}, engines=[watched, bot("b"), bot("c")])
    sent = [line.split(" ", 1) for line in (tmp_path / "log").read_text().splitlines()]
    assert list(Counter(pid for pid, line in sent if line == "uginewgame").values()) == [8]
    assert {line for _, line in sent if line.startswith("go")} == {"go depth 3"}
    assert sum(line == "setoption name Hash value 10" for _, line in sent) == 2
    seeds = {int(line.split()[-1]) for _, line in sent if "Seed" in line}
    assert len(seeds) == 8
    assert all(10 <= seed <= 1_000_000 for seed in seeds)


def test_one_match_is_played_concurrently(tmp_path):
    # Each engine waits in its first move until the other game has begun too.
    script = f'touch "met-$$"; until [ "$(ls met-* | wc -l)" -ge 3 ]; do sleep 0.02; done; exec "$0" -IS "{BOT}"'
    gate = f"[ -e tried ] || {{ touch tried met-0; exec \"$0\" -IS '{BOT}'; }}; {script}"
    run = play(
        tmp_path, **QUICK, concurrency=2, engines=[{"name": "a", "command": ["sh", "-c", gate, "{python}"]}, bot("b")]
    )
    assert [game.reason for game in stored_games(run)] == ["line", "line"]


def test_each_run_has_a_new_folder_whose_config_runs_again(tmp_path):
    (tmp_path / "configs").mkdir()
    shutil.copy(BOT, tmp_path / "configs")
    mine = {"command": "{python} made.py", "build": "cp bot.py made.py", "memory": "1GB", "limit": {"clock": "1:00"}}
    write_config(tmp_path / "configs", **QUICK | {"games": 6}, engines=[mine, bot("b")]).rename(
        tmp_path / "configs" / "round-robin.yaml"
    )
    for _ in range(2):
        assert "Config: configs/round-robin.yaml" in arena("run", "round-robin.yaml", cwd=tmp_path).stderr
    first, second = tmp_path.glob("results/[!.]*")
    arena("run", first / "config.yaml", "--out", tmp_path / "again")
    assert untimed(stored_games(tmp_path / "again")) == untimed(stored_games(second))
    assert stored_games(second)[0].white == "made"


def test_a_closed_pipe_and_a_c_locale(tmp_path):
    config = write_config(tmp_path, **QUICK, engines=[bot("Žofie 围"), bot("b")])
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([*ARENA, "run", config], cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, b"ofie" in done.stdout, b"\x1b" in done.stdout + done.stderr) == (0, True, False)
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run(
        [*ARENA, "run", config, "--out", "run"], cwd=tmp_path, stdout=write_end, stderr=subprocess.PIPE
    )
    os.close(write_end)
    assert (done.returncode, b"Error" in done.stderr) == (0, False)
    assert (tmp_path / "run" / "report.html").exists()


def test_a_closed_pipe_does_not_change_an_exit_code(tmp_path):
    read_end, write_end = os.pipe()
    os.close(read_end)
    calls = (["run", write_config(tmp_path, **QUICK, engines=PAIR)], ["check", "--", "true"])
    codes = [subprocess.call([*ARENA, *call], cwd=tmp_path, stdout=write_end, stderr=write_end) for call in calls]
    os.close(write_end)
    assert codes == [0, 1]


@pytest.mark.parametrize(("setting", "animated"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_the_progress_bar_on_a_terminal(tmp_path, setting, animated):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "NO_COLOR": "", "TERM": "xterm", **setting}
    command, shown = [*ARENA, "run", write_config(tmp_path, **QUICK, engines=PAIR)], b""
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):
            while data := os.read(screen, 4096):
                shown += data
    os.close(screen)
    assert (b"ETA" in shown, b"\x1b" in shown) == (animated, animated)


def test_a_local_run_never_imports_dask(tmp_path):
    config = write_config(tmp_path, **QUICK, engines=PAIR)
    imports = arena("run", config, cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "spline_arena.running.referee.referee" in imports
    assert not re.search(r"\| +(dask|distributed)\b", imports)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_help_has_an_example(command):
    shown = CliRunner().invoke(command_group, [*command.split(), "--help"], catch_exceptions=False).stdout
    assert re.search(rf"Examples?:\n.*arena {command}", shown)


@pytest.mark.parametrize(("typed", "advice"), [("lea", "did you mean 'league'?"), ("zzz", "choose from new, check")])
def test_a_mistyped_command_gets_advice(typed, advice):
    assert f"No such command '{typed}'; {advice}" in arena(typed, code=2).stderr


def test_version_and_completion():
    assert re.fullmatch(r"spline-arena, version \d+\.\d+\.\d+\n", arena("--version").stdout)
    completion = {"_ARENA_COMPLETE": "bash_complete", "COMP_WORDS": "arena res", "COMP_CWORD": "1"}
    assert arena(env=completion).stdout == "plain,resume\n"


def test_what_is_not_a_run_is_named(tmp_path):
    assert "there is no folder" in arena("resume", tmp_path / "nothing", code=2).stderr
    assert "holds no run" in arena("ratings", tmp_path, code=2).stderr
    with closing(sqlite3.connect(tmp_path / "run.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    for command in ("ratings", "resume"):
        assert "format version 99; upgrade" in arena(command, tmp_path, code=1).stderr
    (tmp_path / "run.sqlite").write_text("not a database" * 100)
    for command in ("ratings", "resume"):
        assert "not a database" in arena(command, tmp_path, code=1).stderr


def test_a_run_overwrites_nothing(tmp_path):
    config = write_config(tmp_path, **QUICK, engines=PAIR).rename(tmp_path / "config.yaml")
    before = config.read_text()
    assert "would overwrite config.yaml" in arena("run", config, "--out", ".", cwd=tmp_path, code=2).stderr
    assert config.read_text() == before
