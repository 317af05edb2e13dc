"""From the ENGINEs of `arena match` and `arena tune` to the runs that they stand for."""

from collections.abc import Sequence
from random import randint

from ..config.loader import load_config
from ..config.match_config import compare_with_revisions, config_of, read_engines
from ..config.overrides import Override, for_engines
from ..model.events import Listener, Noted
from .jobs import Plan

LARGEST_DRAWN_SEED = 999_999


def plan_matches(
    typed: Sequence[str], base: str | None, overrides: Sequence[Override], listener: Listener
) -> list[Plan]:
    """One run of all the engines, or a run of each against the base. They share a newly drawn seed."""
    words = [*typed] if base is None else [*typed, base]
    engines = read_engines(words * 2 if len(words) == 1 else words, listener)
    names, seed, plans = [engine.spec.name for engine in engines], randint(1, LARGEST_DRAWN_SEED), []
    for field in [engines] if base is None else [[engine, engines[-1]] for engine in engines[:-1]]:
        its_own = overrides if base is None else for_engines(overrides, names, [engine.spec.name for engine in field])
        tournament, openings = load_config(config_of(field, {"seed": seed}), its_own)
        remarks = dict.fromkeys(compare_with_revisions(field, tournament.engines, listener))
        plans.append(Plan(tournament, openings, list(remarks)))
    for settings in dict.fromkeys(f"{each.board}, {each.limits}, seed {each.seed}" for each, _, _ in plans):
        listener(Noted(f"Match: {settings}"))
    return plans


def plan_self_play(typed: str, overrides: Sequence[Override], listener: Listener) -> Plan:
    return Plan(*load_config(config_of(read_engines([typed], listener), {}), overrides))
