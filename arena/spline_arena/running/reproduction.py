"""Puts a forfeited game's questions to its engine again, on the run's terms and so in its sandbox."""

from dataclasses import replace

from ..client.client import EngineClient, EngineError
from ..client.searcher import first_move_limits
from ..model.records import Fault, GameRecord
from ..programs.sharing import unshare
from ..store import RunReader
from ..support.errors import BadInput
from .referee.plies import Clock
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
    clock, outcome = Clock(spec.limit, tournament.timeouts), "it got ready for the game"
    clock.start()
    unshare(spec)
    with EngineClient(spec, tournament.rules, tournament.timeouts) as engine:
        try:
            engine.configure(dict(match.first_options if is_first else match.second_options) if match else {})
            engine.new_game(seeds_of(tournament, game.id)[not is_white])
            for ply in plies:
                # The opponent's clock is shown as the same.
                limit = replace(spec.limit, clock_ms=clock.shown_ms()) if clock.running else spec.limit
                thought = engine.think(game.moves[:ply], first_move_limits(limit), clock.allowed_seconds)
                outcome = f"it answered {thought.move} in {thought.seconds * 1000:,.0f} ms"
                if clock.running:
                    clock.spend(sum(game.times_us[ply - game.opening_plies :][:1]) / 1e6)
        except EngineError as error:
            return error.fault
    return outcome
