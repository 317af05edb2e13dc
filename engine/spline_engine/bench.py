"""`spline-engine bench`: a fixed set of searches. Their node counts change only when the searches do."""

from random import Random
from time import process_time
from typing import NamedTuple
from zlib import crc32

from spline_protocol import Limits, Search
from spline_protocol.messages import Info, Reply
from spline_rules import get_game

from .players import create


class Job(NamedTuple):
    """`task` is `perft`, `solve` or an engine; `amount` is a depth or, for mcts, a number of playouts."""

    task: str
    game: str
    size: int
    amount: int = 0
    moves: str = ""


class Result(NamedTuple):
    nodes: int
    answer: str
    seconds: float


FIVE_BY_FIVE = "1c3 1b2 1d4 1b4 1d2 1c2 1b3 1d3 1c4 1a1 1e5 1a3 1e1 1c5 1a5 1e3"
JOBS = (
    Job("perft", "spline", 4, 7),
    Job("perft", "spline", 6, 5),
    Job("perft", "spline-plus", 4, 5),
    Job("mcts", "spline", 4, 50_000),
    Job("mcts", "spline", 6, 30_000),
    Job("mcts", "spline-plus", 4, 10_000),
    Job("alphabeta", "spline", 5, 8),
    Job("alphabeta", "spline", 6, 7),
    Job("alphabeta", "spline-plus", 4, 7),
    Job("solve", "spline", 4),
    Job("solve", "spline", 5, moves=FIVE_BY_FIVE),
)


def run_job(job: Job) -> Result:
    engine = create("alphabeta" if job.task in ("perft", "solve") else job.task)
    position = get_game(job.game, job.size).start().after(job.moves)
    limits = {"mcts": Limits(nodes=job.amount), "alphabeta": Limits(depth=job.amount)}.get(job.task, Limits())
    options = {option.name: option.default for option in engine.options}
    reports: list[Reply] = []
    started = process_time()
    search = Search(limits, position, options, Random(1), lambda: False, reports.append)
    if job.task == "perft":
        return Result(engine.perft(position, job.amount, search) or 0, "", process_time() - started)
    answer = engine.solve(position, search, False).value if job.task == "solve" else engine.choose(position, search)
    last = reports[-1]
    assert isinstance(last, Info)
    score = f" {last.score}" if last.score else ""
    return Result(last.nodes or 0, f"{answer}{score}", process_time() - started)


def print_bench() -> None:
    print(f"{'search':<11}{'game':<15}{'nodes':>12}{'ms':>8}{'nodes/s':>15}  result")
    results = []
    for job in JOBS:
        nodes, answer, seconds = run_job(job)
        results.append((nodes, answer))
        game, speed = f"{job.game} {job.size}", nodes / max(seconds, 1e-6)
        row = f"{job.task:<11}{game:<15}{nodes:>12,}{1000 * seconds:>8.0f}{speed:>15,.0f}  {answer}"
        print(row.rstrip(), flush=True)
    print(f"signature {crc32(repr(results).encode()):08x}")
