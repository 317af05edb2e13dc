"""The kernel with and without a compiler."""

import os
import shutil
import subprocess
import sys

import pytest

from spline_engine import kernel
from spline_engine.bench import Job, run_job
from spline_engine.kernel import entry
from support.data import ROOT, load
from support.positions import BOARDS

# Any change to what a search visits changes this. If that was meant, copy the new one from `spline-engine bench`.
SIGNATURE = "dc62bbb9"


def late_position(size, plies):
    return " ".join(
        next(game["moves"] for game in load(f"spline{size}_games") if len(game["moves"]) > plies + 10)[:plies]
    )


JOBS = [
    *(
        Job(task, *board, amount)
        for board in BOARDS
        for task, amount in (("perft", 3), ("mcts", 250), ("alphabeta", 4))
    ),
    Job("solve", "spline", 3),
    Job("solve", "spline", 4, moves=late_position(4, 6)),
    Job("solve", "spline", 5, moves=late_position(5, 28)),
    Job("solve", "spline", 6, moves=late_position(6, 62)),
]


@pytest.mark.parametrize("job", JOBS, ids=lambda job: f"{job.task}-{job.game}-{job.size}")
def test_compiled_and_interpreted_kernels_search_the_same_nodes(job, monkeypatch):
    compiled = run_job(job)
    monkeypatch.setattr(kernel, "load", entry.Kernel)
    interpreted = run_job(job)
    assert (interpreted.nodes, interpreted.answer) == (compiled.nodes, compiled.answer)
    assert compiled.nodes >= 20


def test_the_bench_signature():
    output = subprocess.check_output([sys.executable, "-P", "-m", "spline_engine", "bench"], text=True)
    assert output.splitlines()[-1] == f"signature {SIGNATURE}"


def test_without_a_compiler_the_engines_are_built_all_the_same_and_say_that_they_are_slow(tmp_path):
    for name in ("protocol", "engine", "arena", "configs"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    build = [sys.executable, "setup.py", "build", "--build-lib", "lib"]
    subprocess.run(build, cwd=tmp_path, env={**os.environ, "CC": "no-such-compiler"}, check=True, capture_output=True)
    # -S leaves out site-packages: the standard library must be enough.
    engine = [sys.executable, "-S", "-m", "spline_engine", "perfect"]
    dialogue = "ugi\nsetoption name Size value 3\ngo solve\n"
    lines = subprocess.check_output(engine, cwd=tmp_path / "lib", input=dialogue, text=True).splitlines()
    assert lines[lines.index("ugiok") - 1].startswith("info string warning: the kernel is not compiled")
    assert lines[-1] == "solved win 1b2"


def test_a_compiled_kernel_gives_no_warning(start):
    engine = start("alphabeta")
    engine.send("ugi")
    assert not any("warning" in line for line in engine.read_until("ugiok"))
