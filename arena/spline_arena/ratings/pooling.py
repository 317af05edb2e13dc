"""Decides whether runs can share a table."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from ..model.engine_record import Program
from ..model.records import Opening
from ..store import RunReader
from ..support.errors import BadInput

Compared = TypeVar("Compared")


class _Build(NamedTuple):
    command: tuple[str, ...]
    program: Program


class _Book(NamedTuple):
    source: str
    draw: tuple[int, int]
    """The seed and the number of openings, which between them choose a book's sample."""
    openings: frozenset[Opening]


def pool(runs: Sequence[RunReader], force: bool = False) -> tuple[list[RunReader], list[str]]:
    """The distinct runs, and warnings about rating them together.

    Runs of different games or sizes are refused. So, without `force`, are runs in which a name stood for two engines.
    """
    distinct = list({run.folder.resolve(): run for run in runs}.values())
    first = distinct[0]
    for run in distinct:
        if _board(run) != _board(first):
            raise BadInput(
                f"cannot pool different games or sizes: {first.folder} is {_board(first)} "
                f"and {run.folder} is {_board(run)}"
            )
    repeated = ["a run that is named twice counts once"] if len(distinct) < len(runs) else []
    changed = _changed_programs(distinct) + _changed_settings(distinct)
    if changed and not force:
        raise BadInput("\n".join([*changed, "To rate each name as one engine all the same, give --force."]))
    return distinct, repeated + changed + _changed_books(distinct)


def _board(run: RunReader) -> str:
    return f"{run.tournament.game} of size {run.tournament.size}"


def _changed_programs(runs: Sequence[RunReader]) -> list[str]:
    builds: dict[str, list[tuple[_Build, str]]] = defaultdict(list)
    for run in runs:
        programs = run.programs
        for engine in run.tournament.engines:
            builds[engine.name].append((_Build(engine.command, programs[engine.name]), f"one in {run.folder}"))
    different = {name: _distinct(seen, _is_same_build) for name, seen in builds.items()}
    return [_difference(name, "programs", places) for name, places in different.items() if len(places) > 1]


def _is_same_build(one: _Build, other: _Build) -> bool:
    """One run may know of more of an engine's files than another."""
    ours, theirs = (set(build.program.fingerprint.values()) for build in (one, other))
    alike = one.command == other.command and one.program.reported_name == other.program.reported_name
    return alike and (ours <= theirs or theirs <= ours)


def _changed_settings(runs: Sequence[RunReader]) -> list[str]:
    versions: dict[tuple[str, str], dict[object, str]] = defaultdict(dict)
    for run in runs:
        for engine in run.tournament.engines:
            settings = tuple(sorted(engine.options.items())), tuple(sorted(engine.env.items()))
            versions[engine.name, "options"].setdefault(settings, f"one set in {run.folder}")
            versions[engine.name, "limits"].setdefault(engine.limit, f"{engine.limit} in {run.folder}")
    return [
        _difference(name, aspect, list(seen.values())) for (name, aspect), seen in versions.items() if len(seen) > 1
    ]


def _difference(name: str, aspect: str, places: Sequence[str]) -> str:
    return f"{name} had different {aspect}: {'; '.join(places)}"


def _changed_books(runs: Sequence[RunReader]) -> list[str]:
    books = []
    for run in runs if len(runs) > 1 else ():
        source, openings = run.tournament.openings, frozenset(run.openings())
        books.append((_Book(source, (run.tournament.seed, len(openings)), openings), f"{source} in {run.folder}"))
    if len(places := _distinct(books, _is_same_book)) < 2:
        return []
    return [f"the runs used different books, and a rating depends on its openings: {'; '.join(places)}"]


def _is_same_book(one: _Book, other: _Book) -> bool:
    is_part = one.openings <= other.openings or other.openings <= one.openings
    return is_part or (one.source == other.source and one.draw != other.draw)


def _distinct(versions: Sequence[tuple[Compared, str]], is_same: Callable[[Compared, Compared], bool]) -> list[str]:
    """The label of each version that differs from all the labelled ones before it."""
    kept: list[tuple[Compared, str]] = []
    for version, label in versions:
        if not any(is_same(version, other) for other, _ in kept):
            kept.append((version, label))
    return [label for _, label in kept]
