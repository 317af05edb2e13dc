"""Engines that follow a script, and a client for each."""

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
