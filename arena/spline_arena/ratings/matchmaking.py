"""Chooses who plays next in a league, and says when a newcomer has played enough.

The entry with the fewest games plays next. Its opponent is drawn at random, with a weight that grows with what a game
between them would tell. Always taking the nearest opponent would lock luck in, as the lucky would meet only the lucky.
Skills and information are in units of the noise.
"""

from collections import Counter
from collections.abc import Collection
from itertools import compress
from random import Random

from ..model.records import GameRecord
from ..store import RunReader
from ..store.results import WHITE_HALF_POINTS
from .evidence import TOO_REPETITIVE
from .fit import NOISE, SKILL_VARIANCE, Fit, cdf, fitted_skills, pdf
from .libraries import Flags, Floats, Integers, np
from .results import Pairing, Placement
from .table import ranks_of, standings_of
from .tally import WON, Tally, tally

PLACED_SIGMA = 0.6
"""Against its opponents. The table's σ is wider, as their own distance from the anchors is uncertain."""
INFORMATION_TO_PLACE: float = (NOISE / PLACED_SIGMA) ** 2
MARGIN = 1.15
"""A newcomer plays on until it has this much of that, so that a later fit does not make it a newcomer again."""
MOST_GAMES_TO_PLACE = 400
"""For an entry that wins every game, or loses or repeats them all, and so would never reach that σ."""

POWER_OF_INFORMATION = 3
EVEN_SHARE = 0.1
"""Of the draw, shared among all opponents: the model cannot foresee an entry that loses to a far weaker one."""
WEIGHT_OF_REPEATS = 0.01
GAMES_FOR_EACH_PAIR_OF_A_MATCH = 16
MOST_PAIRS_IN_A_MATCH = 4

# By White's lead: its expected score, and Fisher's information in one game.
_LEADS = np.linspace(-12, 12, 401)
_SCORES = cdf(_LEADS)
_INFORMATION = pdf(_LEADS) ** 2 / (_SCORES * _SCORES[::-1])


class Matchmaker:
    """Chooses a league's pairings. It drifts from the fit that it starts from, so make a new one now and then.

    `placing` are the entries that were newcomers earlier in this play. With `avoid_repeats`, entries that only repeat
    their games against each other seldom meet again.
    """

    def __init__(self, counts: Tally, active: Collection[str], placing: Collection[str], avoid_repeats: bool) -> None:
        self._weight_of_repeats = WEIGHT_OF_REPEATS if avoid_repeats else 1
        self._names = counts.names
        self._number = {name: number for number, name in enumerate(self._names)}
        self._active = np.flatnonzero([name in active for name in self._names])
        self._games, self._skills = counts.played.copy(), Fit(counts).peak
        self._information = _own_information(counts, self._skills)
        is_new = _is_unplaced(self._information, self._games) | np.isin(self._names, list(placing))
        self._goals = np.where(is_new, MARGIN * INFORMATION_TO_PLACE, 0)
        # An entry with no games starts level with its previous version, or else in the middle of the field.
        played, previous = self._games[self._active] > 0, counts.previous_versions()
        middle = np.median(self._skills[self._active[played]]) if played.any() else 0
        for entry in self._active[~played].tolist():
            self._skills[entry] = self._skills[previous[entry]] if entry in previous else middle
        repeats = counts.games[(counts.weights < 1) & (counts.repetition >= TOO_REPETITIVE)]
        self._repeating = np.zeros((len(self._names), len(self._names)), dtype=np.bool_)
        self._repeating[repeats["white"], repeats["black"]] = self._repeating[repeats["black"], repeats["white"]] = True

    def repeat_themselves(self, first: str, second: str) -> bool:
        return bool(self._repeating[self._number[first], self._number[second]])

    def newcomers(self) -> list[str]:
        """The active entries that are not yet placed."""
        return [self._names[entry] for entry in self._unplaced(self._information, self._games)]

    def games_to_place(self) -> int:
        """A guess at the games that the newcomers still need."""
        entries = self._unplaced(self._information, self._games)
        games = self._games[entries]
        needed = games * (self._goals[entries] / np.maximum(self._information[entries], 1e-9) - 1)
        return int(np.minimum(np.where(games, needed, np.inf), MOST_GAMES_TO_PLACE - games).sum())

    def choose(self, under_way: Counter[Pairing], chooser: Random, only_newcomers: bool) -> tuple[str, str, int] | None:
        """The next match's entries and pairs, if there is one. `under_way` counts the games that are not yet in."""
        games, information = self._games.copy(), self._information.copy()
        for pairing, coming in under_way.items():
            entries = [self._number[name] for name in pairing]
            games[entries] += coming
            information[entries] += coming * self._information_of_a_game(*entries)
        newcomers = self._unplaced(information, games)
        if len(self._active) < 2 or (only_newcomers and not len(newcomers)):
            return None
        candidates = newcomers if len(newcomers) else self._active
        first = int(candidates[games[candidates].argmin()])
        pairs = min(1 + int(games[first]) // GAMES_FOR_EACH_PAIR_OF_A_MATCH, MOST_PAIRS_IN_A_MATCH)
        return self._names[first], self._names[self._draw_opponent(first, chooser)], pairs

    def learn(self, game: GameRecord) -> None:
        """Move the two skills by one step of Fisher scoring, the less known one further."""
        entries = white, black = [self._number[game.white], self._number[game.black]]
        variances = self._variances(np.array(entries))
        blur = np.sqrt(1 + variances.sum())
        lead = np.clip((self._skills[white] - self._skills[black]) / blur, _LEADS[0], _LEADS[-1])
        surprise = WHITE_HALF_POINTS[game.winner] / WON - np.interp(lead, _LEADS, _SCORES)
        slope = surprise * np.interp(lead, _LEADS, _INFORMATION) / pdf(lead) / blur
        self._information[entries] += self._information_of_a_game(white, black)
        self._skills[entries] += slope * variances * (1, -1)
        self._games[entries] += 1

    def _draw_opponent(self, entry: int, chooser: Random) -> int:
        others = self._active[self._active != entry]
        weights = np.maximum(self._information_of_a_game(entry, others), 1e-30) ** POWER_OF_INFORMATION
        weights = (1 - EVEN_SHARE) * weights / weights.sum() + EVEN_SHARE / len(others)
        weights[self._repeating[entry, others]] *= self._weight_of_repeats
        return int(chooser.choices(others.tolist(), weights.tolist())[0])

    def _information_of_a_game(self, entry: int, opponents: int | Integers) -> Floats:
        """Blurred by how little the two skills are known."""
        blur = np.sqrt(1 + self._variances(entry) + self._variances(opponents))
        leads = self._skills[entry] - self._skills[opponents]
        return np.asarray(np.interp(leads / blur, _LEADS, _INFORMATION) / blur)

    def _variances(self, entries: int | Integers) -> Floats:
        return np.asarray(1 / (self._information[entries] + 1 / SKILL_VARIANCE))

    def _unplaced(self, information: Floats, games: Floats) -> Integers:
        return self._active[_is_unplaced(information, games, self._goals)[self._active]]


def placements(run: RunReader, names: Collection[str]) -> list[Placement]:
    """Where these entries stand, best first. One with no games is left out."""
    if not names:
        return []
    skills = fitted_skills(counts := tally([run]))
    unplaced = set(compress(counts.names, _is_unplaced(_own_information(counts, skills.mean / NOISE), counts.played)))
    standings = standings_of(counts, skills, counts.anchors())
    ranks = ranks_of([run], standings)
    rows = (row for row in standings if row.rank and row.name in names)
    return [Placement(row, ranks.get(row.name), len(ranks), row.name not in unplaced) for row in rows]


def _own_information(counts: Tally, skills: Floats) -> Floats:
    """What each engine's games tell of its skill, were all the others known."""
    leads = skills[counts.games["white"]] - skills[counts.games["black"]]
    return counts.by_engine(counts.weights * np.interp(leads, _LEADS, _INFORMATION))


def _is_unplaced(own_information: Floats, games: Floats, goal: Floats | float = INFORMATION_TO_PLACE) -> Flags:
    return (own_information < goal) & (games < MOST_GAMES_TO_PLACE)
