import json
import os
import subprocess
import sys

import yaml

from .forked import run_forked

ARENA = [sys.executable, "-P", "-m", "spline_arena"]


def arena(*arguments, cwd=None, code=0, env=None, **run_arguments):
    """Run the arena to its end, and require this exit code and no traceback of its own.

    With `env` or any argument for `subprocess.run`, it starts from a new interpreter.
    """
    arguments, environment = [*map(str, arguments)], {**os.environ, "COLUMNS": "80", **(env or {})}
    if env is None and not run_arguments:
        done = run_forked(arguments, cwd, environment)
    else:
        captured = {"capture_output": True, "encoding": "utf-8"}
        done = subprocess.run([*ARENA, *arguments], cwd=cwd, env=environment, **captured, **run_arguments)
    assert done.returncode == code, done.stdout + done.stderr
    assert "\nTraceback" not in f"\n{done.stderr}", done.stderr
    return done


def write_config(folder, **settings):
    path = folder / "arena.yaml"
    path.write_text(yaml.safe_dump(settings, allow_unicode=True, sort_keys=False), encoding="utf-8")
    return path


def play(folder, **settings):
    """Play a tournament in `folder`, and return its run folder."""
    arena("run", write_config(folder, **settings), "--out", folder / "run", cwd=folder)
    return folder / "run"


def games_of(run):
    return [json.loads(line) for line in arena("games", run, "--format", "jsonl").stdout.splitlines()]
