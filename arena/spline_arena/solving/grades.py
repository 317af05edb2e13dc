"""The grades of a run, summed up for each engine, and what a grade says of a game's course."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from spline_rules import Game, Side

from ..model.grades import GameGrade, Slip
from ..model.records import GameRecord
from ..ratings.evidence import widening
from ..ratings.pair_statistics import DEVIATIONS_95

PLAIN_INACCURACY = 0.05
"""An inaccuracy that costs less may be only the judge's noise, so a shortening is a graver slip."""

Evidence = Mapping[int, tuple[Hashable, float]]
"""Each game's opening and its weight in the ratings, by the game's id."""


@dataclass
class EngineGrade:
    """An engine's totals. Of its `moves`, the solver has `graded` some and the judge has `estimated` others."""

    name: str
    moves: int = 0
    graded: int = 0
    estimated: int = 0
    blunders: int = 0
    decisions_by_ply: Counter[int] = field(default_factory=Counter)
    mistakes_by_ply: Counter[int] = field(default_factory=Counter)
    by_opening: dict[Hashable, list[float]] = field(default_factory=lambda: defaultdict(lambda: [0.0, 0.0]))
    """Its mistakes and its decisions. Those of games that repeat each other count as fractions."""

    @property
    def decisions(self) -> int:
        return self.decisions_by_ply.total()

    @property
    def mistakes(self) -> int:
        return self.mistakes_by_ply.total()

    @property
    def blunder_rate(self) -> float:
        return self.blunders / (self.estimated or 1)

    @property
    def rate(self) -> float | None:
        if not self.decisions:
            return None
        mistakes, decisions = map(math.fsum, zip(*self.by_opening.values(), strict=True))
        return mistakes / decisions

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the rate. Decisions count for less if the rate differs between the openings."""
        if (rate := self.rate) is None:
            return 0.0, 1.0
        openings = self.by_opening.values()
        count = sum(decisions for _, decisions in openings)
        scatter = sum((mistakes - rate * decisions) ** 2 for mistakes, decisions in openings)
        if len(openings) > 1 and 0 < rate < 1:
            count /= max(scatter * widening(len(openings)) / (count * rate * (1 - rate)), 1)
        centre = rate * count + DEVIATIONS_95**2 / 2
        spread = DEVIATIONS_95 * math.sqrt(count * rate * (1 - rate) + DEVIATIONS_95**2 / 4)
        total = count + DEVIATIONS_95**2
        return max((centre - spread) / total, 0.0), min((centre + spread) / total, 1.0)


@dataclass(frozen=True)
class Grades:
    """The totals of some `games`. The `engines` go from the lowest rate of mistakes to the highest."""

    engines: list[EngineGrade]
    games: int
    judges: list[str]
    """Those whose estimates stand where the solver had no proof."""

    @property
    def title(self) -> str:
        return "Mistakes" if not self.judges else "Mistakes and blunders" if self.has_proofs else "Blunders"

    @property
    def has_proofs(self) -> bool:
        """Whether mistakes are worth a table: where a judge was needed, only if the solver found a decision."""
        return not self.judges or any(engine.decisions for engine in self.engines)

    @property
    def by_blunders(self) -> list[EngineGrade]:
        return sorted((engine for engine in self.engines if engine.estimated), key=attrgetter("blunder_rate"))

    @property
    def plies(self) -> range:
        """From the earliest decision to the latest."""
        plies = [ply for engine in self.engines for ply in engine.decisions_by_ply] or [1]
        return range(min(plies), max(plies) + 1)


def sum_up_grades(
    names: Iterable[str], games: Iterable[GameGrade], evidence: Evidence, only: Collection[str] | None = None
) -> Grades:
    engines = {name: EngineGrade(name) for name in names}
    by_judge = Counter[str | None]()
    for game in games:
        by_judge[game.judge] += 1
        for first in (game.first_ply, game.first_ply + 1):
            engine = engines[game.mover(first)]
            moves = len(range(first, game.last_ply + 1, 2))
            unsolved = len(range(first, game.first_ply + game.unsolved, 2))
            engine.moves += moves
            engine.graded += moves - unsolved
            engine.estimated += unsolved if game.judge else 0
        for blunder in game.blunders:
            engines[game.mover(blunder.ply)].blunders += 1
        opening, weight = evidence.get(game.id, (str(game.id), 1))  # The ratings leave out self-play.
        for ply in game.decisions:
            engines[game.mover(ply)].decisions_by_ply[ply] += 1
            engines[game.mover(ply)].by_opening[opening][1] += weight
        for mistake in game.mistakes:
            engines[game.mover(mistake.ply)].mistakes_by_ply[mistake.ply] += 1
            engines[game.mover(mistake.ply)].by_opening[opening][0] += weight
    shown = [engine for engine in engines.values() if only is None or engine.name in only]
    shown.sort(key=lambda engine: (engine.rate is None, engine.rate, -engine.decisions, engine.blunder_rate))
    return Grades(shown, by_judge.total(), sorted(filter(None, by_judge)))


def turning_point(grade: GameGrade, record: GameRecord) -> Slip | None:
    """The loser's last mistake, or else its largest blunder, or else the move that cost it most."""

    def gravity(slip: Slip) -> tuple[bool, bool, bool, float, int]:
        is_plain = slip.kind == "shortening" or slip.cost >= PLAIN_INACCURACY
        return slip.kind == "mistake", is_plain, slip.kind != "shortening", slip.cost, slip.ply

    slips = (*counted_slips(grade), *(grade.lesser_slips or ()))
    own = (slip for slip in slips if Game.turn_at(slip.ply - 1).other == record.winner)
    return max(own, key=gravity, default=None)


def marked_slips(grade: GameGrade, record: GameRecord) -> list[Slip]:
    """The mistakes, the blunders and the turning point, in the order of play."""
    by_ply = {slip.ply: slip for slip in (*counted_slips(grade), turning_point(grade, record)) if slip}
    return [by_ply[ply] for ply in sorted(by_ply)]


def counted_slips(grade: GameGrade) -> list[Slip]:
    """The mistakes and the blunders."""
    mistakes = [Slip("mistake", each.ply, each.move, each.winning, 1, 0) for each in grade.mistakes]
    return mistakes + [Slip("blunder", b.ply, b.move, [b.better], b.before, b.after) for b in grade.blunders]


def proven_winners(grade: GameGrade, record: GameRecord) -> dict[int, Side]:
    """Who wins with best play just before each graded ply. Only a mistake changes that, so it needs no solver."""
    mistakes = {mistake.ply for mistake in grade.mistakes}
    if grade.decisions:
        last_to_decide = Game.turn_at(grade.decisions[-1] - 1)
        winner = last_to_decide.other if grade.decisions[-1] in mistakes else last_to_decide
    elif record.winner and not record.fault:
        winner = Side(record.winner)
    else:
        return {}
    winners = {}
    for ply in reversed(range(grade.first_ply + grade.unsolved, grade.last_ply + 1)):
        winner = winners[ply] = Game.turn_at(ply - 1) if ply in mistakes else winner
    return winners


def chances_of(grade: GameGrade, record: GameRecord) -> tuple[dict[int, float], dict[int, float]]:
    """White's expected score just before each ply: as the judge estimates it, and as it is proved."""
    proved = {ply: float(winner is Side.WHITE) for ply, winner in proven_winners(grade, record).items()}
    if record.reason and not record.fault:
        proved[grade.last_ply + 1] = {"white": 1.0, "black": 0.0, None: 0.5}[record.winner]
    return dict(enumerate(grade.chances, start=grade.first_ply)), proved
