"""Decides whether runs can share a table."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..model.engine_record import Program
from ..model.records import OptionValues
from ..model.tournament import EngineSpec
from ..store import RunReader
from ..support.errors import BadInput

Compared = TypeVar("Compared")


class _Appearance(NamedTuple):
    """An engine as it was in the run in `folder`."""

    folder: Path
    spec: EngineSpec
    program: Program


def pool(runs: Sequence[RunReader], force: bool = False) -> tuple[list[RunReader], list[str]]:
    """The distinct runs, and warnings about rating them together.

    Runs of different games or sizes are refused. So, without `force`, are runs in which a name stood for two engines.
    """
    distinct = list({run.folder.resolve(): run for run in runs}.values())
    warnings = ["a run that is named twice counts once"] if len(distinct) < len(runs) else []
    if len(distinct) == 1:
        return distinct, warnings
    if len(boards := _distinct(distinct, lambda one, other: one.tournament.board == other.tournament.board)) > 1:
        places = " and ".join(f"{run.folder} is {run.tournament.board}" for run in boards)
        raise BadInput(f"cannot pool different games or sizes: {places}")
    if (changed := list(_changed_engines(distinct))) and not force:
        raise BadInput("\n".join([*changed, "To rate each name as one engine all the same, give --force."]))
    if len(books := _distinct(distinct, _have_one_book)) > 1:
        places = "; ".join(f"{run.tournament.openings} in {run.folder}" for run in books)
        changed.append(f"the runs used different books, and a rating depends on its openings: {places}")
    return distinct, warnings + changed


def _changed_engines(runs: Sequence[RunReader]) -> Iterator[str]:
    """A sentence for each name that stood for different programs, options or limits."""
    appearances: dict[str, list[_Appearance]] = defaultdict(list)
    for run in runs:
        programs = run.programs
        for spec in _as_played(run):
            appearances[spec.name].append(_Appearance(run.folder, spec, programs[spec.name]))
    for name, seen in appearances.items():
        limits = _distinct(seen, lambda one, other: one.spec.limit == other.spec.limit)
        aspects = {
            "programs": [f"one in {each.folder}" for each in _distinct(seen, _have_one_program)],
            "options": [f"one set in {each.folder}" for each in _distinct(seen, _have_the_same_options)],
            "limits": [f"{each.spec.limit} in {each.folder}" for each in limits],
        }
        for aspect, places in aspects.items():
            if len(places) > 1:
                yield f"{name} had different {aspect}: {'; '.join(places)}"


def _as_played(run: RunReader) -> list[EngineSpec]:
    """A run's engines. Those of a tuning have the values that its last check gave them."""
    values: dict[str, OptionValues] = {}
    for match in run.matches() if run.tournament.tune else ():
        values |= {match.first: match.first_options, match.second: match.second_options}
    return [replace(spec, options=spec.options | dict(values.get(spec.name, ()))) for spec in run.tournament.engines]


def _have_one_program(one: _Appearance, other: _Appearance) -> bool:
    """One run may know of more of an engine's files than another."""
    ours, theirs = (set(each.program.fingerprint.values()) for each in (one, other))
    alike = one.spec.command == other.spec.command and one.program.reported_name == other.program.reported_name
    return alike and (ours <= theirs or theirs <= ours)


def _have_the_same_options(one: _Appearance, other: _Appearance) -> bool:
    return (one.spec.options, one.spec.env) == (other.spec.options, other.spec.env)


def _have_one_book(one: RunReader, other: RunReader) -> bool:
    """Whether one's openings are among the other's, or another seed or length drew them from a book of one name."""
    ours, theirs = set(one.openings()), set(other.openings())
    is_another_draw = (one.tournament.seed, len(ours)) != (other.tournament.seed, len(theirs))
    is_another_sample = one.tournament.openings == other.tournament.openings and is_another_draw
    return is_another_sample or ours <= theirs or theirs <= ours


def _distinct(items: Sequence[Compared], are_alike: Callable[[Compared, Compared], bool]) -> list[Compared]:
    """The first item of each kind."""
    kept: list[Compared] = []
    for item in items:
        if not any(are_alike(item, other) for other in kept):
            kept.append(item)
    return kept
