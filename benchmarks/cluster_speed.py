"""A cluster of two one-thread workers against a local run on the same two cores, at 10 ms a move.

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

from distributed import Client
from harness import both_sides, measure_run


@contextmanager
def two_workers(folder: Path) -> Iterator[str]:
    """The address of their scheduler."""
    loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    with ExitStack() as processes:

        def start(*arguments: str) -> None:
            command = [sys.executable, "-m", "dask", *arguments, *loopback]
            process = processes.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            processes.callback(process.kill)

        contact = folder / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", str(contact))
        while not (contact.exists() and contact.read_text()):
            time.sleep(0.1)
        address = json.loads(contact.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", str(folder))
        with Client(address) as client:
            client.wait_for_workers(2)
        yield address


def main() -> None:
    settings = {"games": 600, "limit": {"movetime": "10ms"}, "concurrency": 2, "engines": both_sides(builtin="mcts")}
    with tempfile.TemporaryDirectory() as folder, two_workers(Path(folder)) as address:
        local, remote = measure_run(**settings), measure_run("--cluster", address, **settings)
    print(
        f"local {local.games / local.seconds:.1f} games/s, cluster {remote.games / remote.seconds:.1f} games/s: "
        f"{local.seconds / remote.seconds:.0%}"
    )


if __name__ == "__main__":
    main()
