"""Asks engines for a move in each of many won positions, and has the solver judge it."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

from spline_rules import Game

from ..client.client import EngineClient
from ..client.searcher import Searcher
from ..model.events import Advanced, Listener, ignore
from ..model.records import Opening
from ..model.tournament import EngineSpec, Timeouts
from ..model.variation import Variation, read_variation
from .budget import default_position_ms, many_positions_hash_mb, proof_ms
from .solver import SolverClient


class Miss(NamedTuple):
    """A position, by its moves, in which the move played threw the win away."""

    moves: Opening
    played: str
    winning: list[str]


@dataclass
class SuiteResult:
    """`positions` were judged. The `skipped` ones test nothing, as no win or no verdict on a move was proved."""

    engines: Sequence[EngineSpec]
    misses: list[list[Miss]] = field(default_factory=list)
    """Each engine's."""
    positions: int = 0
    skipped: int = 0

    def missed_only_by(self, engine: int, other: int) -> list[Miss]:
        shared = {miss.moves for miss in self.misses[other]}
        return [miss for miss in self.misses[engine] if miss.moves not in shared]


def run_suite(
    game: Game,
    openings: Sequence[Opening],
    engines: Sequence[EngineSpec],
    timeouts: Timeouts,
    listener: Listener = ignore,
) -> SuiteResult:
    result = SuiteResult(engines, [[] for _ in engines])
    with ExitStack() as running:
        solver = running.enter_context(SolverClient(game, many_positions_hash_mb(game), listener))
        searchers = [running.enter_context(Searcher(EngineClient(spec, game, timeouts), listener)) for spec in engines]
        for done, opening in enumerate(openings):
            listener(Advanced("positions", done, len(openings)))
            _try_position(read_variation(game, opening), done, searchers, solver, result)
    return result


def _try_position(
    variation: Variation, seed: int, searchers: Sequence[Searcher], solver: SolverClient, result: SuiteResult
) -> None:
    game = variation.position.game
    is_won = solver.solve(variation, proof_ms(game)).value == "win"
    played = [_fresh_move(searcher, variation, seed) for searcher in searchers] if is_won else []
    values = [solver.value_of_move(variation, move, proof_ms(game)) for move in played]
    if not is_won or "unknown" in values:
        result.skipped += 1
        return
    result.positions += 1
    for misses, move, value in zip(result.misses, played, values, strict=True):
        if value != "win":
            misses.append(Miss(variation.moves, move, solver.winning_moves(variation, default_position_ms(game))))


def _fresh_move(searcher: Searcher, variation: Variation, seed: int) -> str:
    searcher.client.new_game(seed)
    return searcher.think(variation, searcher.client.spec.limit).move
