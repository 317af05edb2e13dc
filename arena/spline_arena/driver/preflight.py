"""Before any game: build each engine, start it once and see that it can play."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..tournament import EngineSpec, Tournament
from .build import build
from .client import EngineClient
from .launch import EngineRefused


class Preflight(NamedTuple):
    reported_names: dict[str, str]
    warnings: list[str]


def preflight(tournament: Tournament, announce: Callable[[str], None]) -> Preflight:
    """Raises EngineRefused with the problem of every engine that has one."""
    built: set[str] = set()
    introductions: dict[str, tuple[str, list[str]]] = {}
    warned: dict[str, list[str]] = {}
    names, problems = {}, []
    for spec in tournament.engines:
        # Entrants that differ only in name and limit are one program.
        program = repr(replace(spec, name="", limit=EngineSpec.limit))
        recipe = repr((spec.build, spec.base, spec.dir, spec.env))
        try:
            if spec.build and recipe not in built:
                announce(f"Building {spec.name}")
                build(spec, tournament.timeouts)
                built.add(recipe)
            if program not in introductions:
                with EngineClient(spec, tournament.rules, tournament.timeouts) as engine:
                    introductions[program] = engine.reported_name, engine.warnings
        except EngineRefused as error:
            problems.append(str(error))
            continue
        names[spec.name], warnings = introductions[program]
        for warning in warnings:
            warned.setdefault(warning, []).append(spec.name)
    if problems:
        raise EngineRefused("\n".join(problems))
    return Preflight(names, [f"{', '.join(engines)}: {warning}" for warning, engines in warned.items()])
