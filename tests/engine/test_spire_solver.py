"""Spire's solver, against the reference data and against plain minimax on the referee's rules."""

from random import Random

import pytest

from spline_engine import kernel
from spline_rules import get_game
from spline_rules.geometry import indices
from support.data import load
from support.solving import minimax, plies_to_end

SPIRE = get_game("spire")
SOLVED = load("spire_solved")
LATE = [case for case in SOLVED if len(case["moves"]) >= 5]
WON = [case for case in LATE if case["winning"]]


@pytest.mark.parametrize(
    ("table_bytes", "earliest_ply"), [(1, 6), (20_000, 5), (64 << 20, 0)], ids=["one bucket", "overflowing", "roomy"]
)
def test_every_move_is_judged_exactly_whatever_the_table_holds(table_bytes, earliest_ply):
    compiled = kernel.load(SPIRE)
    solver, budget = compiled.solver(table_bytes), compiled.budget(1 << 20)
    for case in [case for case in SOLVED if len(case["moves"]) >= earliest_ply]:
        root = compiled.root(SPIRE.start().after(case["moves"]))
        winning = [move for move in root.legal_moves() if solver.bound(root.after(move), 1, budget) < 0]
        assert sorted(map(compiled.move_name, winning)) == sorted(case["winning"])
    assert (solver.permille_full() == 1000) == (table_bytes < 1_000_000)


@pytest.mark.parametrize("name", ["perfect", "alphabeta"])
def test_values_agree_with_the_data(start, name):
    engine = start(name, "spire")
    for case in SOLVED:
        answers = [f"solved win {move}" for move in case["winning"]] or ["solved loss"]
        assert engine.go(case["moves"], "solve")[-1] in answers


def test_distances_agree_with_minimax(start):
    engine, distances = start("perfect", "spire"), set()
    for record in load("spire_games"):
        for plies in range(len(record["moves"]) - 1, 0, -1):
            position = SPIRE.start().after(record["moves"][:plies])
            if len(position.legal_moves()) > 6 or (position.white | position.black).bit_count() < 17:
                break
            distance = plies_to_end(engine.go(record["moves"][:plies], "solve distance"), position)
            assert plies + distance == 1000 - abs(minimax(position))
            distances.add(distance)
    assert distances >= {1, 2, 3, 4, 5, 6}


def test_a_distance_does_not_depend_on_what_the_table_knows_from_other_plies(start):
    warm, cold = start("perfect", "spire"), start("perfect", "spire", Hash=1)
    for case in LATE:
        position = SPIRE.start().after(case["moves"])
        # A FEN takes the number of balls for its ply, so here the same keys come at later plies.
        warm.send(f"position fen {position.fen()}", "go solve distance")
        later = plies_to_end(warm.read_until("solved"), position)
        cold.send("uginewgame")
        fresh, again = (plies_to_end(engine.go(case["moves"], "solve distance"), position) for engine in (cold, warm))
        assert fresh == later == again


def test_mirror_images_share_their_proofs():
    compiled, position = kernel.load(SPIRE), SPIRE.start().after(SOLVED[1]["moves"])
    solver, nodes = compiled.solver(16 << 20), []
    for image in SPIRE.geometry.symmetries:
        white, black = (sum(1 << image[cell] for cell in indices(balls)) for balls in (position.white, position.black))
        budget = compiled.budget(1 << 20)
        assert solver.bound(compiled.root(position._replace(white=white, black=black)), 1, budget) < 0
        nodes.append(budget.spent())
    assert max(nodes[1:]) < nodes[0] / 50


def test_alphabeta_plays_a_proved_win(start):
    engine = start("alphabeta", "spire")
    for case in WON:
        *_, info, answer = engine.go(case["moves"], "nodes 100000")
        assert answer.split()[1] in case["winning"] and " mate " in info


def test_perfect_wins_no_later_than_it_has_proved(start):
    engine, random = start("perfect", "spire"), Random(1)
    for case in WON[:20]:
        moves, position = list(case["moves"]), SPIRE.start().after(case["moves"])
        winner, last_ply = position.turn, position.ply + plies_to_end(engine.go(moves, "solve distance"), position)
        while not position.outcome:
            moves.append(
                engine.move(moves, "depth 30") if position.turn is winner else random.choice(position.legal_moves())
            )
            position = position.play(moves[-1])
        assert position.outcome.winner is winner and position.ply <= last_ply
