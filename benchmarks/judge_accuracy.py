"""How often the largest blunder of a lost game is a true mistake.

    python benchmarks/judge_accuracy.py [--games N] [--boards spire-4 spline-5]

The judge and the players have their solver off. The solver then says whether the blunder threw a win away.
"""

import argparse
from collections import Counter
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import spline_arena
from spline_arena.model.tournament import EngineSpec, builtin_command
from spline_arena.model.variation import Variation
from spline_arena.solving.judge import USUAL_NODES, Judge
from spline_arena.solving.solver import SolverClient
from spline_arena.store import RunReader

SOLVER_OFF = {"Solver": "false"}
PLAYERS = [
    {"builtin": "alphabeta", "limit": {"nodes": 1000}, "options": SOLVER_OFF},
    {"builtin": "mcts", "limit": {"nodes": 1000}},
]
PROOF_MS = 30_000


def play(board: str, games: int, seed: int, folder: Path) -> RunReader:
    game, size = board.rsplit("-", 1)
    settings = {"game": game, "size": int(size), "games": games, "seed": seed, "openings": {"random": 4}}
    spline_arena.play({**settings, "engines": PLAYERS}, out=folder / board)
    return RunReader.open(folder / board)


def largest_blunders(run: RunReader, nodes: int) -> Counter[str]:
    rules, found = run.tournament.rules, Counter[str]()
    engine = EngineSpec("alphabeta", builtin_command("alphabeta"), options=SOLVER_OFF)
    with Judge(rules, engine, nodes) as judge, SolverClient(rules, hash_mb=1024) as solver:
        for game in (game for game in run.games() if game.winner):
            lines = list(accumulate(game.moves, Variation.then, initial=Variation(rules.start())))
            _, blunders = judge.review(lines[game.opening_plies :])
            losers = [blunder for blunder in blunders if rules.turn_at(blunder.ply - 1) != game.winner]
            if not (largest := max(losers, key=lambda blunder: blunder.before - blunder.after, default=None)):
                found["no blunder"] += 1
                if rules.solvable == "quickly":
                    own = (line for line in lines[game.opening_plies : -1] if line.position.turn != game.winner)
                    found["missed"] += any(solver.solve(line).value == "win" for line in own)
                continue
            values = {solver.solve(line, PROOF_MS).value for line in (lines[largest.ply], lines[largest.ply - 1])}
            found["true" if values == {"win"} else "unsolved" if values <= {"win", "unknown"} else "false"] += 1
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=USUAL_NODES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--boards", nargs="*", default=["spire-4", "spline-5"])
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        for board in arguments.boards:
            with play(board, arguments.games, arguments.seed, Path(folder)) as run:
                found = largest_blunders(run, arguments.nodes)
            judged = found["true"] + found["false"] + found["unsolved"]
            missed = f", though the loser of {found['missed']} had a win" if "missed" in found else ""
            print(
                f"{board}: the loser's largest blunder was a true mistake in {found['true']} of {judged} games "
                f"({found['true'] / max(judged, 1):.0%}); {found['unsolved']} of those games could not be solved, "
                f"and {found['no blunder']} more had no blunder{missed}"
            )


if __name__ == "__main__":
    main()
