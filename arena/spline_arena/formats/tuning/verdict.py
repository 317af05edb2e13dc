"""What a tuning has found, in words and as data."""

import json
import re

from ...model.records import OptionValues
from ...ratings.evidence import Sample, pairs_between
from ...ratings.pair_statistics import HeadToHead
from ...store import RunReader
from ...support.text import Private, listing, plural
from ..conclusion import Conclusion, Curve, Findings, Snippet, Verdict
from .search import Search
from .space import spell

NEAR_A_BOUND = 0.01
CHECK_KEYS = ("elo", "elo_low", "elo_high")
GAIN = Verdict("The tuned values beat the starting ones.", "a gain")


def conclusion_of(run: RunReader, search: Search, checked: OptionValues | None) -> Conclusion:
    """`checked` are the values that the check plays, once it is planned."""
    space, (played, best) = search.space, search.path[-1]
    tuned, starting = space.read(checked or search.tuned()), space.read(search.start)
    forfeits, idle = list(search.forfeits()), search.idle_options()
    near_bounds = (name for name, at in zip(space.names, best, strict=True) if min(at, 1 - at) <= NEAR_A_BOUND)
    at_bounds = [name for name in near_bounds if search.is_complete and name not in idle]
    tuned_engine, starting_engine = run.tournament.names
    check = Sample(pairs_between([run], tuned_engine, starting_engine)).head_to_head(tuned_engine, starting_engine)
    verdict = _verdict(check, run.finished, has_moved=tuned != starting)
    advised = tuned if verdict == GAIN else starting
    steps = [(games, space.values(point)) for games, point in search.path]
    evidence = [
        *(_describe_change(name, starting[name], value) for name, value in tuned.items()),
        *(f"{name} can only be {value}, so it was not tuned." for name, value in space.fixed),
        idle and f"{listing(idle)} made no difference that these games could show.",
        at_bounds and f"{listing(at_bounds)} ended at a bound of the range; a wider range may do better.",
        *forfeits,
        check and run.count_openings() == 1 and "The run has one opening, so the check could not have others.",
    ]
    heading = f"Tuning of {plural(len(tuned), 'option')} in {plural(played, 'game')} of self-play"
    return Conclusion(
        "Tuning",
        f"{heading}. The ratings are those of the check: fresh games of the tuned values against the starting ones.",
        [
            *(Curve(name, [(games, values[at]) for games, values in steps]) for at, name in enumerate(space.names)),
            Findings(heading, [sentence for sentence in evidence if sentence]),
            Snippet(Private(_options_line(run.tournament.engines[0].options, space.settings([*advised.values()])))),
        ],
        {
            "options": advised,
            "check": check and {"games": 2 * sum(check.pairs), **{key: getattr(check, key) for key in CHECK_KEYS}},
            "tuning": {
                "games": played,
                "summary": verdict.sentence,
                "values": tuned,
                "no_effect": idle,
                "at_bound": at_bounds,
                "forfeits": forfeits,
            },
        },
        verdict=verdict,
    )


def _describe_change(name: str, start: float, value: float) -> str:
    change = f"stays at {spell(start)}" if value == start else f"went from {spell(start)} to {spell(value)}"
    return f"{name} {change}."


def _verdict(check: HeadToHead | None, finished: bool, has_moved: bool) -> Verdict:
    if not finished:
        return Verdict("No verdict yet, so keep the starting values until the check is complete.", "no verdict yet")
    if not (check and has_moved):
        return Verdict("No gain was shown: every option keeps its starting value.", "no gain")
    if (check.elo_low or 0) > 0:
        return GAIN
    found = "are worse" if (check.elo_high or 0) < 0 else "may be no better"
    return Verdict(f"No gain was shown: the tuned values {found}, so keep the starting ones.", "no gain")


def _options_line(configured: dict[str, str], tuned: OptionValues) -> str:
    """The line to paste. It replaces the engine's whole `options:`, so those that were not tuned are in it too."""
    replaced = {name.lower() for name, _ in tuned}
    kept = {name: value for name, value in configured.items() if name.lower() not in replaced}
    settings = kept | dict(tuned)
    return "options: {" + ", ".join(f"{_as_yaml(name)}: {_as_yaml(value)}" for name, value in settings.items()) + "}"


def _as_yaml(text: str) -> str:
    return text if re.fullmatch(r"-?\w[\w./-]*( \w+)*", text) else json.dumps(text, ensure_ascii=False)
