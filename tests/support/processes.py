"""Misbehaving engines, arenas in the background, and the search for what they leave behind."""

import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from uuid import uuid4

import psutil

from .cli import ARENA
from .data import TESTS

BOT = TESTS / "support" / "bot.py"


def bot(name, *mode, **settings):
    return {"name": name, "command": ["{python}", "-IS", str(BOT), *map(str, mode)], **settings}


def wrapped_stubborn_bot(name):
    """A shell with a child in the background, and an engine that ignores quit, end of input and SIGTERM."""
    return {"name": name, "command": ["sh", "-c", 'sleep 300 & "$0" -IS "$1" stubborn; wait', "{python}", str(BOT)]}


def wait_until(condition, seconds=60):
    """A costly condition is tried less often, or the waiting would slow down what it waits for."""
    deadline, began = time.monotonic() + seconds, time.thread_time()
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(max(0.02, 8 * (time.thread_time() - began)))
        began = time.thread_time()
    return result


class Family:
    """Every process that inherits this environment, even once its parent is gone."""

    def __init__(self):
        self.env = {"SPLINE_TEST_FAMILY": uuid4().hex}

    def alive(self, containing=""):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if self.env.items() <= process.environ().items() and containing in " ".join(process.cmdline()):
                    found.append(process)
        return found

    @contextmanager
    def start(self, command, env=None, **arguments):
        arguments = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **arguments}
        environment = {**os.environ, **self.env, **(env or {})}
        with subprocess.Popen(list(map(str, command)), env=environment, start_new_session=True, **arguments) as process:
            try:
                yield process
            finally:
                process.kill()

    def arena(self, *arguments, **popen_arguments):
        return self.start([*ARENA, *arguments], **popen_arguments)


def stored_count(run):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{run}/run.sqlite?mode=ro", uri=True)) as database:
        return database.execute("SELECT count(*) FROM games").fetchone()[0]
    return 0


def stored_games(run):
    from spline_arena.store import RunReader

    with RunReader.open(run) as stored:
        return list(stored.games())


def untimed(games):
    def timeless(game):
        reports = [line and re.sub(r" (nps|time) \d+", "", line) for line in game.reports]
        return game._replace(times_us=None, worker=None, cpu_us=None, ended=None, reports=reports)

    return [*map(timeless, games)]
