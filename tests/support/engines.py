"""Engines that follow a script, and a client for each."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from spline_arena.client.client import EngineClient
from spline_arena.model.tournament import EngineSpec, Timeouts
from spline_rules import get_game

from .data import TESTS

SCRIPTED = ("{python}", "-IS", str(TESTS / "support" / "scripted.py"))
PATIENT = Timeouts(startup_ms=60_000, quit_ms=20_000)


def scripted(*script, name="bot", **settings):
    return EngineSpec(name, (*SCRIPTED, *script), **settings)


def started(spec, timeouts=PATIENT):
    return EngineClient(spec, get_game(), timeouts)


PLAYS_THE_FIRST_MOVE = "\nPlayer.choose = lambda self, position, search: position.legal_moves()[0]\n"


def upgraded(folder, **texts):
    """The environment of an installation in which these modules of the bundled engines end with more text."""
    copy = shutil.copytree(Path(find_spec("spline_engine").origin).parent, folder / "site/spline_engine")
    for name, text in texts.items():
        with next(copy.rglob(f"{name}.py")).open("a") as file:
            file.write(text)
    return {"PYTHONPATH": str(copy.parent), "XDG_CACHE_HOME": str(folder / "cache")}


def without_the_compiled_kernel(folder):
    """The environment of an installation that had no C compiler."""
    environment = upgraded(folder)
    for module in (folder / "site").rglob("_compiled*"):
        module.unlink()
    return environment
