"""How many positions of 4x4 Spline games `Connection.solve` labels in a second, against one `go solve` for each move.

python benchmarks/solve_speed.py [GAMES]

Every position of each game is asked for, from the empty board on, with the solver's table empty at the start. The CPU
time is that of this process and the engine together.
"""

import sys
from collections.abc import Callable, Iterator
from random import Random
from time import perf_counter

import psutil

import spline_arena
from spline_arena.model.variation import Variation
from spline_arena.solving.solver import SolverClient
from spline_rules import get_game


def random_positions(games: int) -> Iterator[Variation]:
    random = Random(1)
    for _ in range(games):
        line = Variation(get_game().start())
        while not line.position.outcome:
            yield line
            line = line.then(random.choice(line.position.legal_moves()))


def played_positions(games: int) -> Iterator[Variation]:
    with spline_arena.connect("greedy") as engine:
        engine.new_game(1)
        for _ in range(games):
            line = Variation(get_game().start())
            while not line.position.outcome:
                yield line
                line = line.then(engine.go(line.moves, depth=1).move)


def cpu_seconds() -> float:
    me = psutil.Process()
    return sum(sum(process.cpu_times()[:2]) for process in (me, *me.children(recursive=True)))


def measure(label: str, ask: Callable[[Variation], list[str]], lines: list[Variation]) -> tuple[list[list[str]], float]:
    started, cpu_before = perf_counter(), cpu_seconds()
    answers = [ask(line) for line in lines]
    seconds, cpu = perf_counter() - started, cpu_seconds() - cpu_before
    print(f"  {label:<18}{len(lines) / seconds:>8,.0f} a second{len(lines) / cpu:>8,.0f} a CPU-second")
    return answers, cpu


def main(games: int) -> None:
    for players, positions in (("random", random_positions), ("greedy", played_positions)):
        lines = list(positions(games))
        print(f"{len(lines):,} positions of {games} games between {players} players")
        with spline_arena.connect("perfect") as engine:
            ours, our_cpu = measure("Connection.solve", lambda line: list(engine.solve(line.moves).winning), lines)
        with SolverClient(get_game()) as solver:
            plain, plain_cpu = measure("a move at a time", lambda line: winning_moves(solver, line), lines)
        assert ours == plain
        print(f"  ratio {plain_cpu / our_cpu:.1f}")


def winning_moves(solver: SolverClient, line: Variation) -> list[str]:
    if solver.solve(line).value == "loss":
        return []
    return [move for move in line.position.legal_moves() if solver.value_of_move(line, move) == "win"]


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
