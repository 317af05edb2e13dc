"""How long `arena match` takes from the command to its first stored game, less the build.

`with-net` is `bot` with a net of 50 MB that git ignores. All but the first try have copied it before.

python benchmarks/first_game.py
"""

import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import psutil
import yaml
from harness import ARENA, arena

TRIES = 5
NET_BYTES = 50 << 20
CASES = ["bot bot@HEAD --sprt", "with-net with-net@HEAD --sprt", "bot mcts", "with-net mcts"]


def cost_of(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    started, cpu = perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, cwd=folder, check=True)
    return perf_counter() - started, sum(os.times()[2:4]) - cpu


def medians(measure: Callable[..., tuple[float, float]], *arguments: object) -> list[float]:
    return [median(figures) for figures in zip(*(measure(*arguments) for _ in range(TRIES)), strict=True)]


def cpu_of_family(process: psutil.Process) -> float:
    total = 0.0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total


def has_a_game(run: Path) -> bool:
    if not (run / "run.sqlite-wal").exists():
        return False
    with closing(sqlite3.connect(f"file:{run}/run.sqlite?mode=ro", uri=True)) as database:
        return bool(database.execute("SELECT count(*) FROM games").fetchone()[0])


def to_the_first_game(arguments: str, folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU in all its processes. At 10 nodes a move, the game itself costs little."""
    run = Path(tempfile.mkdtemp(dir=folder))
    command = [*ARENA, "match", *shlex.split(arguments), "--nodes", "10", "--games", "10000", "--out", run]
    started = perf_counter()
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while not has_a_game(run):
            if process.poll() is not None:
                sys.exit(process.stderr.read().decode())
            sleep(0.01)
        measured = perf_counter() - started, cpu_of_family(process)
        process.terminate()
        process.communicate()
    return measured


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with tempfile.TemporaryDirectory() as scratch:
        folder, bot = Path(scratch), Path(scratch, "bot")
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CACHE_HOME"] = scratch
        arena("new", "c", bot)
        for step in ("init -q", "add .", "-c user.name=a -c user.email=a@example.org commit -qm first"):
            subprocess.run(["git", *step.split()], cwd=bot, check=True)
        shutil.copytree(bot, with_net := folder / "with-net")
        (with_net / "net.bin").write_bytes(os.urandom(NET_BYTES))
        (with_net / ".git/info/exclude").write_text("net.bin\n")
        build = shlex.split(yaml.safe_load((bot / "arena.yaml").read_text())["engines"][0]["build"])
        build_seconds, build_cpu = medians(cost_of, build, bot)
        print(f"One build takes {build_seconds:.2f} s. Medians of {TRIES}, less that build:")
        print(f"{'arena match':<36}{'seconds':>8}{'CPU seconds':>13}")
        # The cases take turns, so that a change in the machine's load falls on all alike.
        rounds = [[to_the_first_game(arguments, folder) for arguments in CASES] for _ in range(TRIES)]
        for arguments, *tries in zip(CASES, *rounds, strict=True):
            seconds, cpu = map(median, zip(*tries, strict=True))
            print(f"{arguments:<36}{seconds - build_seconds:>8.2f}{cpu - build_cpu:>13.2f}")


if __name__ == "__main__":
    main()
