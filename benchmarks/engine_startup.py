"""How long each bundled engine takes to answer `ugi`, against the time that a bare Python takes to start and end.

python benchmarks/engine_startup.py
"""

import os
import subprocess
import sys
from statistics import median
from time import perf_counter

from spline_engine.players import PLAYERS

TRIES = 31
# An installed package has its bytecode, so let the first try write it.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def bare_python() -> float:
    started = perf_counter()
    subprocess.run([sys.executable, "-c", "pass"], env=ENVIRONMENT, check=True)
    return perf_counter() - started


def handshake(name: str) -> float:
    started = perf_counter()
    command = [sys.executable, "-P", "-m", "spline_engine", name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT, bufsize=0) as engine:
        engine.stdin.write(b"ugi\n")
        answer = b""
        while not answer.endswith(b"ugiok\n"):
            answer += (chunk := engine.stdout.read(4096))
            assert chunk, f"{name} ended during its handshake"
        return perf_counter() - started


def main() -> None:
    print(f"{'engine':<12}{'ugiok ms':>10}{'python ms':>11}{'ratio':>8}")
    for name in PLAYERS:
        ours, bare = map(median, zip(*((handshake(name), bare_python()) for _ in range(TRIES)), strict=True))
        print(f"{name:<12}{1000 * ours:>10.1f}{1000 * bare:>11.1f}{ours / bare:>7.1f}×")


if __name__ == "__main__":
    main()
