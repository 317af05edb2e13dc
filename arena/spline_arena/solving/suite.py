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


@dataclass
class SuiteResult:
    """The solver settled the `positions`, and the `judge` the `estimated` ones. The `skipped` ones are not won."""

    engines: Sequence[EngineSpec]
    misses: list[list[Miss]]
    """Each engine's, as the next is too."""
    blunders: list[list[BlunderAt]]
    positions: int = 0
    estimated: int = 0
    skipped: int = 0
    judge: str | None = None

    def missed_only_by(self, engine: int, other: int) -> list[Miss]:
        shared = {miss.moves for miss in self.misses[other]}
        return [miss for miss in self.misses[engine] if miss.moves not in shared]

    def blundered_only_by(self, engine: int, other: int) -> list[BlunderAt]:
        shared = {blunder.moves for blunder in self.blunders[other]}
        return [blunder for blunder in self.blunders[engine] if blunder.moves not in shared]


def run_suite(
    game: Game,
    openings: Sequence[Opening],
    engines: Sequence[EngineSpec],
    timeouts: Timeouts,
    listener: Listener = ignore,
) -> SuiteResult:
    result = SuiteResult(engines, [[] for _ in engines], [[] for _ in engines])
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
        for blunders, move in zip(result.blunders, played, strict=True):
            if found := grader.judge.blunder(variation, move):
                blunders.append(BlunderAt(variation.moves, move, found.better, found.before, found.after))
        return
    result.positions += 1
    for misses, move, reply in zip(result.misses, played, replies, strict=True):
        if reply != "loss":
            winning = grader.solver.winning_moves(variation, default_position_ms(variation.position.game))
            misses.append(Miss(variation.moves, move, winning))


def _fresh_move(searcher: Searcher, variation: Variation, seed: int) -> str:
    searcher.client.new_game(seed)
    return searcher.think(variation, searcher.client.spec.limit).move
