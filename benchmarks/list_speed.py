"""The CPU time of `arena list` on 1,000 runs: copies of real tests, matches, round robins and unfinished tests.

Usage: python benchmarks/list_speed.py
"""

import resource
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import arena

RUNS, TARGET_SECONDS = 1000, 2
KINDS = {
    "test": ("match", "mcts", "greedy", "--sprt", "--nodes", 100, "--note", "an idea"),
    "match": ("match", "mcts", "greedy", "--nodes", 100),
    "round-robin": ("run", "round-robin.yaml", "--set", "games=10"),
}
WITHOUT_REPORTS = shutil.ignore_patterns("*.html", "*.txt")
MIXTURE = [*["test"] * 7, "match", "round-robin", "unfinished"]


def cpu_seconds(*arguments: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    lines = arena(*arguments).count("\n")
    assert lines > RUNS
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def fill(scratch: Path, results: Path) -> None:
    for kind, arguments in KINDS.items():
        arena(*arguments, "--out", scratch / kind)
    shutil.copytree(scratch / "test", scratch / "unfinished")
    with closing(sqlite3.connect(scratch / "unfinished" / "run.sqlite")) as database, database:
        database.execute("UPDATE meta SET value = 'false' WHERE key = 'finished'")
    for number in range(RUNS):
        run = shutil.copytree(scratch / MIXTURE[number % len(MIXTURE)], results / str(number), ignore=WITHOUT_REPORTS)
        with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
            database.execute("UPDATE engines SET note = ?", (number,))  # Equal rows would be decoded only once.


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        fill(Path(folder), results := Path(folder, "results"))
        for form in ("table", "json"):
            seconds = sorted(cpu_seconds("list", results, "--format", form) for _ in range(3))[1]
            print(f"{RUNS:,} runs as {form}: {seconds:.2f} CPU-seconds; the target is {TARGET_SECONDS}", flush=True)
