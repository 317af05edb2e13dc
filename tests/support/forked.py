"""The arena's command in a process of its own, forked from one that has done the imports.

Imports are most of a short command's time, and the tests run hundreds of commands.
"""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PRELOADED = ["cli.playing", "api.jobs", "config", "running.setup", "ratings.table", "report"]

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([f"spline_arena.{module}" for module in PRELOADED] + ["importlib.metadata"])


def run_forked(arguments, cwd, environment):
    with TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        process = _forks.Process(target=_be_the_arena, args=(arguments, cwd, environment, outputs))
        process.start()
        try:
            process.join()
        finally:
            process.kill()
        return subprocess.CompletedProcess(arguments, process.exitcode, *(path.read_text("utf-8") for path in outputs))


def _be_the_arena(arguments, cwd, environment, outputs):
    from spline_arena.cli import main

    for descriptor, path in enumerate(outputs, start=1):
        with path.open("w") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd or ".")
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    main()
