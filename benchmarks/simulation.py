"""Games between simulated engines of known skill, on TrueSkill's scale."""

from dataclasses import dataclass
from math import inf
from random import Random
from typing import NamedTuple

from spline_arena.ratings.evidence import DRAWN, LOST, WON
from spline_arena.ratings.pair_model import NOISE


class SimulatedOpening(NamedTuple):
    mover: int
    white_lead: float


@dataclass(frozen=True)
class World:
    """`decided` is the share of openings that one side wins whoever plays; `spread` is the deviation of the others."""

    advantage: float = 0
    colour: float = 0
    spread: float = 0
    decided: float = 0
    margin: float = 0
    mixed_movers: bool = False

    def opening(self, chooser: Random) -> SimulatedOpening:
        mover = chooser.randrange(2) if self.mixed_movers else 0
        if chooser.random() < self.decided:
            return SimulatedOpening(mover, chooser.choice((-inf, inf)))
        return SimulatedOpening(mover, chooser.gauss(self.colour + self.advantage * (1 - 2 * mover), self.spread))

    def play(self, chooser: Random, white_gap: float, opening: SimulatedOpening) -> int:
        lead = white_gap + opening.white_lead + chooser.gauss(0, NOISE)
        return DRAWN if abs(lead) < self.margin else WON if lead > 0 else LOST

    def play_pair(self, chooser: Random, gap: float, opening: SimulatedOpening) -> tuple[int, int]:
        return self.play(chooser, gap, opening), self.play(chooser, -gap, opening)
