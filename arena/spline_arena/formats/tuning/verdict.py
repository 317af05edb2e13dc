"""What a tuning has found, in words and as data."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...model.records import OptionValues
from ...ratings.evidence import Sample, pairs_between
from ...ratings.libraries import Floats, np
from ...ratings.pair_statistics import HeadToHead
from ...store import RunReader
from ...store.results import forfeited_colours
from ...support.text import Private, listing, plural
from ..conclusion import Conclusion, Curve, Findings, Headline, Snippet, Verdict
from .space import Space, spell
from .surface import Trial, without_effect

NEAR_A_BOUND = 0.01
DEEDS = {"crash": "crashed", "time": "lost on time", "illegal": "played an illegal move"}
# An option is blamed if the sides within its span of failures failed this many times as often as the sides overall.
TELLING_RATIO = 1.5
GAIN = Verdict("The tuned values beat the starting ones.", "a gain")


class TuningState(NamedTuple):
    """How far a tuning has come.

    `trials` are by their first game's id. `path` is the best point after so many games, up to the present.
    """

    space: Space
    trials: Mapping[int, Trial]
    path: Sequence[tuple[int, Floats]]
    check_openings: int
    checked: OptionValues | None
    """The values that the check plays, once it is planned."""


def tuned_values(run: RunReader, state: TuningState) -> list[float]:
    """The best values, but for those of options that made no difference, which keep their start."""
    space, idle = state.space, _idle_options(run, state)
    values = zip(space.names, space.values(state.path[-1][1]), space.start.tolist(), strict=True)
    return [start if name in idle else best for name, best, start in values]


def _idle_options(run: RunReader, state: TuningState) -> list[str]:
    if 2 * len(state.trials) < run.tournament.games:
        return []
    names, blamed = state.space.names, _forfeits(run, state).values()
    return [names[at] for at in without_effect([*state.trials.values()]) if names[at] not in blamed]


def conclusion_of(run: RunReader, state: TuningState) -> Conclusion:
    space, played = state.space, 2 * len(state.trials)
    best = state.path[-1][1]
    tuned = space.read(state.checked or space.settings(tuned_values(run, state)))
    is_tuned = played == run.tournament.games
    forfeits, idle = list(_forfeits(run, state)), _idle_options(run, state)
    near_bounds = (name for name, at in zip(space.names, best, strict=True) if min(at, 1 - at) <= NEAR_A_BOUND)
    at_bounds = [name for name in near_bounds if is_tuned and name not in idle]
    tuned_engine, starting_engine = run.tournament.names
    check = Sample(pairs_between([run], tuned_engine, starting_engine)).head_to_head(tuned_engine, starting_engine)
    starting = space.read(space.settings(space.start))
    verdict = _verdict(check, run.finished, has_moved=tuned != starting)
    advised = tuned if verdict == GAIN else starting
    evidence = [
        *(
            f"{name} stays at {spell(start)}."
            if value == start
            else f"{name} went from {spell(start)} to {spell(value)}."
            for (name, value), start in zip(tuned.items(), space.start, strict=True)
        ),
        *(f"{name} can only be {value}, so it was not tuned." for name, value in space.fixed),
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
            Findings(heading, [sentence for sentence in evidence if sentence]),
            Snippet(Private(_options_line(run.tournament.engines[0].options, space.settings([*advised.values()])))),
        ],
        {
            "options": advised,
            "check": check and {"games": 2 * sum(check.pairs), **{key: getattr(check, key) for key in _CHECK_KEYS}},
            "tuning": {
                "games": played,
                "summary": verdict.sentence,
                "values": tuned,
                "no_effect": idle,
                "at_bound": at_bounds,
                "forfeits": forfeits,
            },
        },
        Headline(verdict.sentence),
        verdict,
    )


_CHECK_KEYS = ("elo", "elo_low", "elo_high")


def _verdict(check: HeadToHead | None, finished: bool, has_moved: bool) -> Verdict:
    if not finished:
        return Verdict("No verdict yet, so keep the starting values until the check is complete.", "no verdict yet")
    if not (check and has_moved):
        return Verdict("No gain was shown: every option keeps its starting value.", "no gain")
    if (check.elo_low or 0) > 0:
        return GAIN
    found = "are worse" if (check.elo_high or 0) < 0 else "may be no better"
    return Verdict(f"No gain was shown: the tuned values {found}, so keep the starting ones.", "no gain")


def _forfeits(run: RunReader, state: TuningState) -> dict[str, str | None]:
    """A sentence for each reason for which trials were forfeited, and the option that it blames, if any."""
    failures: dict[str, dict[int, Floats]] = defaultdict(dict)
    for game_id, colour, reason in forfeited_colours(run, up_to=max(state.trials, default=-1) + 1):
        is_first_game = game_id % 2 == 1
        if trial := state.trials.get(game_id if is_first_game else game_id - 1):
            failures[reason][game_id] = trial.first if is_first_game == (colour == "white") else trial.second
    return dict(_describe_forfeits(reason, points, state) for reason, points in failures.items())


def _describe_forfeits(reason: str, points: dict[int, Floats], state: TuningState) -> tuple[str, str | None]:
    space, trials = state.space, state.trials.values()
    first_id, first_point = next(iter(points.items()))
    first_values = ", ".join(f"{name} {value}" for name, value in space.settings(space.values(first_point)))
    failed = np.array(list(points.values()))
    sides = np.array([trial[:2] for trial in trials]).reshape(-1, len(first_point))
    least, most = failed.min(axis=0), failed.max(axis=0)
    share_within = ((least <= sides) & (sides <= most)).mean(axis=0)
    suspect, span = int(share_within.argmin()), ""
    if len(failed) > 2 and share_within[suspect] * TELLING_RATIO < 1:
        low, high = (spell(space.values(end)[suspect]) for end in (least, most))
        span = f", always with {space.names[suspect]} {low if low == high else f'from {low} to {high}'}"
    how_often = f"The engine {DEEDS[reason]} in {plural(len(failed), 'game')}{span}."
    blamed = space.names[suspect] if span else None
    return f"{how_often} The first was game {first_id}: {first_values}.", blamed


def _curves(state: TuningState) -> list[Curve]:
    space = state.space
    steps = [(games, space.values(point)) for games, point in state.path]
    return [Curve(name, [(games, values[at]) for games, values in steps]) for at, name in enumerate(space.names)]


def _options_line(configured: dict[str, str], tuned: OptionValues) -> str:
    """The line to paste. It replaces the engine's whole `options:`, so those that were not tuned are in it too."""
    replaced = {name.lower() for name, _ in tuned}
    kept = {name: value for name, value in configured.items() if name.lower() not in replaced}
    settings = kept | dict(tuned)
    return "options: {" + ", ".join(f"{_as_yaml(name)}: {_as_yaml(value)}" for name, value in settings.items()) + "}"


def _as_yaml(text: str) -> str:
    return text if re.fullmatch(r"-?\w[\w./-]*( \w+)*", text) else json.dumps(text, ensure_ascii=False)
