"""The compiled kernel against the C baselines, built with the same flags: perft, playouts, MCTS and the solvers.

    python benchmarks/kernel_speed.py [spline|spire]

Times are CPU times, the median of five tries for the short jobs. A ratio above 1 means that the kernel is faster. The
run fails if the two disagree on a count or on the value of a position.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from runpy import run_path
from subprocess import PIPE
from time import process_time

from harness import BASELINE

from spline_engine import kernel as kernels
from spline_engine.kernel.kernels import Kernel
from spline_rules import Position, get_game

ROOT = Path(__file__).resolve().parents[1]
FLAGS = run_path(str(ROOT / "engine/kernel_build.py"))["FLAGS"]
TRIES = 5
PLAYOUTS = 500_000
MCTS_PLAYOUTS = 100_000
PERFT_DEPTH = 7
# The baseline's table has entries of 16 bytes and is fastest when no larger than it needs. Ours gets as much memory.
TABLE_BITS = {4: 18, 5: 23}
SOLVED_PLIES = range(12, 21)
POSITIONS_PER_PLY = 2
SPIRE_BASELINE = BASELINE.with_name("spire.c")
SPIRE_TABLE_BYTES = 512 << 20
SPIRE_POSITIONS = 20
RARELY = 1 << 30

Timed = tuple[float, list[str]]


def build_baseline(source: Path, folder: Path) -> Path:
    """With the kernel's own compiler and flags."""
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC")).split()
    subprocess.run([*compiler, *FLAGS, source, "-o", folder / source.stem, "-lm"], check=True)
    return folder / source.stem


def run_program(command: list[Path | str], *lines: str) -> Timed:
    """Its CPU time, and the words of its answer."""
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
        process.stdin.write("".join(f"{line}\n" for line in lines))
        process.stdin.close()
        answer = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, answer.split()


def run_baseline(baseline: Path, size: int, *commands: str) -> Timed:
    """The CPU time of Spline's baseline, less that of starting it, and the words of its answer."""
    start = [baseline, "mcts", str(TABLE_BITS[size])], f"setoption name Size value {size}"
    (idle, _), (busy, answer) = run_program(*start), run_program(*start, *commands)
    return busy - idle, answer


def run_kernel(job: Callable[[], object]) -> Timed:
    started = process_time()
    answer = job()
    return process_time() - started, str(answer).split()


def compare(title: str, theirs: Callable[[], Timed], ours: Callable[[], object]) -> tuple[list[str], list[str]]:
    their_runs, our_runs = zip(*((theirs(), run_kernel(ours)) for _ in range(TRIES)), strict=True)
    (their_time, their_answer), (our_time, our_answer) = sorted(their_runs)[TRIES // 2], sorted(our_runs)[TRIES // 2]
    print_row(title, their_time, our_time)
    return their_answer, our_answer


def print_row(title: str, theirs: float, ours: float) -> None:
    print(f"{title:<40}{1000 * theirs:>12,.1f}{1000 * ours:>12,.1f}{theirs / ours:>9.1f}×", flush=True)


def grow_tree(kernel: Kernel) -> None:
    budget = kernel.budget(RARELY)
    budget.allow(MCTS_PLAYOUTS, lambda: False)
    kernel.tree(256 << 20).grow(kernel.root(kernel.game.start()), RARELY, kernel.dice(1), budget)


def solve(kernel: Kernel, position: Position) -> str:
    """With a new table, in the baseline's words."""
    budget = kernel.budget(RARELY)
    bound = kernel.solver(16 << TABLE_BITS[kernel.game.size]).bound(kernel.root(position), 1, budget)
    return f"solved {'win' if bound > 0 else 'loss'} nodes {budget.spent()}"


def compare_basics(baseline: Path) -> None:
    kernel = kernels.load(get_game("spline", 4))
    start = kernel.game.start()
    theirs, ours = compare(
        f"4×4 perft {PERFT_DEPTH}",
        lambda: run_baseline(baseline, 4, f"go perft {PERFT_DEPTH}"),
        lambda: kernel.root(start).perft(PERFT_DEPTH, kernel.budget(RARELY)),
    )
    assert theirs[1] == ours[0], "the perft counts differ"
    theirs, ours = compare(
        f"4×4 {PLAYOUTS:,} playouts",
        lambda: run_baseline(baseline, 4, f"playouts {PLAYOUTS}"),
        lambda: kernel.root(start).random_wins(PLAYOUTS, kernel.dice(1)),
    )
    assert abs(int(theirs[1]) - int(ours[0])) < PLAYOUTS / 200, "White's share of the playouts differs"
    compare(
        f"4×4 MCTS, {MCTS_PLAYOUTS:,} playouts",
        lambda: run_baseline(baseline, 4, f"go nodes {MCTS_PLAYOUTS}"),
        lambda: grow_tree(kernel),
    )


def quiet_opening(kernel: Kernel, plies: int, random: Random) -> list[str]:
    """Random moves after which neither side threatens to win at once."""
    while True:
        position, moves = kernel.game.start(), []
        while len(moves) < plies and not position.outcome:
            moves.append(random.choice(position.legal_moves()))
            position = position.play(moves[-1])
        if not position.outcome and not (root := kernel.root(position)).can_win_now() and not root.threatened_cells():
            return moves


def compare_empty_board(baseline: Path) -> None:
    kernel = kernels.load(get_game("spline", 4))
    theirs, ours = compare(
        "4×4 solve, empty board", lambda: run_baseline(baseline, 4, "solve"), lambda: solve(kernel, kernel.game.start())
    )
    assert theirs[1] == ours[1], "the values differ"
    print(f"{'  nodes':<40}{int(theirs[3]):>12,}{int(ours[3]):>12,}")


def compare_positions(baseline: Path) -> None:
    kernel, random = kernels.load(get_game("spline", 5)), Random(1)
    rows = []
    for moves in [quiet_opening(kernel, plies, random) for plies in SOLVED_PLIES for _ in range(POSITIONS_PER_PLY)]:
        their_time, theirs = run_baseline(baseline, 5, f"position startpos moves {' '.join(moves)}", "solve")
        our_time, ours = run_kernel(lambda moves=moves: solve(kernel, kernel.game.start().after(moves)))
        assert theirs[1] == ours[1], f"the values differ after {moves}"
        rows.append((their_time, our_time, int(theirs[3]), int(ours[3])))
    their_time, our_time, their_nodes, our_nodes = map(sum, zip(*rows, strict=True))
    print_row(f"5×5 solve, {len(rows)} positions, plies 12 to 20", their_time, our_time)
    print(f"{'  nodes':<40}{their_nodes:>12,}{our_nodes:>12,}")


def compare_spline(folder: Path) -> None:
    baseline = build_baseline(BASELINE, folder)
    compare_basics(baseline)
    compare_empty_board(baseline)
    compare_positions(baseline)


def solve_spire(kernel: Kernel, openings: list[list[str]]) -> str:
    """Each position's value and then the nodes, with one table for them all, as the baseline has."""
    solver, budget = kernel.solver(SPIRE_TABLE_BYTES), kernel.budget(RARELY)
    bounds = [solver.bound(kernel.root(kernel.game.start().after(moves)), 1, budget) for moves in openings]
    return " ".join([*("win" if bound > 0 else "loss" for bound in bounds), str(budget.spent())])


def compare_spire(folder: Path) -> None:
    baseline, kernel, random = build_baseline(SPIRE_BASELINE, folder), kernels.load(get_game("spire")), Random(1)
    jobs = {
        "Spire solve, empty board": [[]],
        f"Spire solve, {SPIRE_POSITIONS} positions, ply 2": [
            quiet_opening(kernel, 2, random) for _ in range(SPIRE_POSITIONS)
        ],
    }
    for title, openings in jobs.items():
        their_time, theirs = run_program([baseline], *map(" ".join, openings))
        our_time, (*values, our_nodes) = run_kernel(lambda openings=openings: solve_spire(kernel, openings))
        # The baseline answers "VALUE nodes COUNT ..." for each position.
        places = [at for at, word in enumerate(theirs) if word == "nodes"]
        assert [theirs[at - 1] for at in places] == values, "the values differ"
        print_row(title, their_time, our_time)
        print(f"{'  nodes':<40}{sum(int(theirs[at + 1]) for at in places):>12,}{int(our_nodes):>12,}")


def main() -> None:
    comparisons = {"spline": compare_spline, "spire": compare_spire}
    games = sys.argv[1:] or comparisons
    if not set(games) <= set(comparisons):
        raise SystemExit(__doc__)
    if not kernels.is_compiled():
        raise SystemExit("the kernel is not compiled: run python setup.py build_ext --inplace")
    print(f"flags: {' '.join(FLAGS)}\n{'':<40}{'baseline ms':>12}{'kernel ms':>12}{'ratio':>10}")
    with tempfile.TemporaryDirectory() as folder:
        for game in games:
            comparisons[game](Path(folder))


if __name__ == "__main__":
    main()
