"""A tournament written back as a config, with every default spelled out."""

import os
from dataclasses import asdict
from typing import Any

import yaml

from ..engines.launch import locate_listed
from ..model.tournament import BUILTIN_ENGINES, EngineSpec, Tournament, builtin_command

HEADING = "# This run's settings, for reading or for a new run. `arena resume` does not read this file.\n"


def resolved_config(tournament: Tournament, book: str) -> str:
    settings = {
        "name": tournament.name,
        "game": tournament.game,
        "size": tournament.size,
        "format": tournament.format,
        "games": tournament.games,
        "rounds": tournament.rounds,
        "sprt": asdict(tournament.sprt) if tournament.format == "sprt" else None,
        "openings": book,
        "concurrency": tournament.concurrency,
        "seed": tournament.seed,
        "timeouts": _with_units(asdict(tournament.timeouts)),
        "engines": [_engine(engine) for engine in tournament.engines],
    }
    given = {key: value for key, value in settings.items() if value is not None}
    return HEADING + yaml.safe_dump(given, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def _engine(spec: EngineSpec) -> dict[str, Any]:
    builtin = next((name for name in BUILTIN_ENGINES if spec.command == builtin_command(name)), None)
    settings = {
        "name": spec.name,
        "builtin": builtin,
        "command": None if builtin else list(spec.command),
        "build": list(spec.build),
        "dir": None if builtin else os.path.abspath(os.path.join(spec.base, spec.dir)),
        "limit": _with_units(
            {key: value for key, value in asdict(spec.limit).items() if value or (key, value) == ("clock_ms", 0)}
        ),
        "options": dict(spec.options),
        "env": dict(spec.env),
        "files": [str(locate_listed(spec, file)) for file in spec.files],
        "outputs": list(spec.outputs),
        "memory": spec.memory_bytes and f"{spec.memory_bytes >> 10}KB",
    }
    return {key: value for key, value in settings.items() if value}


def _with_units(fields: dict[str, int]) -> dict[str, int | str]:
    return {key.removesuffix("_ms"): f"{value}ms" if key.endswith("_ms") else value for key, value in fields.items()}
