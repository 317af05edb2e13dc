"""Puts a forfeited game's questions to its engine again, on the run's terms and so in its sandbox."""

from dataclasses import replace

from spline_protocol.messages import Limits

from ..client.client import EngineClient, EngineError
from ..client.searcher import first_move_limits
from ..model.records import Fault, GameRecord
from ..model.tournament import EngineSpec, Timeouts
from ..store import RunReader
from ..support.errors import BadInput
from .referee.referee import seeds_of


def reproduce(run: RunReader, game: GameRecord) -> Fault | str:
    """The engine's new fault, or else what it did this time. It gets the game's seed, and each position that it had."""
    if not game.fault:
        raise BadInput(f"game {game.id} was not forfeited, so there is nothing to reproduce")
    tournament, is_white = run.tournament, game.winner == "black"
    spec = next(spec for spec in tournament.engines if spec.name == game.fault.engine)
    match = next((match for match in run.matches() if game.id in match.ids), None)
    is_first = match is not None and is_white == ((game.id - match.first_id) % 2 == 0)
    plies = [ply for ply in range(game.opening_plies, len(game.moves) + 1) if (ply % 2 == 0) == is_white]
    clock_ms, outcome = float(spec.limit.clock_ms or spec.limit.increment_ms), "it got ready for the game"
    with EngineClient(spec, tournament.rules, tournament.timeouts) as engine:
        try:
            engine.configure(dict(match.first_options if is_first else match.second_options) if match else {})
            engine.new_game(seeds_of(tournament.seed, game.id)[not is_white])
            for ply in plies:
                thought = engine.think(game.moves[:ply], *_limits(spec, tournament.timeouts, clock_ms))
                outcome = f"it answered {thought.move} in {thought.seconds * 1000:,.0f} ms"
                spent_us = sum(game.times_us[ply - game.opening_plies :][:1])
                clock_ms = max(clock_ms - spent_us / 1000, 0) + spec.limit.increment_ms
        except EngineError as error:
            return error.fault
    return outcome


def _limits(spec: EngineSpec, timeouts: Timeouts, clock_ms: float) -> tuple[Limits, float]:
    """What `go` said, and the seconds that the referee allowed. The opponent's clock is shown as the same."""
    limit = spec.limit
    limits = first_move_limits(limit if limit.clock_ms is None else replace(limit, clock_ms=int(clock_ms) or 1))
    allowed_ms = limits.p1time or limits.movetime
    return limits, (allowed_ms + timeouts.margin_ms if allowed_ms else timeouts.move_ms) / 1000
