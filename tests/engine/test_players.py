"""The five engines, through the pipe."""

import random
import signal
import subprocess
import sys

import psutil
import pytest

from spline_engine import kernel
from spline_engine.bench import FIVE_BY_FIVE
from spline_engine.players import PLAYERS
from spline_engine.tables.options import DEFAULTS
from spline_rules import get_game, perft
from support.data import load
from support.positions import BOARDS, OTHER_BOARDS

SEARCHERS = ["mcts", "alphabeta", "perfect"]
BOARDS_OF = dict.fromkeys(PLAYERS, BOARDS + OTHER_BOARDS[:3]) | {
    "alphabeta": [*BOARDS, *OTHER_BOARDS[:3], ("spargo", 6)],
    "perfect": [*BOARDS[:2], ("spire", 4)],
}
LIMITS = ["nodes 1", "nodes 300", "depth 1", "depth 2", "movetime 1", "p1time 1 p2time 1", "nodes 0", "depth 0"]


def play_game(white, black, game, limits, opening=()):
    position, moves = game.start().after(opening), list(opening)
    for engine in (white, black):
        engine.send("uginewgame")
    while not position.outcome:
        moves.append((white, black)[position.ply % 2].move(moves, limits(position)))
        position = position.play(moves[-1])
    return position, moves


def field(info, name):
    words = info.split()
    return words[words.index(name) + 1]


@pytest.mark.parametrize("name", PLAYERS)
def test_whole_games_are_legal_and_repeat_with_the_seed(start, name):
    engine, chooser = start(name), random.Random(1)

    def steady(position):
        return "nodes 500" if position.ply % 3 else "depth 2"

    def moves_of(game, seed, limits):
        settings = {"Game": game.name, "Size": game.size, "Seed": seed}
        engine.send(*(f"setoption name {option} value {value}" for option, value in settings.items()))
        return play_game(engine, engine, game, limits)[1]

    for game in (get_game(*board) for board in BOARDS_OF[name]):
        first = moves_of(game, 1, steady)
        moves_of(game, 2, lambda _: chooser.choice(LIMITS))
        assert moves_of(game, 1, steady) == first, (game.name, game.size)


@pytest.mark.parametrize("name", PLAYERS)
def test_the_seed_changes_the_play(start, name):
    engine, games = start(name), set()
    for seed in range(6):
        engine.send(f"setoption name Seed value {seed}")
        games.add(tuple(play_game(engine, engine, get_game(), lambda _: "nodes 2000")[1]))
    assert len(games) > 1


@pytest.mark.parametrize("name", SEARCHERS)
def test_searchers_report_and_keep_to_their_limits(start, name):
    engine = start(name)
    *_, info, answer = engine.go(["1a1"], "nodes 700")
    assert 0 < int(field(info, "nodes")) <= 700
    assert field(info, "score") in ("cp", "mate")
    assert answer == f"bestmove {field(info, 'pv')}"
    get_game().start().after(["1a1", *info.partition(" pv ")[2].split()])
    engine.send("uginewgame")
    assert field(engine.go(["1a1"], "depth 3")[-2], "depth") == "3"


@pytest.mark.parametrize("name", ["mcts", "alphabeta"])
def test_stop_ends_a_search(start, name):
    engine = start(name, size=6)
    for command in ("go infinite", "go depth 1000000", "go nodes 99999999999999999999"):
        engine.send(command, "isready")
        engine.read_until("readyok")
        engine.send("stop")
        assert engine.read_until("bestmove")[-1].split()[1] in get_game("spline", 6).start().legal_moves()


@pytest.mark.parametrize(("game", "size"), [("spline", 6), ("spline-plus", 4)])
def test_stop_ends_perft(start, game, size):
    engine = start("random", game, size)
    engine.send("go perft 40", "stop")
    assert engine.read_until("info", "nodes") == ["info string perft stopped"]


@pytest.mark.parametrize("name", ["greedy", "alphabeta", "perfect"])
def test_plain_tactics(start, name):
    engine = start(name)

    def answers(moves):
        return {engine.move(moves.split(), "depth 1") for _ in range(10)}

    assert answers("1a1 1a4 1b1 1b4 1c1 1c4") == {"1d1"}, "it wins rather than blocks"
    assert answers("1a1 1a4 1b1 1b4 1c1") == {"1d1"}, "it blocks"
    assert answers("1b1 1d4 1c1 1d3 1a2 1c4 1a3 1b3 1a1") <= {"1d1", "1a4"}, "it blocks one of two"


def test_greedy_does_not_build_the_platform_for_a_winning_ball(start):
    engine = start("greedy")
    engine.send("position fen wbwbbwb.wwbb..../bb......./..../. w")
    moves = set()
    for _ in range(60):
        engine.send("go nodes 1")
        moves.add(engine.read_until("bestmove")[-1].split()[1])
    position = get_game().from_fen("wbwbbwb.wwbb..../bb......./..../. w")
    assert moves == set(position.legal_moves()) - {"1d2"}


def wins_of_ten(engine, opponent, game, limit):
    wins = 0
    for seed in range(5):
        opponent.send(f"setoption name Seed value {seed}")
        wins += play_game(engine, opponent, game, lambda _: limit)[0].outcome.winner == "white"
        wins += play_game(opponent, engine, game, lambda _: limit)[0].outcome.winner == "black"
    return wins


@pytest.mark.parametrize(("game", "size"), BOARDS[1:])
def test_each_engine_beats_random_play(start, game, size):
    opponent = start("random", game, size)
    for name, limit in (("mcts", "nodes 1000"), ("alphabeta", "depth 3"), ("greedy", "nodes 1")):
        assert wins_of_ten(start(name, game, size), opponent, get_game(game, size), limit) >= 8, name


@pytest.mark.parametrize(("game", "size"), OTHER_BOARDS[:3])
def test_search_beats_greedy_play_in_the_other_games(start, game, size):
    opponent = start("greedy", game, size)
    for name in ("mcts", "alphabeta"):
        assert wins_of_ten(start(name, game, size), opponent, get_game(game, size), "nodes 1000") >= 8, name


def test_mcts_goes_on_when_its_tree_is_full(start):
    info = start("mcts", size=5, Hash=1).go([], "nodes 60000")[-2]
    assert field(info, "nodes") == "60000"
    assert int(field(info, "hashfull")) > 980


def spline_engine(*arguments):
    return subprocess.run([sys.executable, "-P", "-m", "spline_engine", *arguments], capture_output=True, text=True)


def test_the_command_line():
    assert "| spline-engine mcts" in spline_engine("--help").stdout
    assert spline_engine("--version").stdout.startswith("spline-engine 0.")
    refused = spline_engine("stockfish")
    assert refused.returncode == 2
    assert "alphabeta" in refused.stderr


def test_ctrl_c_ends_a_compiled_search(start):
    engine = start("alphabeta", size=6)
    engine.send("go infinite")
    while field(engine.read_until("info")[-1], "depth") != "8":
        pass
    engine.process.send_signal(signal.SIGINT)
    assert engine.process.wait() == 130


def test_hash_bounds_the_memory(start):
    engine = start("alphabeta", size=5, Hash=2)
    engine.go([], "depth 1")
    before = psutil.Process(engine.process.pid).memory_info().rss
    *_, info, answer = engine.go(FIVE_BY_FIVE.split(), "solve")
    assert answer.startswith("solved win")
    assert int(field(info, "hashfull")) > 700
    assert psutil.Process(engine.process.pid).memory_info().rss - before < 3 << 20


def test_the_tables_of_another_board_or_hash_are_given_back(start):
    engine = start("alphabeta", Hash=1)
    engine.go([], "solve")
    process = psutil.Process(engine.process.pid)
    before = process.memory_info().vms
    for changes in (["Hash value 400"], ["Size value 3"], ["Size value 4", "Game value spline-plus"], ["Hash value 9"]):
        engine.send(*(f"setoption name {change}" for change in changes))
        engine.go([], "nodes 5000")
        assert process.memory_info().vms - before < 405 << 20
    assert process.memory_info().vms - before < 14 << 20


@pytest.mark.parametrize("limit", ["depth 4", "nodes 50"])
def test_perfect_says_once_that_a_limit_holds_it_back(start, limit):
    engine = start("perfect")
    enough = engine.go([], "depth 30") + engine.go(["1a1", "1a4", "1b1", "1b4", "1c1", "1c4"], limit)
    assert not any("warning" in line for line in enough)
    engine.send("uginewgame")
    [warning] = [line for line in engine.go([], limit) + engine.go([], limit) if " string warning: " in line]
    assert f"{limit} holds perfect back" in warning
    assert "limit: {depth: 30}" in warning


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("mcts", {"Exploration": 0.25, "ExpandAfter": 20}),
        ("alphabeta", {"PruneMargin": 0, "ReduceAfter": 1, "CentreBonus": -50, "LineWeight": 0.5}),
    ],
)
@pytest.mark.parametrize(("game", "size"), [("spline", 5), ("spline-plus", 4)])
def test_an_option_takes_effect_between_games_and_leaves_no_trace(start, name, changes, game, size):
    engine = start(name, game, size)

    def search_with(option, setting):
        engine.send(f"setoption name {option} value {setting}", "uginewgame")
        info = engine.go(["1b2"], "nodes 3000" if name == "mcts" else "depth 6")[-2]
        return field(info, "nodes"), field(info, "cp"), info.partition(" pv ")[2]

    usual = search_with("Seed", 1)
    for option, value in changes.items():
        assert search_with(option, value) != usual, option
        assert search_with(option, DEFAULTS[option]) == usual, option


@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's memory limit")
def test_a_hash_that_does_not_fit_is_halved_with_a_warning(start):
    engine = start("perfect", Hash=200_000)
    psutil.Process(engine.process.pid).rlimit(psutil.RLIMIT_AS, (2 << 30, 2 << 30))
    lines = engine.go([], "solve")
    assert lines[0].endswith("warning: no room for a table of 200000 MB; trying half of that")
    assert lines[-1] == "solved loss"


def test_alphabeta_keeps_every_win_once_the_solver_fits(start):
    engine = start("alphabeta")
    for case in load("spline4_solved"):
        if case["winning"]:
            assert engine.move(case["moves"], "nodes 200000") in case["winning"]


def test_the_evaluation_knows_who_has_the_parity(start):
    for size, favourite in ((4, "black"), (5, "white"), (6, "white")):
        words = start("alphabeta", size=size).go([], "depth 2")[-2].split()
        assert (int(words[words.index("cp") + 1]) > 0) == (favourite == "white")


@pytest.mark.parametrize("game", kernel.GAMES)
def test_perft_gives_a_count_for_each_move(start, game):
    engine, moves = start("random", game), ["1a1", "1b1", "1a2", "1b2"]
    position = get_game(game).start().after(moves)
    for depth in (1, 2):
        *by_move, total = engine.go(moves, f"perft {depth}")
        expected = [f"info string {move}: {perft(position.play(move), depth - 1)}" for move in position.legal_moves()]
        assert sorted(by_move) == sorted(expected)
        assert total == f"nodes {sum(int(line.split()[-1]) for line in expected)}"


def test_alphabeta_plays_without_its_solver_when_told_to(start):
    assert " mate " in start("alphabeta").go([], "nodes 100000")[-2]
    engine = start("alphabeta", Solver="false")
    assert " cp " in engine.go([], "nodes 100000")[-2]
    assert engine.go([], "solve")[-1] == "solved loss"
