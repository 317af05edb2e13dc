"""A cluster of two one-thread workers against a local run on the same two cores, and what a worker costs the arena.

python benchmarks/cluster_speed.py
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
from distributed import Client
from harness import ARENA, both_sides, build_baseline, measure_run

from spline_arena.running.executors.cluster.executor import BATCH_SECONDS

# The arena as it is, but with every batch cut to one pair, so that the cost of a batch stands out.
ONE_PAIR_A_BATCH = (
    "import spline_arena.running.executors.backlog as b; b.MOST_GAMES_IN_A_BATCH = 2; import spline_arena.__main__"
)


class Cluster(NamedTuple):
    address: str
    scheduler: psutil.Process


@contextmanager
def two_workers(folder: Path) -> Iterator[Cluster]:
    loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    with ExitStack() as processes:

        def start(*arguments: str) -> psutil.Process:
            command = [sys.executable, "-m", "dask", *arguments, *loopback]
            process = processes.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            processes.callback(process.kill)
            return psutil.Process(process.pid)

        contact = folder / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", str(contact))
        while not (contact.exists() and contact.read_text()):
            time.sleep(0.1)
        address = json.loads(contact.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", str(folder))
        with Client(address) as client:
            client.wait_for_workers(2)
        yield Cluster(address, scheduler)


def compare(address: str) -> float:
    """Return the games that one thread plays in a second."""
    settings = {"games": 600, "limit": {"movetime": "10ms"}, "concurrency": 2, "engines": both_sides(builtin="mcts")}
    local, remote = measure_run(**settings), measure_run("--cluster", address, **settings)
    print(
        f"local {local.games / local.seconds:.1f} games/s, cluster {remote.games / remote.seconds:.1f} games/s: "
        f"{local.seconds / remote.seconds:.0%}"
    )
    return local.games / local.seconds / 2


def cost_of_a_game(cluster: Cluster, baseline: Path, games: int, program: list[str] = ARENA) -> tuple[float, float]:
    """CPU-seconds of the arena and of the scheduler, from the difference between a long run and a short one."""
    scheduler, totals = cluster.scheduler, []
    for count in (games // 10, games + games // 10):
        before = sum(scheduler.cpu_times()[:2])
        engines = both_sides(command=[str(baseline), "random"])
        run = measure_run("--cluster", cluster.address, program=program, games=count, engines=engines)
        totals.append((run.cpu_seconds, sum(scheduler.cpu_times()[:2]) - before))
    (short_arena, short_scheduler), (long_arena, long_scheduler) = totals
    return (long_arena - short_arena) / games, (long_scheduler - short_scheduler) / games


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, two_workers(Path(folder)) as cluster:
        games_per_second = compare(cluster.address)
        baseline = build_baseline(Path(folder))
        game, _ = cost_of_a_game(cluster, baseline, 50_000)
        pair, scheduled = (
            2 * cost for cost in cost_of_a_game(cluster, baseline, 2000, [sys.executable, "-c", ONE_PAIR_A_BATCH])
        )
    batch = pair - 2 * game
    print(f"the arena spends {game * 1e6:.0f} us on a game and {batch * 1e3:.1f} ms on a batch")
    print(f"the scheduler spends {scheduled * 1e3:.1f} ms on a batch")
    load = max(batch / BATCH_SECONDS + game * games_per_second, scheduled / BATCH_SECONDS)
    print(f"at movetime 10, the busier of the two would fill a core at {1 / load:.0f} worker threads")


if __name__ == "__main__":
    main()
