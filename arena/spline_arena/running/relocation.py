"""Finds a run's engines again after the folder that holds both has been moved."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ..model.file_names import kept_checkout_of
from ..model.tournament import EngineSpec
from ..programs.files import has_digest
from ..programs.git import SHORT_COMMIT
from ..store import RunWriter
from ..support.errors import ArenaError


def follow_a_move(run: RunWriter) -> None:
    programs = run.programs
    found = [(spec, _find_base(spec, programs[spec.name].fingerprint, run.folder)) for spec in run.tournament.engines]
    if moved := [replace(spec, base=base) for spec, base in found if base != spec.base]:
        run.set_specs(moved)


def _find_base(spec: EngineSpec, fingerprint: Mapping[str, str], run_folder: Path) -> str:
    """The first place that has its files as they were. Failing that, one with any of them, to say what changed."""
    if checkout := kept_checkout_of(Path(spec.base)):
        # What lies near the run is the working tree, which must never stand in for a revision.
        if not os.path.isdir(spec.base):
            commit = checkout.name.partition("-")[0]
            again = f"check FOLDER@{commit}" if len(commit) == SHORT_COMMIT else "match ARCHIVE-OR-FILE --games 2"
            raise ArenaError(f"engine {spec.name}: its checkout {spec.base} is gone; to make it again: arena {again}")
        return spec.base
    files = {} if spec.is_bundled else {name: digest for name, digest in fingerprint.items() if not os.path.isabs(name)}
    if any(Path(spec.base, name).is_file() for name in files):
        return spec.base  # It has not moved, whatever else has happened to it.
    places = [place for place in _places(Path(spec.base), run_folder) if place.is_dir() and (place / spec.dir).is_dir()]
    intact = (place for place in places if all(has_digest(place / name, digest) for name, digest in files.items()))
    partial = (place for place in places if any((place / name).is_file() for name in files))
    return str(next(intact, None) or next(partial, spec.base))


def _places(old: Path, run_folder: Path) -> Iterator[Path]:
    """The old folder, and then each way in which it could lie near the run."""
    yield old
    here = Path(os.path.abspath(run_folder))
    for around in (here, *here.parents):
        yield from (around.joinpath(*old.parts[start:]) for start in range(1, len(old.parts) + 1))
