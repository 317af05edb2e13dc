"""What a tuning has found, in words and as data."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...ratings import HeadToHead
from ...ratings.libraries import Floats, np
from ...ratings.pair_statistics import EloEstimate, describe_elo
from ...ratings.tally import tally
from ...store import RunReader
from ...support.text import Private, listing, plural
from ..conclusion import Conclusion, Curve, Findings, Headline, Snippet
from .crashes import describe_forfeits
from .optimiser import Trial
from .space import Space, spell
from .surface import Surface

# The chi-square of two degrees of freedom that an option with no effect passes once in a hundred tunings.
SURE_EFFECT = 9.21
NEAR_A_BOUND = 0.01


class TuningState(NamedTuple):
    """`path` is the best point after so many games, and ends with the present one."""

    space: Space
    trials: Sequence[Trial]
    path: Sequence[tuple[int, Floats]]
    check_openings: int


def conclusion_of(run: RunReader, state: TuningState) -> Conclusion:
    space, best, played = state.space, state.path[-1][1], 2 * len(state.trials)
    tuned = dict(zip(space.names, space.values(best), strict=True))
    is_tuned = played == run.tournament.games
    findings = describe_forfeits(run, space, state.trials)
    forfeits, blamed = [finding.sentence for finding in findings], {finding.blamed_option for finding in findings}
    idle = [name for name in _made_no_difference(state) if name not in blamed] if is_tuned else []
    near_bounds = (name for name, at in zip(space.names, best, strict=True) if min(at, 1 - at) <= NEAR_A_BOUND)
    at_bounds = [name for name in near_bounds if is_tuned and name not in idle]
    tuned_engine, starting_engine = run.tournament.names
    check = tally([run]).head_to_head(tuned_engine, starting_engine)
    verdict = _verdict(check, run.finished)
    evidence = [
        *(
            f"{name} went from {spell(start)} to {spell(value)}."
            for (name, value), start in zip(tuned.items(), space.start, strict=True)
        ),
        idle and f"{listing(idle)} made no difference that these games could show.",
        at_bounds and f"{listing(at_bounds)} ended at a bound of the range; a wider range may do better.",
        *forfeits,
        check and not state.check_openings and "The run has one opening, so the check could not have others.",
    ]
    heading = f"Tuning of {plural(len(tuned), 'option')} in {plural(played, 'game')} of self-play"
    return Conclusion(
        "Tuning",
        f"{heading}. The ratings are those of the check: fresh games of the tuned values against the starting ones.",
        [
            *_curves(state),
            Findings(heading, [sentence for sentence in evidence if sentence], verdict),
            Snippet(Private(_options_line(run.tournament.engines[0].options, tuned))),
        ],
        {
            "options": tuned,
            "check": check and {"games": 2 * sum(check.pairs), **{key: getattr(check, key) for key in _CHECK_KEYS}},
            "tuning": {
                "games": played,
                "summary": verdict,
                "no_effect": idle,
                "at_bound": at_bounds,
                "forfeits": forfeits,
            },
        },
        Headline(verdict),
    )


_CHECK_KEYS = ("elo", "elo_low", "elo_high")


def _verdict(check: HeadToHead | None, finished: bool) -> str:
    if not finished or check is None:
        return "No verdict yet: the values are the best so far, and their check is not complete."
    elo = f"Their Elo difference is {describe_elo(EloEstimate(check.elo, check.elo_low, check.elo_high))}."
    if check.elo_low is not None and check.elo_low > 0:
        return f"The tuned values beat the starting ones. {elo}"
    if check.elo_high is not None and check.elo_high < 0:
        return f"No gain was shown: the tuned values are worse, so keep the starting ones. {elo}"
    return f"No gain was shown: the check cannot tell the tuned values from the starting ones. {elo}"


def _made_no_difference(state: TuningState) -> list[str]:
    """An option may have mattered on the way or only near the end, so both are asked."""
    evidence = np.zeros(len(state.space.names))
    for trials in (state.trials, state.trials[len(state.trials) // 2 :]):
        points = np.array([trial[:2] for trial in trials])
        surface = Surface(trials, points.mean(axis=(0, 1)), np.maximum(points.std(axis=(0, 1)), 1e-9))
        evidence = np.maximum(evidence, surface.evidence_of_effect())
    return [name for name, chi_square in zip(state.space.names, evidence, strict=True) if chi_square < SURE_EFFECT]


def _curves(state: TuningState) -> list[Curve]:
    space = state.space
    steps = [(games, space.values(point)) for games, point in state.path]
    return [Curve(name, [(games, values[at]) for games, values in steps]) for at, name in enumerate(space.names)]


def _options_line(configured: dict[str, str], tuned: dict[str, float]) -> str:
    """It replaces the entry's whole `options:`, so those that were not tuned are in it too."""
    replaced = {name.lower() for name in tuned}
    kept = {name: value for name, value in configured.items() if name.lower() not in replaced}
    settings = kept | {name: spell(value) for name, value in tuned.items()}
    return "options: {" + ", ".join(f"{_as_yaml(name)}: {_as_yaml(value)}" for name, value in settings.items()) + "}"


def _as_yaml(text: str) -> str:
    return text if re.fullmatch(r"-?\w[\w./-]*( \w+)*", text) else json.dumps(text, ensure_ascii=False)
