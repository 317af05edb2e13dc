"""Asks engines for a move in each of many positions, and has the solver or else the judge grade it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spline_rules import Game

from ..client.client import EngineClient
from ..client.searcher import Searcher
from ..model.events import Advanced, Listener, ignore
from ..model.records import Opening
from ..model.tournament import EngineSpec, Timeouts
from ..model.variation import Variation, read_variation
from .budget import default_position_ms, proof_ms
from .grading import Grader


class Miss(NamedTuple):
    """A position, by its moves, in which the move played threw the win away."""

    moves: Opening
    played: str
    winning: list[str]


class BlunderAt(NamedTuple):
    """A position, by its moves, in which the judge estimates that the move played was a blunder."""

    moves: Opening
    played: str
    better: str
    before: float
    after: float


class EngineResult(NamedTuple):
    spec: EngineSpec
    misses: list[Miss]
    blunders: list[BlunderAt]

    def unlike(self, other: "EngineResult") -> "EngineResult":
        """Only the positions in which the other engine did not fail too."""
        shared = {miss.moves for miss in other.misses} | {blunder.moves for blunder in other.blunders}
        misses = [miss for miss in self.misses if miss.moves not in shared]
        return EngineResult(self.spec, misses, [blunder for blunder in self.blunders if blunder.moves not in shared])


@dataclass
class SuiteResult:
    """The solver settled the `positions`, and the `judge` the `estimated` ones. The `skipped` ones are not won."""

    engines: list[EngineResult]
    positions: int = 0
    estimated: int = 0
    skipped: int = 0
    judge: str | None = None


def run_suite(
    game: Game,
    openings: Sequence[Opening],
    engines: Sequence[EngineSpec],
    timeouts: Timeouts,
    listener: Listener = ignore,
) -> SuiteResult:
    result = SuiteResult([EngineResult(spec, [], []) for spec in engines])
    with Grader(game, proof_ms(game), listener=listener) as grader:
        searchers = [grader.enter_context(Searcher(EngineClient(spec, game, timeouts), listener)) for spec in engines]
        for done, opening in enumerate(openings):
            listener(Advanced("positions", done, len(openings)))
            _try_position(read_variation(game, opening), done, searchers, grader, result)
    return result


def _try_position(
    variation: Variation, seed: int, searchers: Sequence[Searcher], grader: Grader, result: SuiteResult
) -> None:
    value = grader.value(variation)
    if value in ("loss", "draw"):
        result.skipped += 1
        return
    played = [_fresh_move(searcher, variation, seed) for searcher in searchers]
    replies = [grader.value(variation.then(move)) for move in played] if value == "win" else ["unknown"]
    if "unknown" in replies:
        result.estimated, result.judge = result.estimated + 1, str(grader.judge)
        for engine, move in zip(result.engines, played, strict=True):
            if found := grader.judge.blunder(variation, move):
                engine.blunders.append(BlunderAt(variation.moves, move, found.better, found.before, found.after))
        return
    result.positions += 1
    for engine, move, reply in zip(result.engines, played, replies, strict=True):
        if reply != "loss":
            winning = grader.solver.winning_moves(variation, default_position_ms(variation.position.game))
            engine.misses.append(Miss(variation.moves, move, winning))


def _fresh_move(searcher: Searcher, variation: Variation, seed: int) -> str:
    searcher.client.new_game(seed)
    return searcher.think(variation, searcher.client.spec.limit).move
