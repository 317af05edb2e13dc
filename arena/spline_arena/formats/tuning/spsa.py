"""Simultaneous perturbation, by the rule that OpenBench and fishtest share."""

from ...ratings.libraries import Floats, np
from .optimiser import Optimiser, RandomSource, Trial

PERTURBATION_DECAY, GAIN_DECAY = 0.101, 0.602
WARM_UP_SHARE = 0.1


class Spsa(Optimiser):
    """`c_end` and `r_end` are the last pair's perturbation and learning rate. `grain` is an integer's step, or 0."""

    def __init__(self, start: Floats, grain: Floats, pairs: int, c_end: Floats, r_end: Floats) -> None:
        self.best = start
        self._grain = grain
        self._pairs = pairs
        self._c_end, self._r_end = c_end, r_end
        self._learned = 0

    def propose(self, dice: RandomSource) -> tuple[Floats, Floats]:
        step = self._perturbation() * dice.choice([-1, 1], len(self.best))
        return np.clip(self.best + step, 0, 1), np.clip(self.best - step, 0, 1)

    def learn(self, trial: Trial) -> None:
        warm_up = WARM_UP_SHARE * self._pairs
        decay = ((warm_up + self._pairs) / (warm_up + self._learned + 1)) ** GAIN_DECAY
        gain = self._r_end * self._c_end**2 * decay
        wins_less_losses = 4 * trial.score - 2
        step = gain / self._perturbation() * wins_less_losses * np.sign(trial.first - trial.second)
        self.best = np.clip(self.best + step, 0, 1)
        self._learned += 1

    def _perturbation(self) -> Floats:
        wanted: Floats = self._c_end * (self._pairs / (self._learned + 1)) ** PERTURBATION_DECAY
        return np.maximum(wanted, self._grain / 2)
