"""From the ENGINEs of `arena match` and `arena tune` to the runs that they stand for."""

from collections.abc import Mapping, Sequence
from random import randint

from ..config.loader import load_config
from ..config.match_config import compare_with_revisions, config_of, distinct_names
from ..config.notation import NamedEngine, read_engine
from ..config.overrides import Override, place_of, read_override
from ..model.events import Listener, Warned
from ..running.events import CommitFound
from .jobs import Plan

LARGEST_DRAWN_SEED = 999_999


def plan_matches(
    typed: Sequence[str], base: str | None, overrides: Sequence[str | Override], listener: Listener
) -> list[Plan]:
    """One run of all the engines, or a run of each against the base. They share a newly drawn seed."""
    engines = [read_engine(word) for word in (*typed, *([] if base is None else [base]))]
    if len(engines) == 1:
        engines *= 2
    names = distinct_names(engines)
    for engine, name in zip(engines, names, strict=True):
        if engine.commit:
            listener(CommitFound(name, engine.commit))
        for warning in engine.warnings:
            listener(Warned(f"{name}: {warning}"))
    seed = randint(1, LARGEST_DRAWN_SEED)
    if base is None:
        return [_plan(dict(zip(names, engines, strict=True)), seed, overrides, listener)]
    fields = [[place, len(typed)] for place in range(len(typed))]
    return [
        _plan({names[at]: engines[at] for at in field}, seed, _overrides_for(field, names, overrides), listener)
        for field in fields
    ]


def plan_self_play(typed: str, overrides: Sequence[str | Override], listener: Listener) -> Plan:
    engine = read_engine(typed)
    for warning in engine.warnings:
        listener(Warned(f"{engine.spec.name}: {warning}"))
    return Plan(*load_config(config_of([engine], {"name": engine.spec.name}), overrides))


def _plan(field: Mapping[str, NamedEngine], seed: int, overrides: Sequence[str | Override], listener: Listener) -> Plan:
    engines = list(field.values())
    tournament, openings = load_config(config_of(engines, {"seed": seed}, list(field)), overrides)
    remarks = []
    for folder, revision, is_the_same, one_sided in compare_with_revisions(engines, tournament.engines):
        remarks += one_sided
        if is_the_same:
            advice = f"if you have committed the change, compare with {revision}~"
            listener(Warned(f"{folder} does not differ from {revision}; {advice}"))
    return Plan(tournament, openings, list(dict.fromkeys(remarks)))


def _overrides_for(field: list[int], names: Sequence[str], overrides: Sequence[str | Override]) -> list[Override]:
    """Those for the run of the engines at these places. A setting of an engine that is not in it is left out."""
    kept = []
    for override in (read_override(each) if isinstance(each, str) else each for each in overrides):
        match place_of(override, {"engines": [{"name": name} for name in names]}):
            case ("engines", int(place), *keys):
                if place in field:
                    kept.append(override._replace(key=".".join(map(str, ("engines", field.index(place), *keys)))))
            case _:
                kept.append(override)
    return kept
