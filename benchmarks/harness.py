"""What the benchmarks of whole runs share."""

import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

BASELINE = Path(__file__).resolve().parents[1] / "examples" / "baseline" / "spline.c"
ARENA = [sys.executable, "-P", "-m", "spline_arena"]


class Measured(NamedTuple):
    """One whole `arena run`, from the start of Python to the written report."""

    seconds: float
    games: int
    plies: int
    forfeits: int


def build_baseline(folder: Path) -> Path:
    subprocess.run(["cc", "-O3", BASELINE, "-o", folder / "baseline", "-lm"], check=True)
    return folder / "baseline"


def both_sides(**engine: Any) -> list[dict[str, Any]]:
    return [{"name": name, **engine} for name in "ab"]


def arena(*arguments: object) -> str:
    done = subprocess.run([*ARENA, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


@contextmanager
def played(**settings: Any) -> Iterator[Path]:
    """The folder of a finished run of this config."""
    with tempfile.TemporaryDirectory() as folder:
        config, run = Path(folder, "arena.yaml"), Path(folder, "run")
        config.write_text(json.dumps(settings))
        arena("run", config, "--out", run)
        yield run


def measure_run(*arguments: str, **settings: Any) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "arena.yaml").write_text(json.dumps(settings))
        started = time.perf_counter()
        arena("run", Path(folder, "arena.yaml"), "--out", Path(folder, "run"), *arguments)
        seconds = time.perf_counter() - started
        with closing(sqlite3.connect(Path(folder, "run", "run.sqlite"))) as database:
            counts = "SELECT count(*), sum(json_array_length(times_us)), count(fault) FROM games"
            games, plies, forfeits = database.execute(counts).fetchone()
    return Measured(seconds, games, plies, forfeits)
