"""From the ENGINEs of a command that plays no tournament to engines that can be started."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spline_rules import Game, get_game

from ..config.lineup import distinct_names
from ..config.notation import read_engine
from ..model.events import Building, Listener, ignore
from ..model.tournament import EngineSpec, Timeouts, Tournament
from ..programs.build import build


class ReadyEngines(NamedTuple):
    specs: list[EngineSpec]
    game: Game
    timeouts: Timeouts

    @property
    def spec(self) -> EngineSpec:
        return self.specs[0]


def make_ready(
    typed: Sequence[str | Sequence[str]], game_name: str | None, size: int | None, listener: Listener = ignore
) -> ReadyEngines:
    """Build them. As in a match, the first folder gives the game and the size that were not given, and every limit."""
    engines = [read_engine(words) for words in typed]
    leader = next((engine for engine in engines if engine.folder), None)
    usual_game, usual_size = (leader.game, leader.size) if leader else (None, None)
    game = get_game(game_name or usual_game or Tournament.game, size or usual_size or Tournament.size)
    specs = []
    for engine, name in zip(engines, distinct_names(engines), strict=True):
        specs.append(replace(engine.spec, name=name, limit=(leader or engine).spec.limit))
        if engine.spec.build:
            listener(Building(name))
            build(specs[-1], engine.timeouts)
    return ReadyEngines(specs, game, leader.timeouts if leader else Timeouts())
