"""Before any game: build each engine, start it once and see that it can play."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from spline_protocol.messages import Option

from ..model.events import Listener
from ..model.tournament import EngineSpec, Tournament
from ..process.launch import EngineRefused, launch_warnings
from ..process.sandbox import require_sandbox
from ..programs.build import build
from ..programs.snapshot import changed_files, fingerprint
from .client import EngineClient
from .quitting import QuittingEngines


class Preflight(NamedTuple):
    reported_names: dict[str, str]
    warnings: list[str]
    options: dict[str, dict[str, Option]]
    """What each engine declares, keyed in lower case."""


def try_engines(tournament: Tournament) -> Preflight:
    """Start every engine, all of which are built. Raises EngineRefused with every engine's problem."""
    if any(spec.sandbox for spec in tournament.engines):
        require_sandbox()
    problems = []
    names: dict[str, str] = {}
    options: dict[str, dict[str, Option]] = {}
    warned: dict[str, list[str]] = defaultdict(list)
    with QuittingEngines() as quitting:
        for specs in _alike(tournament.engines, lambda spec: replace(spec, name="", limit=EngineSpec.limit)):
            try:
                engine = EngineClient(specs[0], tournament.rules, tournament.timeouts)
            except EngineRefused as error:
                problems.append(str(error))
                continue
            quitting.dismiss(engine)
            names |= {spec.name: engine.reported_name for spec in specs}
            options |= {spec.name: engine.options for spec in specs}
            for warning in (*launch_warnings(specs[0]), *engine.warnings):
                warned[warning] += [spec.name for spec in specs]
    if problems:
        raise EngineRefused("\n".join(dict.fromkeys(problems)))
    return Preflight(names, [f"{', '.join(engines)}: {warning}" for warning, engines in warned.items()], options)


def problems_of(tournament: Tournament, engines: Iterable[EngineSpec]) -> list[str]:
    """Tries engines that are built, only to learn what is wrong with them."""
    try:
        try_engines(replace(tournament, engines=tuple(engines)))
    except EngineRefused as error:
        return [str(error)]
    return []


def build_engines(tournament: Tournament, engines: Sequence[EngineSpec], listener: Listener) -> None:
    """Run every build before any engine is tried, as one engine may run what another's build makes.

    Raises EngineRefused if a build fails. The rest are then tried, so that every problem is reported at once.
    """
    if any(spec.sandbox for spec in engines):
        require_sandbox()
    problems: dict[str, str] = {}
    built = []
    to_build = (spec for spec in engines if spec.build)
    for specs in _alike(to_build, lambda spec: (spec.build, spec.base, spec.dir, spec.env, spec.sandbox)):
        try:
            build(specs[0], tournament.timeouts, listener=listener)
            built += [(spec, fingerprint(spec)) for spec in specs]
        except EngineRefused as error:
            problems |= {spec.name: str(error) for spec in specs}
    for spec, as_built in built:
        if changed := changed_files(as_built, fingerprint(spec)):
            problems[spec.name] = (
                f"engine {spec.name}: another engine's build has replaced its {', '.join(changed)}; "
                "give each build its own output or dir"
            )
    if problems:
        of_the_rest = problems_of(tournament, (spec for spec in engines if spec.name not in problems))
        raise EngineRefused("\n".join(dict.fromkeys([*problems.values(), *of_the_rest])))


def _alike(specs: Iterable[EngineSpec], what_matters: Callable[[EngineSpec], object]) -> Iterable[list[EngineSpec]]:
    groups = defaultdict(list)
    for spec in specs:
        groups[repr(what_matters(spec))].append(spec)
    return groups.values()
