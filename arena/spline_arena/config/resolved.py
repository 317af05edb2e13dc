"""A tournament written back as a config, which loads as the same tournament from any folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from ..books.book_file import format_book
from ..formats import FORMATS
from ..model.file_names import COPIES, is_a_copy
from ..model.keys import Kind
from ..model.records import Opening
from ..model.tournament import EngineSpec, Tournament
from ..support.bundled import has_fresh_openings
from .sections import TOURNAMENT_KEYS, keys_of

CONFIG, BOOK = "config.yaml", "openings.txt"
HEADING = "# This run's settings, for reading or for a new run. `arena resume` does not read this file.\n"


def files_to_play_again(tournament: Tournament, openings: Sequence[Opening]) -> dict[str, str]:
    """The config and the book that a run keeps in its folder, by their names."""
    pairs, book = (tournament.games + tournament.check) // 2, BOOK if any(openings) else "none"
    if pairs > len(openings) and has_fresh_openings(tournament.openings):
        book = tournament.openings  # As a file of the user's, it would not go on to the same fresh openings.
    return {
        CONFIG: resolved_config(tournament, book),
        BOOK: format_book(openings[:pairs], f"Each match's openings, from: {tournament.openings}"),
    }


def resolved_config(tournament: Tournament, book: str) -> str:
    """The text of the config, with `book` as its openings."""
    written = _section(replace(tournament, openings=book, engines=()))
    settings = {name: value for name, value in written.items() if TOURNAMENT_KEYS[name].applies_to(tournament.format)}
    if "roster" in settings:
        settings |= {"sandbox": tournament.sandbox, "newest_only": tournament.newest_only}
    settings["engines"] = [
        _engine(spec, tournament) for spec in tournament.engines[: FORMATS[tournament.format].exact_engines]
    ]
    return HEADING + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def _engine(spec: EngineSpec, tournament: Tournament) -> dict[str, Any]:
    if is_a_copy(base := Path(spec.base)):
        spec = replace(spec, base=f"{COPIES}/{base.name}")
    settings = _section(spec)
    if spec.limit == tournament.limit:
        del settings["limit"]
    if spec.is_bundled:
        settings = {"name": spec.name, "builtin": settings.pop("command")[-1], **settings}
        # Without a folder of this machine, the config plays on any other too.
        if not (spec.build or spec.files or spec.dir != "."):
            del settings["base"], settings["dir"]
    return settings


def _section(record: Any) -> dict[str, Any]:
    """A record's keys, less those that are off or empty by default and still are."""
    settings = {}
    for name, key in keys_of(record.__class__).items():
        value = getattr(record, key.field, None)
        is_default = value == getattr(record.__class__, key.field, value)
        if value or isinstance(value, float) or not is_default:
            settings[name] = _written(key.kind, value)
    return settings


def _written(kind: Any, value: Any) -> Any:
    if isinstance(kind, Kind):
        return kind.write(value)
    if isinstance(kind, list):
        return [_written(kind[0], item) for item in value]
    if isinstance(kind, dict):
        return {name: _written(kind[str], item) for name, item in value.items()}
    return _section(value)
