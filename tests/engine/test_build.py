"""The kernel with and without a compiler."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from functools import partial

import pytest

from spline_engine import kernel
from spline_engine.bench import Job, run_job
from spline_rules import RulesError
from spline_rules.spline_plus import SplinePlus
from support.data import ROOT, load
from support.engines import without_the_compiled_kernel
from support.positions import BOARDS, OTHER_BOARDS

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
    *(Job(task, *board, amount) for board in OTHER_BOARDS for task, amount in (("mcts", 30), ("alphabeta", 2))),
    Job("alphabeta", "pylos", 4, 5, " ".join(load("pylos_games")[0]["moves"][:12])),
    Job("alphabeta", "spire", 4, 5, " ".join(load("spire_games")[0]["moves"][:7])),
    Job("alphabeta", "spargo", 4, 5, " ".join(load("spargo4_games")[0]["moves"][:20])),
    Job("solve", "spline", 3),
    Job("solve", "spline", 4, moves=late_position(4, 6)),
    Job("solve", "spline", 5, moves=late_position(5, 28)),
    Job("solve", "spline", 6, moves=late_position(6, 62)),
    Job("solve", "spire", 4, moves=" ".join(load("spire_solved")[0]["moves"]) + " r1a3+1b1 1b2"),
    Job("solve", "spargo", 4, moves=" ".join(load("spargo4_games")[0]["moves"][:-4])),
]


@pytest.mark.parametrize("job", JOBS, ids=lambda job: f"{job.task}-{job.game}-{job.size}")
def test_compiled_and_interpreted_kernels_search_the_same_nodes(job, monkeypatch):
    compiled = run_job(job)
    monkeypatch.setattr(kernel, "load", partial(kernel.load, interpreted=True))
    interpreted = run_job(job)
    assert (interpreted.nodes, interpreted.answer) == (compiled.nodes, compiled.answer)
    assert compiled.nodes >= 20


def test_the_interpreted_solver_may_run_out_of_nodes_before_its_first_proof(tmp_path):
    environment = os.environ | without_the_compiled_kernel(tmp_path)
    search = "ugi\nposition startpos moves 1d3 1a4 1a3 1c1 1b3 1c3\ngo nodes 10000\n"
    command = [sys.executable, "-P", "-m", "spline_engine", "alphabeta"]
    output = subprocess.check_output(command, input=search, env=environment, text=True)
    assert "not compiled" in output
    assert output.splitlines()[-1].startswith("bestmove")


def test_the_bench_signature():
    output = subprocess.check_output([sys.executable, "-P", "-m", "spline_engine", "bench"], text=True)
    assert output.splitlines()[-1] == f"signature {SIGNATURE}"


KERNEL = "engine/spline_engine/kernel"


def set_up(folder, *arguments, **environment):
    command = [sys.executable, "setup.py", *arguments]
    environment = {**os.environ, "SPLINE_REQUIRE_KERNEL": "", **environment}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def built_without_a_compiler(tmp_path_factory):
    """An unpacked sdist, built into `lib`."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("protocol", "engine", "arena", "configs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    for name in ("setup.py", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    set_up(folder, "sdist", "--formats", "tar").check_returncode()
    with tarfile.open(next(folder.glob("dist/*.tar"))) as sdist:
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)
        sdist.extractall(folder / "unpacked")
    [source] = (folder / "unpacked").iterdir()
    set_up(source, "build", "--build-lib", "lib", CC="no-such-compiler").check_returncode()
    return source


@pytest.fixture
def source(built_without_a_compiler, tmp_path):
    return shutil.copytree(built_without_a_compiler, tmp_path / "source", ignore=shutil.ignore_patterns("lib"))


def append(path, text):
    """Returns the number of the last line."""
    path.write_text(path.read_text() + text)
    return len(path.read_text().splitlines())


def test_the_sdist_holds_all_of_the_kernel(built_without_a_compiler):
    sources = {path.name for path in (ROOT / KERNEL).iterdir() if path.is_file() and path.suffix != ".so"}
    assert {path.name for path in (built_without_a_compiler / KERNEL).iterdir()} == sources


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("MATE = 1\n", f"MATE is also defined at {KERNEL}/alphabeta.py:"),
        ("def scramble(): pass\n", f"scramble is also defined at {KERNEL}/hashing.py:"),
        ("from os import times as allocate\n", "allocate is also defined"),
        ("def broken(:\n", "invalid syntax"),
        ("def broken():\n    return never_defined\n", "undeclared name"),
    ],
)
def test_a_mistake_fails_any_build_at_its_own_line(source, mistake, message):
    line = append(source / KERNEL / "slots.py", mistake)
    done = set_up(source, "build_ext", CC="no-such-compiler")
    assert done.returncode
    assert f"{KERNEL}/slots.py:{line}:" in done.stderr
    assert message in done.stderr


def test_a_c_error_fails_a_developers_build_at_the_line_that_it_came_from(source):
    append(source / KERNEL / "native.h", "#define lowest(cells) no_such_name\n")
    flags = "-w -Wfatal-errors -fsyntax-only"
    done = set_up(source, "build_ext", "--parallel", "1", SPLINE_REQUIRE_KERNEL="1", CFLAGS=flags)
    assert done.returncode
    path, line = re.search(rf"({KERNEL}/\w+\.py):(\d+)", done.stderr).groups()
    assert "lowest(" in (source / path).read_text().splitlines()[int(line) - 1]


def test_without_a_compiler_the_engines_are_built_all_the_same_and_say_that_they_are_slow(built_without_a_compiler):
    # -S leaves out site-packages: the standard library must be enough.
    engine = [sys.executable, "-S", "-m", "spline_engine", "perfect"]
    dialogue = "ugi\nsetoption name Size value 3\ngo solve\n"
    lines = subprocess.check_output(
        engine, cwd=built_without_a_compiler / "lib", input=dialogue, text=True
    ).splitlines()
    assert lines[lines.index("ugiok") - 1].startswith("info string warning: the kernel is not compiled")
    assert lines[-1] == "solved win 1b2"


def test_an_unknown_game_is_not_taken_for_a_known_one():
    class Variant(SplinePlus):
        name = "variant"

    with pytest.raises(RulesError, match="does not play variant"):
        kernel.load(Variant(4))


def test_a_compiled_kernel_gives_no_warning(start):
    engine = start("alphabeta")
    engine.send("ugi")
    assert not any("warning" in line for line in engine.read_until("ugiok"))
