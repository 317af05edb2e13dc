"""The two ways to search for better values: a local quadratic fit, and SPSA.

A point has one coordinate for each option, from 0 at its min to 1 at its max. Each optimiser proposes two points to
play each other, and paces itself for `pairs` trials. It depends only on the trials so far, so a resume can rebuild it.
"""

from ...ratings.libraries import Floats, np
from .surface import Surface, Trial

RandomSource = np.random.Generator

FIRST_WIDTH, WIDEST, NARROWEST = 0.2, 0.3, 1e-4
WIDTH_CHANGE = 1.25
LONGEST_STEP = 1.0
# The Elo that one width should cost in a tuning of one pair. A longer tuning can see less, and so looks closer.
COST_OF_A_WIDTH = 80
# A fit comes once the trials have grown by this share, so that all the fits cost a few times the last.
GROWTH, FEWEST_NEW_TRIALS = 0.08, 10
# A quadratic is true only nearby, so trials count for less when a side is further than this many widths away.
NEARBY = 2.8
ASCENT_SWEEPS = 20

PERTURBATION_DECAY, GAIN_DECAY = 0.101, 0.602
WARM_UP_SHARE = 0.1


class LocalFit:
    """Plays points from a cloud around the best so far, and moves the cloud to the peak of a quadratic fitted to them.

    The cloud's width takes the place of a step size. `grain` is the step of an integer option, and 0 for a decimal one.
    """

    def __init__(self, start: Floats, grain: Floats, pairs: int) -> None:
        self.best = start
        self.pairs = pairs
        self._narrowest = np.maximum(grain / 2, NARROWEST)
        self._width = np.maximum(FIRST_WIDTH, self._narrowest)
        self._trials: list[Trial] = []
        self._next_fit = FEWEST_NEW_TRIALS

    def propose(self, dice: RandomSource) -> tuple[Floats, Floats]:
        first, second = np.clip(dice.normal(self.best, self._width, (2, len(self.best))), 0, 1)
        return first, second

    def learn(self, trial: Trial) -> None:
        self._trials.append(trial)
        count = len(self._trials)
        if count in (self._next_fit, self.pairs):
            self._next_fit = count + max(round(GROWTH * count), FEWEST_NEW_TRIALS)
            surface = Surface(self._trials, self.best, self._width, self._nearness())
            self.best = np.clip(self.best + self._width * self._step_to_the_peak(surface), 0, 1)
            self._width = self._next_width(surface)

    def _nearness(self) -> Floats:
        sides = np.array([trial[:2] for trial in self._trials])
        beyond = np.maximum(np.abs(sides - self.best) / self._width - NEARBY, 0)
        nearness: Floats = np.exp(-(beyond**2).sum(axis=(1, 2)))
        return nearness

    def _step_to_the_peak(self, surface: Surface) -> Floats:
        """The step to the fitted peak.

        A bend is taken to be at least twice its own error, so that noise on a flat stretch moves nothing far.
        """
        slope, (bends, axes) = surface.slope, np.linalg.eigh(surface.bend)
        bend = axes * np.maximum(bends, 2 * axes.T**2 @ surface.bend_error) @ axes.T
        lowest = np.maximum(-self.best / self._width, -LONGEST_STEP)
        highest = np.minimum((1 - self.best) / self._width, LONGEST_STEP)
        step = np.zeros(len(slope))
        for option in list(range(len(slope))) * ASCENT_SWEEPS:
            ascent = (slope[option] - bend[option] @ step) / bend[option, option]
            step[option] = min(max(step[option] + ascent, lowest[option]), highest[option])
        return step

    def _next_width(self, surface: Surface) -> Floats:
        wanted_cost = COST_OF_A_WIDTH * self.pairs**-0.25
        cost = np.maximum(surface.bend.diagonal() / 2 - surface.bend_error / 2, 1e-9)
        change = np.clip(np.sqrt(wanted_cost / cost), 1 / WIDTH_CHANGE, WIDTH_CHANGE)
        width: Floats = np.minimum(self._width * change, WIDEST)
        return np.maximum(width, self._narrowest)


class Spsa:
    """Simultaneous perturbation, by the rule that OpenBench and fishtest share.

    `c_end` and `r_end` are the last pair's perturbation and learning rate. `grain` is an integer's step, or 0.
    """

    def __init__(self, start: Floats, grain: Floats, pairs: int, c_end: Floats, r_end: Floats) -> None:
        self.best = start
        self._grain = grain
        self.pairs = pairs
        self._c_end, self._r_end = c_end, r_end
        self._learned = 0

    def propose(self, dice: RandomSource) -> tuple[Floats, Floats]:
        step = self._perturbation() * dice.choice([-1, 1], len(self.best))
        return np.clip(self.best + step, 0, 1), np.clip(self.best - step, 0, 1)

    def learn(self, trial: Trial) -> None:
        warm_up = WARM_UP_SHARE * self.pairs
        decay = ((warm_up + self.pairs) / (warm_up + self._learned + 1)) ** GAIN_DECAY
        gain = self._r_end * self._c_end**2 * decay
        wins_less_losses = 4 * trial.score - 2
        step = gain / self._perturbation() * wins_less_losses * np.sign(trial.first - trial.second)
        self.best = np.clip(self.best + step, 0, 1)
        self._learned += 1

    def _perturbation(self) -> Floats:
        wanted: Floats = self._c_end * (self.pairs / (self._learned + 1)) ** PERTURBATION_DECAY
        return np.maximum(wanted, self._grain / 2)


Optimiser = LocalFit | Spsa
