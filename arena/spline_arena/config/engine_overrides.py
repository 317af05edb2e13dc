"""`--set` for the commands that name ENGINEs and have no config. The notation and the checks are a config's."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..process.launch import locate
from ..support.text import listing
from .loader import check_config
from .match_config import config_of
from .notation import NamedEngine
from .overrides import Override, for_engines, is_spelled_as_a_file, place_of, read_override


def overrides_by_engine(
    names: Sequence[str], settings: Sequence[str], shared: Sequence[str] = ()
) -> dict[str, list[Override]]:
    """Check the `--set`s, and list for each name its own and those of the `shared` keys. Raises BadInput."""
    names = list(dict.fromkeys(names))
    for override in map(read_override, settings):
        if not names:
            raise override.refusal("no ENGINE is named for it to apply to")
        place = place_of(override, names)
        if place[0] == "engines" and place[2:] == ("name",):
            raise override.refusal("an engine's name cannot be set here")
        if place[0] not in shared and not (place[0] == "engines" and place[1:]):
            allowed = listing([*shared, "an engine's own keys"])
            raise override.refusal(f"only {allowed} can be set here, as in {names[0]}.options.Hash=64")
    if settings:
        stand_ins = [{"name": name, "command": "engine"} for name in names]
        check_config({"openings": "none", "engines": stand_ins}, settings, fewest_engines=1)
    return {name: for_engines(settings, names, [name]) for name in names}


def overridden(engine: NamedEngine, overrides: Sequence[Override]) -> NamedEngine:
    """The engine with those that `overrides_by_engine` listed for it."""
    if not overrides:
        return engine
    document = config_of([engine], {"openings": "none"})
    tournament = check_config(document, overrides, fewest_engines=1).tournament
    [spec] = tournament.engines
    changed = {name: value for name, value in spec.options.items() if value != engine.spec.options.get(name)}
    missing = [value for value in changed.values() if is_spelled_as_a_file(value) and not locate(spec, value)]
    return replace(
        engine,
        warnings=[*engine.warnings, *(f"there is no file {value}, so it is only passed as text" for value in missing)],
        spec=replace(spec, limit=engine.spec.limit),
        settings=tournament,
        given_limit=spec.limit if any("limit" in (place[0], *place[2:3]) for place in document.set_places) else None,
        given_files={
            name: Path(value)
            for name, value in changed.items()
            if os.path.isabs(value) and os.path.isfile(value) and not Path(value).is_relative_to(spec.base)
        },
    )
