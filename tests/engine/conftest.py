import subprocess
import sys
from contextlib import ExitStack

import pytest

from spline_engine import kernel


class Dialogue:
    """A bundled engine in a subprocess."""

    def __init__(self, process):
        self.process = process

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()

    def read_until(self, *words):
        lines = []
        while not lines or lines[-1].split()[0] not in words:
            lines.append(self.process.stdout.readline().strip())
            assert lines[-1], f"the engine ended after {lines}"
        return lines

    def go(self, moves, limits):
        self.send(f"position startpos moves {' '.join(moves)}", f"go {limits}")
        return self.read_until("bestmove", "solved", "nodes")

    def move(self, moves, limits):
        return self.go(moves, limits)[-1].removeprefix("bestmove ")


@pytest.fixture
def start():
    """Starts engines by name, with options, and ends them after the test."""
    with ExitStack() as stack:

        def start_engine(name, game="spline", size=4, **options):
            command = [sys.executable, "-P", "-m", "spline_engine", name]
            process = stack.enter_context(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            )
            stack.callback(process.kill)
            engine = Dialogue(process)
            options = {"Game": game, "Size": size, "Seed": 1, **options}
            engine.send(*(f"setoption name {option} value {value}" for option, value in options.items()))
            return engine

        yield start_engine


@pytest.fixture(autouse=True, scope="session")
def compiled_kernel():
    assert kernel.is_compiled(), "these tests need the compiled kernel: run python setup.py build_ext --inplace"
