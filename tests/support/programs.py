"""Engines whose names show which of their files they read."""

from pathlib import Path

import spline_arena
from spline_arena.store import RunReader

from .cli import arena
from .leagues import submission
from .processes import BOT

QUICK = {"limit": {"nodes": 1}, "openings": "random", "concurrency": 1}
QUIET_BOT = BOT.read_text().replace("id name", "id author")
MATCH = "match", "--games", 2, "--nodes", 1, "--set", "openings=random", "--set", "concurrency=1"


def reading(folder, script="echo id name $(head -c 9 net.bin || echo none)", files=None, **entry):
    """A folder whose engine runs this shell script before it plays."""
    command = ["sh", "-c", f'{script}; exec "$@"', "-", "{python}", "-IS", "bot.py"]
    return submission(folder, files={"bot.py": QUIET_BOT, **(files or {})}, settings=QUICK, command=command, **entry)


def name_of(engine):
    with spline_arena.connect(engine) as connection:
        return connection.name


def reported_names(run):
    with RunReader.open(Path(run)) as stored:
        return [program.reported_name for program in stored.programs.values()]


def match(*engines, out):
    """What the arena warned of, and the names that the engines gave."""
    done = arena(*MATCH, *engines, "--out", out)
    return " ".join(done.stderr.split()), reported_names(out)
