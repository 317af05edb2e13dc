"""What a tuning asks of a way to search.

A point has one coordinate for each option, from 0 at its min to 1 at its max.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

from ...ratings.libraries import Floats, np

RandomSource = np.random.Generator


class Trial(NamedTuple):
    """Two points that played a pair of games, and the share of the points that the first took."""

    first: Floats
    second: Floats
    score: float


class Optimiser(ABC):
    """Its state depends only on the trials that it has heard of, in order, so a resumed tuning can rebuild it."""

    best: Floats

    @abstractmethod
    def propose(self, dice: RandomSource) -> tuple[Floats, Floats]:
        """Two points to play each other. Several proposals may be out at once."""

    @abstractmethod
    def learn(self, trial: Trial) -> None: ...
