"""`go solve` and perfect play, against the reference data and against plain minimax on the readable rules."""

import random
import subprocess

import pytest

from spline_engine import kernel
from spline_rules import get_game
from support.data import ROOT, load
from support.solving import minimax, plies_to_end

SOLVED = load("spline4_solved")


def quiet_game(game, plies, chooser):
    """Random moves that neither win nor give a win away."""
    compiled = kernel.load(game)
    while True:
        node, moves = compiled.root(game.start()), []
        while len(moves) < plies and node.candidates():
            move = chooser.choice(node.candidates())
            node, moves = node.after(move), [*moves, compiled.move_name(move)]
        if len(moves) == plies:
            return moves


def winning_moves(compiled, solver, moves):
    root, budget = compiled.root(compiled.game.start().after(moves)), compiled.budget(1000)
    return sorted(compiled.move_name(m) for m in root.legal_moves() if solver.bound(root.after(m), 1, budget) < 0)


@pytest.mark.parametrize("name", ["perfect", "alphabeta"])
def test_the_empty_boards(start, name):
    assert start(name, size=3).go([], "solve")[-1] == "solved win 1b2"
    lines = start(name).go([], "solve distance")
    assert lines[-1] == "solved loss"
    assert plies_to_end(lines, get_game().start()) == 26


@pytest.mark.parametrize("name", ["perfect", "alphabeta"])
def test_values_and_distances_agree_with_the_data(start, name):
    engine = start(name)
    for case in SOLVED:
        assert engine.go(case["moves"], "solve")[-1] in (
            [f"solved win {move}" for move in case["winning"]] or ["solved loss"]
        )
        lines = engine.go(case["moves"], "solve distance")
        assert len(case["moves"]) + plies_to_end(lines, get_game().start().after(case["moves"])) == case["ends_at_ply"]


@pytest.mark.parametrize("table_bytes", [1, 20_000, 4_000_000], ids=["one bucket", "overflowing", "roomy"])
def test_every_move_is_judged_exactly_whatever_the_table_holds(table_bytes):
    compiled = kernel.load(get_game())
    solver = compiled.solver(table_bytes)
    for case in SOLVED if table_bytes > 1 else [case for case in SOLVED if len(case["moves"]) >= 10]:
        assert winning_moves(compiled, solver, case["moves"]) == sorted(case["winning"])
    assert (solver.permille_full() == 1000) == (table_bytes < 1_000_000)


@pytest.mark.parametrize(("size", "plies"), [(3, 4), (5, 42), (6, 77)])
def test_other_sizes_agree_with_minimax(start, size, plies):
    game, chooser, engine = get_game("spline", size), random.Random(size), start("alphabeta", size=size)
    for _ in range(12):
        moves = quiet_game(game, plies, chooser)
        position = game.start().after(moves)
        lines = engine.go(moves, "solve distance")
        assert plies + plies_to_end(lines, position) == 1000 - abs(minimax(position))
        assert ("win" in lines[-1]) == (minimax(position) > 0)


def test_the_winning_moves_of_hard_5x5_positions_agree_with_the_c_baseline(tmp_path):
    subprocess.run(["cc", "-O2", ROOT / "examples/baseline/spline.c", "-o", tmp_path / "baseline", "-lm"], check=True)
    book = (ROOT / "configs/books/spline-5.txt").read_text().splitlines()
    openings = [line for line in book if len(line.split()) >= 28 and not line.startswith("#")][:20]
    questions = "setoption name Size value 5\n" + "".join(f"position startpos moves {o}\nwinning\n" for o in openings)
    answers = subprocess.check_output([tmp_path / "baseline"], input=questions, text=True).splitlines()
    assert len(answers) == 20
    compiled = kernel.load(get_game("spline", 5))
    solver = compiled.solver(1 << 20)
    for opening, answer in zip(openings, answers, strict=True):
        assert winning_moves(compiled, solver, opening.split()) == sorted(answer.split()[1:])


def test_perfect_wins_as_fast_and_loses_as_slowly_as_it_can(start):
    engine = start("perfect")
    for case in SOLVED[:40]:
        position, moves = get_game().start().after(case["moves"]), list(case["moves"])
        while not position.outcome:
            moves.append(engine.move(moves, "nodes 100000000"))
            position = position.play(moves[-1])
        assert position.ply == case["ends_at_ply"]


def test_perfect_sees_exactly_as_far_as_its_depth(start):
    engine = start("perfect")
    for case in [case for case in SOLVED if case["winning"]][:40]:
        plies = case["ends_at_ply"] - len(case["moves"])
        engine.send("uginewgame")
        if plies > 1:
            assert " mate " not in engine.go(case["moves"], f"depth {plies - 1}")[-2]
        *_, info, answer = engine.go(case["moves"], f"depth {plies}")
        assert f"score mate {(plies + 1) // 2} " in info
        assert answer.split()[1] in case["winning"]


def test_the_table_lasts_until_a_new_game(start):
    engine = start("perfect")

    def nodes():
        words = engine.go([], "solve")[-2].split()
        return int(words[words.index("nodes") + 1])

    first = nodes()
    assert nodes() < first / 100
    engine.send("uginewgame")
    assert nodes() == first


@pytest.mark.parametrize("how", ["solve movetime 20", "solve movetime 20 distance"])
@pytest.mark.parametrize(("game", "size"), [("spline", 6), ("spline-plus", 4)])
def test_what_is_out_of_reach_is_unknown(start, game, size, how):
    assert start("alphabeta", game, size).go([], how)[-1] == "solved unknown"


def test_a_long_solve_shows_progress_and_can_be_stopped(start):
    engine = start("alphabeta", size=6)
    engine.send("go solve")
    progress = engine.read_until("info")[-1].split()
    assert {"nodes", "nps", "time", "hashfull", "currmove"} <= set(progress)
    engine.send("stop")
    assert engine.read_until("solved")[-1] == "solved unknown"


def wins_within(node, plies):
    """Plain search, for an odd number of plies."""
    if plies == 1 or node.is_over():
        return node.can_win_now()
    return any(loses_within(node.after(move), plies - 1) for move in node.legal_moves())


def loses_within(node, plies):
    return node.is_lost() if node.is_over() else all(wins_within(node.after(m), plies - 1) for m in node.legal_moves())


def test_forced_wins_in_spline_plus_have_their_exact_distance(start):
    game, engine = get_game("spline-plus"), start("alphabeta", "spline-plus")
    compiled, distances = kernel.load(game), []
    endings = [record["moves"][:-back] for record in load("splineplus_games")[:40] for back in (3, 8)]
    for moves in [*endings, ["1d1", "1c1", "1d4", "1a1", "1a4", "1a1-1b4", "1a2", "1b4-1a3"]]:
        position = game.start().after(moves)
        root = compiled.root(position)
        plies = next((n for n in (1, 2, 3, 4, 5) if (wins_within if n % 2 else loses_within)(root, n)), None)
        if plies:
            assert plies_to_end(engine.go(moves, "solve distance"), position) == plies
            assert engine.go(moves, "solve")[-1].split()[1] == ("win" if plies % 2 else "loss")
            distances.append(plies)
    assert {1, 2, 3, 5} <= set(distances)
