"""Each engine here misbehaves in one way, against a good one. One run holds many, to keep the suite quick."""

import subprocess
import time
from functools import cache

import pytest

from spline_arena.model.searches import read_report
from spline_arena.model.tournament import EngineSpec
from spline_arena.process.engine_process import EngineProcess, EngineSilent
from spline_arena.process.launch import resolve
from support.cli import arena, play, write_config
from support.processes import BOT, Family, bot, stored_games, wrapped_stubborn_bot

BRIEF = {"limit": {"movetime": 50}}
FORFEITS = {
    "exit": (["exit"], {}, "crash", "exit code 3"),
    "segfault": (["segfault"], {}, "crash", "killed by SIGSEGV"),
    "close-stdout": (["close-stdout"], {}, "crash", "closed its output"),
    "close-stdin": (["close-stdin"], {}, "crash", "closed its input"),
    "exit-leaving-child": (["exit-leaving-child"], {}, "crash", "exit code 4"),
    "hog": (["hog"], {"memory": "200MB"}, "crash", "capped at 200 MB"),
    "silent": (["silent"], BRIEF, "time", "must flush stdout"),
    "debug-text": (["say", "thinking... bestmove 1a1"], BRIEF, "time", "print your own messages to stderr"),
    "silent-on-a-clock": (["silent"], {"limit": {"clock": "50ms"}}, "time", "within 150 ms"),
    "late": (["slow", 0.4], BRIEF, "time", "killed by the arena"),
    "floods-info": (["flood", r"1:info depth 1 score cp 3\n"], BRIEF, "time", "no bestmove"),
    "floods-stderr": (["flood", r"2:noise\n"], BRIEF, "time", "noise"),
    "floods-one-line": (["flood", "1:x"], BRIEF, "time", "does not end in a newline"),
    "refill": (["refill"], {}, "illegal", "already filled"),
    "same-move": (["say", "bestmove 1d4"], {}, "illegal", "already filled"),
    "float": (["say", "bestmove 4a1"], {}, "illegal", "4a1 would float"),
    "nonsense": (["say", "bestmove e2e4"], {}, "illegal", "'e2e4' is not a cell"),
    "bare": (["say", "bestmove"], {}, "illegal", "with no move"),
    "escapes": (["escapes"], {}, "illegal", r"\x1b[2J"),
}
HARMLESS = ("sloppy", "twice", "twice-late", "chatty")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, family = tmp_path_factory.mktemp("faults"), Family()
    engines = [bot("good"), wrapped_stubborn_bot("stubborn"), *(bot(mode, mode) for mode in HARMLESS)]
    engines += [bot(name, *mode, **settings) for name, (mode, settings, _, _) in FORFEITS.items()]
    config = write_config(folder, format="gauntlet", games=2, openings="random", limit={"nodes": 1}, engines=engines)
    done = arena("run", config, "--out", folder / "run", "--log", env=family.env)
    done.folder, done.left_behind = folder / "run", family.alive()
    done.games = cache(lambda name: [game for game in stored_games(done.folder) if name in (game.white, game.black)])
    return done


@pytest.mark.parametrize("name", FORFEITS)
def test_a_fault_loses_that_game_and_is_explained(run, name):
    _, _, reason, explanation = FORFEITS[name]
    assert len(run.games(name)) == 2
    for game in run.games(name):
        assert (game.reason, getattr(game, game.winner), game.fault.engine) == (reason, "good", name)
        fault = game.fault
        assert explanation in "\n".join([fault.cause, str(fault.exit), fault.stderr, *fault.dialogue])
        assert len(repr(fault)) < 25_000


@pytest.mark.parametrize("name", [*HARMLESS, "stubborn"])
def test_an_untidy_engine_plays_normally(run, name):
    assert [game.reason for game in run.games(name)] == ["line", "line"]
    assert all(move == move.lower() for game in run.games(name) for move in game.moves)


def test_the_last_score_of_each_move_is_stored(run):
    for name, score in (("chatty", "mate -2"), ("sloppy", "cp 7")):
        game = run.games(name)[0]
        scores = [read_report(report)[0] for report in game.reports]
        assert scores == [[None, score][ply % 2] for ply in range(4, len(game.moves))]
        assert len(game.times_us) == len(scores)


def test_no_process_is_left(run):
    assert run.left_behind == []


def test_the_first_forfeit_of_each_engine_is_printed(run):
    assert run.stderr.count("was forfeited") == len(FORFEITS)
    assert "\x1b" not in run.stderr + run.stdout
    assert "[bold]x" in run.stderr


def test_show_gives_the_whole_report_and_its_command_reproduces_the_crash(run):
    game = run.games("exit")[0]
    shown = arena("show", run.folder, game.id).stdout
    for part in (
        "exit code 3",
        "last words",
        f"> position startpos moves {' '.join(game.moves)}",
        game.fault.reproduce,
    ):
        assert part in shown
    again = subprocess.run(game.fault.reproduce, shell=True, capture_output=True, text=True)
    assert (again.returncode, again.stderr) == (3, "first words\nlast words\n")


def test_logs_are_whole_and_timestamped_but_bounded(run):
    game = run.games("twice")[0]
    lines = (run.folder / "logs" / f"game-{game.id:06}.log").read_text().splitlines()
    assert sum(line.endswith("> go nodes 1") for line in lines) == len(game.times_us)
    assert all(time.strptime(line[:19], "%Y-%m-%d %H:%M:%S") for line in lines)
    assert max(log.stat().st_size for log in (run.folder / "logs").iterdir()) < 2.1 * 2**20


def test_silence_under_a_node_or_depth_limit_and_at_isready(tmp_path):
    engines = [bot("good"), bot("nodes", "silent", limit={"nodes": 9}), bot("depth", "silent", limit={"depth": 9})]
    settings = {"format": "gauntlet", "games": 2, "limit": {"movetime": "20s"}, "concurrency": 6}
    timeouts = {"move": "100ms", "startup": "3s"}
    games = stored_games(play(tmp_path, **settings, timeouts=timeouts, engines=[*engines, bot("deaf", "deaf")]))
    assert [game.reason for game in games] == ["time"] * 6
    assert "within 100 ms" in games[0].fault.cause
    assert "did not answer isready" in games[-1].fault.cause


def test_an_engine_is_restarted_after_a_late_move_or_a_death_between_games(tmp_path):
    engines = [bot("good"), bot("late", "slow-once", tmp_path / "mark"), bot("mortal", "exit-between-games")]
    games = stored_games(
        play(
            tmp_path,
            format="gauntlet",
            games=4,
            concurrency=1,
            openings="none",
            limit={"movetime": "1s"},
            engines=engines,
        )
    )
    assert [game.reason for game in games] == ["time", "line", "line", "line", "line", "crash", "line", "crash"]
    assert games[5].fault.exit == "exit code 5"


def test_an_overshoot_within_the_margin_is_forgiven_and_no_clock_is_negative(tmp_path):
    slow = bot("slow", "slow", 0.03, env={"BOT_LOG": str(tmp_path / "log")})
    limit, timeouts = {"clock": "20ms", "increment": "3ms"}, {"margin": "20s"}
    run = play(
        tmp_path, games=2, concurrency=1, openings="random", limit=limit, timeouts=timeouts, engines=[slow, bot("b")]
    )
    assert [game.reason for game in stored_games(run)] == ["line", "line"]
    gos = [line.split(" ", 1)[1] for line in (tmp_path / "log").read_text().splitlines() if " go " in line]
    assert gos[0] == "go p1time 20 p2time 20 p1inc 3 p2inc 3"
    assert gos[1].startswith("go p1time 3 ")
    assert "-" not in "".join(gos)


def test_a_write_to_an_engine_that_does_not_read_ends_at_the_deadline():
    spec = EngineSpec("deaf", ("sleep", "300"))
    process = EngineProcess(resolve(spec, spec.command))
    with pytest.raises(EngineSilent, match="stopped reading"):
        process.ask(b"x" * 10**6, 0.05)
    assert process.end() == "killed by the arena"


def test_an_engine_that_stops_starting_stops_the_run_resumably(tmp_path):
    broken = tmp_path / "broken"
    (tmp_path / "broken.soon").touch()
    config = write_config(
        tmp_path, games=20, concurrency=1, limit={"nodes": 1}, engines=[bot("a"), bot("b", "fails-if", broken)]
    )
    stopped = arena("run", config, "--out", tmp_path / "run", code=1)
    assert "does not suit me" in stopped.stderr
    assert f"arena resume {tmp_path / 'run'}" in stopped.stderr
    assert [game.reason for game in stored_games(tmp_path / "run")] == ["line", "crash"]
    broken.unlink()
    arena("resume", tmp_path / "run")
    assert len(stored_games(tmp_path / "run")) == 20


def test_unfit_engines_are_all_refused_before_any_game(tmp_path):
    (tmp_path / "plain").write_text("#!/bin/sh\n")
    (tmp_path / "no-shebang").write_text("hello\n")
    (tmp_path / "no-shebang").chmod(0o755)
    causes = {
        "typo: there is no file": {"command": "./nothing"},
        "bare: plain was not found on PATH; to run the file": {"command": "plain"},
        "locked: ": {"command": "./plain"},
        "headless: it cannot be started: Exec format error": {"command": "./no-shebang"},
        "unbuilt: its build failed (exit code 2)": {"command": "./x", "build": "sh -c 'echo oops; exit 2'"},
        "endless: its build failed (not done in 1 s)": {"command": "./x", "build": "sleep 300"},
        "first: another engine's build has replaced its out": {"command": "sh out", "build": "sh -c 'echo 1 > out'"},
        "second failed its handshake": {"command": "sh out", "build": "sh -c 'echo 2 > out'"},
        "quitter failed its handshake: crashed": {"command": "false"},
        "unflushed failed its handshake: no ugiok within 2 s; if it did print, it must flush": bot("", "unflushed"),
        "misspelt: it has no option 'Hsah'; did you mean 'Hash'?": bot("", options={"Hsah": 1}),
        "greedy: Hash must be at most 64": bot("", options={"Hash": 65}),
    }
    engines = [{**engine, "name": cause.split()[0].rstrip(":")} for cause, engine in causes.items()]
    config = write_config(tmp_path, timeouts={"startup": "2s", "build": "1s"}, engines=engines)
    refused = arena("run", config, cwd=tmp_path, code=1)
    for cause in (*(f"engine {cause}" for cause in causes), "is not executable", "oops"):
        assert cause in refused.stderr
    assert refused.stdout == ""
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("board", [{"size": 5}, {"game": "spline-plus"}])
def test_an_engine_that_cannot_play_the_game_is_refused(tmp_path, board):
    config = write_config(tmp_path, **board, engines=[bot("a"), {"builtin": "random"}])
    assert "engine a: it cannot play spline" in arena("run", config, cwd=tmp_path, code=1).stderr


def test_the_program_beside_the_config_runs_even_from_a_path_with_spaces(tmp_path):
    home = tmp_path / "my bots"
    (home / "work").mkdir(parents=True)
    for folder, mode in ((home, "good"), (tmp_path, "exit")):
        (folder / "the bot").write_text(f'#!/bin/sh\npwd > where\nexec "$1" -IS "{BOT}" {mode}\n')
        (folder / "the bot").chmod(0o755)
    engines = [
        {"name": "a", "command": "'./the bot' {python}"},
        {"name": "b", "command": ["../the bot", "{python}"], "dir": "work", "outputs": ["where"]},
    ]
    arena("run", write_config(home, games=2, limit={"nodes": 1}, engines=engines), "--out", "run", cwd=tmp_path)
    assert [game.reason for game in stored_games(tmp_path / "run")] == ["line", "line"]
    assert (home / "work" / "where").read_text() == f"{tmp_path / 'run' / 'copies' / 'b' / 'work'}\n"


def test_hostile_names_stay_text(tmp_path):
    names = ["[red]x", "<script>", "=1+1", "../x", "Žofie 围", "a'); DROP TABLE games;--", "\x1b[31m"]
    engines = [bot(name) for name in names]
    config = write_config(tmp_path, name="../../up", format="gauntlet", games=2, limit={"nodes": 1}, engines=engines)
    done = arena("run", config, "--log", cwd=tmp_path, env={"COLUMNS": "200"})
    for name in [*names[:-1], r"\x1b[31m"]:
        assert name in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    [run] = tmp_path.glob("results/[!.]*")
    assert len(list((run / "logs").iterdir())) == 12
    assert sorted(path.name for path in tmp_path.iterdir()) == ["arena.yaml", "results"]


def test_an_engine_s_dir_comes_before_the_config_s_folder(tmp_path):
    (tmp_path / "old").mkdir()
    for folder, mode in ((tmp_path, "good"), (tmp_path / "old", "exit")):
        (folder / "bot.sh").write_text(f'exec "$1" -IS "{BOT}" {mode}\n')
    engines = [
        {"name": name, "command": "sh bot.sh {python}", "dir": folder}
        for name, folder in (("new", "."), ("old", "old"))
    ]
    games = stored_games(play(tmp_path, games=2, limit={"nodes": 1}, engines=engines))
    assert [game.fault.engine for game in games] == ["old", "old"]
