"""A tournament written back as a config, with every default spelled out."""

import os
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import yaml

from ..formats import FORMATS
from ..model.tournament import BUILTIN_ENGINES, EngineSpec, Tournament, builtin_command
from ..process.launch import as_passed, locate_listed

HEADING = "# This run's settings, for reading or for a new run. `arena resume` does not read this file.\n"


def resolved_config(tournament: Tournament, book: str) -> str:
    settings = {
        "name": tournament.name,
        "game": tournament.game,
        "size": tournament.size,
        "format": tournament.format,
        "games": tournament.games,
        **{key: asdict(tournament, dict_factory=_given).get(key) for key in FORMATS[tournament.format].own_keys},
        "openings": book,
        "concurrency": tournament.concurrency,
        "cores": tournament.cores,
        "sandbox": tournament.sandbox or None,
        "pause": tournament.pause or None,
        "memory": _size(tournament.memory_bytes),
        "seed": tournament.seed,
        "timeouts": _with_units(asdict(tournament.timeouts)),
        "engines": [_engine(engine) for engine in tournament.engines[: FORMATS[tournament.format].exact_engines]],
    }
    given = _given(settings.items())
    return HEADING + yaml.safe_dump(given, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def _given(settings: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in settings if value is not None}


def _engine(spec: EngineSpec) -> dict[str, Any]:
    builtin = next((name for name in BUILTIN_ENGINES if spec.command == builtin_command(name)), None)
    settings = {
        "name": spec.name,
        "builtin": builtin,
        "command": None if builtin else [as_passed(spec, word) for word in spec.command],
        "build": list(spec.build),
        "dir": None if builtin else os.path.abspath(os.path.join(spec.base, spec.dir)),
        "limit": _with_units(
            {key: value for key, value in asdict(spec.limit).items() if value or (key, value) == ("clock_ms", 0)}
        ),
        "options": dict(spec.options),
        "env": dict(spec.env),
        "files": [str(locate_listed(spec, file)) for file in spec.files],
        "outputs": list(spec.outputs),
        "memory": _size(spec.memory_bytes),
    }
    return {key: value for key, value in settings.items() if value}


def _size(memory_bytes: int | None) -> str | None:
    return f"{memory_bytes >> 10}KB" if memory_bytes else None


def _with_units(fields: dict[str, int]) -> dict[str, int | str]:
    return {key.removesuffix("_ms"): f"{value}ms" if key.endswith("_ms") else value for key, value in fields.items()}
