"""Chooses who plays next in a league, and says when a newcomer has played enough.

The entry with the fewest games plays next. Its opponent is drawn at random, with a weight that grows with what a pair
between them would tell. Always taking the nearest opponent would lock luck in, as the lucky would meet only the lucky.
Skills and information are in units of the noise.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from random import Random
from typing import NamedTuple

from ..store import RunReader
from .evidence import WON, PairKind
from .libraries import Flags, Floats, Integers, np
from .likelihood import STEPS_PER_UNIT, WIDEST_LEAD
from .pair_model import NOISE, expected_over_outcomes, pair_chances
from .participants import Participants
from .prior import SKILL_VARIANCE
from .results import Pairing, Placement
from .table import fit_of, fitted_table
from .tally import Tally, tally

PLACED_SIGMA = 0.6
"""Against its opponents. The table's σ is wider, as their own distance from the anchors is uncertain."""
INFORMATION_TO_PLACE: float = (NOISE / PLACED_SIGMA) ** 2
MARGIN = 1.15
"""A newcomer plays on until it has this much of that, so that a later fit does not make it a newcomer again."""
MOST_GAMES_TO_PLACE = 400
"""For an entry that wins every game, or loses or splits them all, and so would never reach that σ."""

POWER_OF_INFORMATION = 3
EVEN_SHARE = 0.1
"""Of the draw, shared among all opponents: the model cannot foresee an entry that loses to a far weaker one."""
WEIGHT_OF_USED_OPENINGS = 0.1
GAMES_FOR_EACH_PAIR_OF_A_MATCH = 16
MOST_PAIRS_IN_A_MATCH = 4

_LEADS = np.linspace(-WIDEST_LEAD, WIDEST_LEAD, 2 * WIDEST_LEAD * STEPS_PER_UNIT + 1)


class ChosenMatch(NamedTuple):
    first: str
    second: str
    pairs: int


class Matchmaker:
    """Chooses a league's pairings. It drifts from the fit that it starts from, so make a new one now and then.

    `planned` is the number of pairs that each pairing has been given, played or not. `placing` are the entries that
    were newcomers earlier in this play.
    """

    def __init__(
        self,
        participants: Participants,
        active: Collection[str],
        placing: Collection[str],
        counts: Tally,
        planned: Mapping[Pairing, int],
        book_size: int,
    ) -> None:
        self._names, self._book_size = participants.names, book_size
        self._number = {name: number for number, name in enumerate(self._names)}
        self._active = np.array([self._number[name] for name in self._names if name in active], dtype=np.int64)
        self._games = np.array([counts.games_by_engine[name] for name in self._names], dtype=np.float64)
        self._planned = self._by_pairing(planned)
        self._wasted = self._by_pairing(
            {pairing: 1 - sample.effective_pairs / sample.pairs for pairing, sample in counts.replayed.items()}
        )
        """The share of each pairing's pairs that told nothing new."""

        fit = fit_of(counts, participants)
        self._skills: Floats = fit.skills().mean / NOISE
        self._information = fit.own_information()
        is_new = _is_unplaced(self._information, self._games) | np.isin(self._names, list(placing))
        self._goals = np.where(is_new, MARGIN * INFORMATION_TO_PLACE, 0)
        chances = pair_chances(_LEADS, fit.conditions, fit.draws)
        self._slopes = chances.slopes[0]
        self._information_by_lead = fit.mover_shares() @ expected_over_outcomes(chances, self._slopes**2)[:, WON, WON]
        self._guess_unplayed(participants.previous_versions(counts.players))

    def newcomers(self) -> list[str]:
        """The active entries that are not yet placed."""
        return [self._names[entry] for entry in self._unplaced(self._information, self._games)]

    def games_to_place(self) -> int:
        """A guess at the games that the newcomers still need."""
        entries = self._unplaced(self._information, self._games)
        games = self._games[entries]
        needed = games * (self._goals[entries] / np.maximum(self._information[entries], 1e-9) - 1)
        return int(np.minimum(np.where(games, needed, np.inf), MOST_GAMES_TO_PLACE - games).sum())

    def choose(self, under_way: Counter[Pairing], chooser: Random, only_newcomers: bool) -> ChosenMatch | None:
        """The next match, if there is one to play. `under_way` counts the games that are planned and not yet in."""
        games, information = self._games.copy(), self._information.copy()
        for pairing, coming in under_way.items():
            entries = [self._number[name] for name in pairing]
            games[entries] += coming
            information[entries] += coming / 2 * self._information_of_a_pair(*entries)
        newcomers = self._unplaced(information, games)
        if len(self._active) < 2 or (only_newcomers and not len(newcomers)):
            return None
        candidates = newcomers if len(newcomers) else self._active
        first = int(candidates[games[candidates].argmin()])
        second = self._draw_opponent(first, chooser)
        pairs = min(1 + int(games[first]) // GAMES_FOR_EACH_PAIR_OF_A_MATCH, MOST_PAIRS_IN_A_MATCH)
        unused = self._book_size - int(self._planned[first, second]) % self._book_size
        return ChosenMatch(self._names[first], self._names[second], min(pairs, unused))

    def plan(self, choice: ChosenMatch) -> None:
        entries = [self._number[choice.first], self._number[choice.second]]
        self._planned[entries, entries[::-1]] += choice.pairs

    def learn(self, pair: PairKind) -> None:
        """Move the two skills by one Newton step, the less known one further."""
        entries = first, second = [self._number[pair[0]], self._number[pair[1]]]
        lead, variances = self._skills[first] - self._skills[second], self._variances(np.array(entries))
        slope = np.interp(lead, _LEADS, self._slopes[pair[2:]])
        step = slope / (1 + np.interp(lead, _LEADS, self._information_by_lead) * variances.sum())
        self._information[entries] += self._information_of_a_pair(first, second)
        self._skills[entries] += step * variances * (1, -1)
        self._games[entries] += 2

    def _draw_opponent(self, entry: int, chooser: Random) -> int:
        others = self._active[self._active != entry]
        weights = np.maximum(self._information_of_a_pair(entry, others), 1e-30) ** POWER_OF_INFORMATION
        weights = (1 - EVEN_SHARE) * weights / weights.sum() + EVEN_SHARE / len(others)
        used = self._planned[entry, others] >= self._book_size
        weights[used] *= WEIGHT_OF_USED_OPENINGS * (1 - self._wasted[entry, others[used]])
        return int(chooser.choices(others.tolist(), weights.tolist())[0])

    def _information_of_a_pair(self, entry: int, opponents: int | Integers) -> Floats:
        """Fisher's information on the gap, blurred by how little the two skills are known."""
        blur = np.sqrt(1 + self._variances(entry) + self._variances(opponents))
        leads = self._skills[entry] - self._skills[opponents]
        return np.asarray(np.interp(leads / blur, _LEADS, self._information_by_lead) / blur)

    def _variances(self, entries: int | Integers) -> Floats:
        return np.asarray(1 / (self._information[entries] + 1 / (2 * SKILL_VARIANCE)))

    def _guess_unplayed(self, previous_versions: Mapping[str, str]) -> None:
        """An entry with no games starts level with its previous version, or else in the middle of the field."""
        played = self._games[self._active] > 0
        middle = np.median(self._skills[self._active[played]]) if played.any() else 0
        for entry in self._active[~played]:
            previous = previous_versions.get(self._names[entry])
            self._skills[entry] = self._skills[self._number[previous]] if previous else middle

    def _unplaced(self, information: Floats, games: Floats) -> Integers:
        return self._active[_is_unplaced(information, games, self._goals)[self._active]]

    def _by_pairing(self, figures: Mapping[Pairing, float]) -> Floats:
        matrix = np.zeros((len(self._names), len(self._names)))
        for (first, second), figure in figures.items():
            matrix[self._number[first], self._number[second]] += figure
        return matrix + matrix.T


def placements(run: RunReader, names: Collection[str]) -> list[Placement]:
    """Where these entries stand, best first. One with no games is left out."""
    counts, participants = tally([run]), Participants.of(run.engine_records())
    fit = fit_of(counts, participants)
    games = np.array([counts.games_by_engine[name] for name in participants.names], dtype=np.float64)
    placed = dict(zip(participants.names, (~_is_unplaced(fit.own_information(), games)).tolist(), strict=True))
    return [
        Placement(
            *(row.name, row.rank, len(counts.players), row.mu, row.sigma, row.total.games, placed[row.name]),
            *(row.previous, row.better_than_previous),
        )
        for row in fitted_table([run], counts, participants, fit).standings
        if row.rank and row.name in names
    ]


def _is_unplaced(own_information: Floats, games: Floats, goal: Floats | float = INFORMATION_TO_PLACE) -> Flags:
    return (own_information < goal) & (games < MOST_GAMES_TO_PLACE)
