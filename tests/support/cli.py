import json
import os
import subprocess
import sys

import yaml

ARENA = [sys.executable, "-P", "-m", "spline_arena"]


def arena(*arguments, cwd=None, code=0, env=None, **run_arguments):
    """Run the arena to its end, and require this exit code and no traceback of its own."""
    done = subprocess.run(
        [*ARENA, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "COLUMNS": "80", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        **run_arguments,
    )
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
