"""Whom a person may play. A request chooses from this list by key, and so can never name a command."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from spline_rules import Game

from ..client.bundled import start_bundled, start_strongest
from ..client.client import EngineClient
from ..client.handshake import greet
from ..client.options import EngineSettings
from ..client.searcher import Searcher
from ..model.file_names import COPIES_MARK, is_a_copy
from ..model.tournament import EngineSpec, Limit, Timeouts
from ..model.variation import Variation
from ..process.engine_process import EngineFailure, EngineProcess
from ..process.launch import EngineRefused, resolve
from ..programs.sharing import unshare
from ..store import RunReader
from ..support.errors import ArenaError
from ..support.text import printable
from .app_state import AppState

LONGEST_MOVE_MS = 5000
GIVEN = "From the command line"


@dataclass(frozen=True)
class OpponentChoice:
    """One line of the menu of opponents."""

    key: str
    name: str
    group: str
    start: Callable[[Game], EngineClient]
    limit: Limit
    note: str = ""

    def move(self, variation: Variation) -> str:
        with Searcher(self.start(variation.position.game)) as searcher:
            searcher.client.new_game(random.getrandbits(31))
            return searcher.think(variation, self.limit).move


def _strength(name: str, note: str, start: Callable[[Game], EngineClient], limit: Limit) -> OpponentChoice:
    return OpponentChoice(name.lower(), name, "Bundled engines", start, limit, note)


STRENGTHS = (
    _strength("Novice", "plays at random", partial(start_bundled, "random"), Limit(movetime_ms=100)),
    _strength("Easy", "sees only the next move", partial(start_bundled, "greedy"), Limit(movetime_ms=500)),
    _strength("Medium", "thinks a little", partial(start_bundled, "mcts"), Limit(movetime_ms=1000, nodes=500)),
    _strength("Hard", "thinks well ahead", start_strongest, Limit(movetime_ms=1000, nodes=20_000)),
    _strength("Master", "does its best", start_strongest, Limit(movetime_ms=2000)),
)
USUAL_STRENGTH = STRENGTHS[1]
ADVISER = replace(STRENGTHS[-1], limit=Limit(movetime_ms=1000))


def opponent_choices(rules: Game, app: AppState) -> Iterator[OpponentChoice]:
    """The named strengths, the engines from the command line, and the active entries of the leagues of this game."""
    yield from STRENGTHS
    for spec in (spec for spec in app.engines if _may_play(spec, rules, app)):
        start = partial(EngineClient, spec, timeouts=app.timeouts)
        yield OpponentChoice(f"engine:{spec.name}", spec.name, GIVEN, start, spec.limit, _which_version(spec))
    for name, folder in sorted(app.runs.folders().items()):
        with suppress(ArenaError):
            yield from _entries(rules, name, folder)


def _which_version(spec: EngineSpec) -> str:
    """Which version plays, in words: the copy of a folder that the server made as it started, or the present one."""
    if not is_a_copy(base := Path(spec.base)):
        return "" if spec.is_bundled else "as it is now"
    copied = time.localtime(base.with_name(COPIES_MARK).stat().st_mtime)
    return f"as it was when the server started, at {time.strftime('%H:%M', copied)}"


def _may_play(spec: EngineSpec, rules: Game, app: AppState) -> bool:
    """Whether an engine's options allow this game. One that does not answer is offered, so a game shows why."""
    if spec.name not in app.declared_options:
        app.declared_options[spec.name] = None
        with suppress(OSError, ArenaError, EngineFailure), ExitStack() as started:
            process = EngineProcess(resolve(spec, spec.command))
            started.callback(process.end)
            app.declared_options[spec.name] = greet(process, app.timeouts.startup_ms, lambda _: None).options
    try:
        if (declared := app.declared_options[spec.name]) is not None:
            EngineSettings(replace(spec, options={}), declared, rules)
    except EngineRefused:
        return False
    return True


def _entries(rules: Game, league: str, folder: Path) -> list[OpponentChoice]:
    with RunReader.open(folder) as run:
        tournament, records = run.tournament, run.engine_records()
    if (tournament.game, tournament.size) != (rules.name, rules.size):
        return []
    return [
        OpponentChoice(
            f"{league}/{printable(record.name)}",
            record.name,
            league,
            partial(_start_entry, record.spec, tournament.timeouts),
            _capped(record.spec.limit),
        )
        for record in records
        if record.spec and record.digest and record.status == "active"
    ]


def _start_entry(spec: EngineSpec, timeouts: Timeouts, rules: Game) -> EngineClient:
    unshare(spec)
    return EngineClient(spec, rules, timeouts)


def _capped(limit: Limit) -> Limit:
    """A league's limit, with its times cut to what a person will wait for."""
    movetime, clock = limit.movetime_ms, limit.clock_ms
    return replace(
        limit,
        movetime_ms=movetime and min(movetime, LONGEST_MOVE_MS),
        clock_ms=clock and min(clock, 4 * LONGEST_MOVE_MS),
        increment_ms=min(limit.increment_ms, LONGEST_MOVE_MS),
    )
