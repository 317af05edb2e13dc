"""Plays one game between two started engines, and judges it."""

from hashlib import blake2b

from spline_rules import RulesError, Side

from ...engines.client import EngineClient
from ...engines.process import EngineFailure
from ...model.records import Fault, GameRecord, GameTask
from ...model.tournament import Tournament
from ...support.text import shorten
from .clock import Clock


class _Forfeit(Exception):
    def __init__(self, engine: EngineClient, reason: str, fault: Fault) -> None:
        self.engine, self.reason, self.fault = engine, reason, fault


class Referee:
    def __init__(self, tournament: Tournament) -> None:
        self._start = tournament.rules.start()
        self._seed = tournament.seed
        self._clocks = {engine.name: Clock(engine.limit, tournament.timeouts) for engine in tournament.engines}

    def play(self, task: GameTask, round_number: int, white: EngineClient, black: EngineClient) -> GameRecord:
        """An engine that crashes or runs out of time is left ended."""
        game = GameRecord(
            task.id, round_number, task.white, task.black, list(task.opening), len(task.opening), None, "", [], []
        )
        try:
            self._prepare(task.id, white, black)
            winner, reason = self._play_moves(game, white, black)
        except _Forfeit as forfeit:
            winner = "black" if forfeit.engine is white else "white"
            return game._replace(winner=winner, reason=forfeit.reason, fault=forfeit.fault)
        return game._replace(winner=winner, reason=reason)

    def _prepare(self, game_id: int, white: EngineClient, black: EngineClient) -> None:
        seeds = blake2b(b"%d %d" % (self._seed, game_id), digest_size=16).digest()
        failures: dict[EngineClient, EngineFailure] = {}
        for engine, seed in ((white, seeds[:8]), (black, seeds[8:])):
            try:
                engine.begin_game(int.from_bytes(seed))
            except EngineFailure as failure:
                failures[engine] = failure
        # Even after a failure, or the other engine's readyok would be taken for the next game's.
        for engine in (white, black):
            try:
                if engine not in failures:
                    engine.wait_until_ready()
            except EngineFailure as failure:
                failures[engine] = failure
        if failures:
            forfeits = [_Forfeit(engine, failure.reason, engine.fault(failure)) for engine, failure in failures.items()]
            raise forfeits[0]

    def _play_moves(self, game: GameRecord, white: EngineClient, black: EngineClient) -> tuple[str | None, str]:
        """Fill in the game's moves, times and scores. This loop sets the speed of a run, so it builds no messages."""
        moves, times, scores = game.moves, game.times_us, game.scores
        position = self._start.after(moves)
        play = position.game.play
        white_clock, black_clock = self._clocks[game.white], self._clocks[game.black]
        white_clock.reset()
        black_clock.reset()
        played = " ".join(["position startpos moves", *moves])
        white_to_move = Side.WHITE
        while position.outcome is None:
            engine, clock = (white, white_clock) if position.turn is white_to_move else (black, black_clock)
            go = clock.go + clock.times(white_clock, black_clock) if clock.running else clock.go
            request = f"{played}\n{go}\n" if moves else f"position startpos\n{go}\n"
            try:
                move, score, seconds = engine.best_move(request.encode(), clock.allowed_seconds)
                position = play(position, move)
            except EngineFailure as failure:
                raise _Forfeit(engine, failure.reason, engine.fault(failure)) from None
            except RulesError as error:
                raise _Forfeit(engine, "illegal", engine.fault(_explain_illegal(move, error))) from None
            if clock.running:
                clock.spend(seconds)
            move = move.lower()
            played += " " + move
            moves.append(move)
            times.append(int(seconds * 1e6))
            scores.append(score)
        winner = position.outcome.winner
        return winner and winner.value, position.outcome.reason


def _explain_illegal(move: str, error: RulesError) -> str:
    if not move:
        return "sent bestmove with no move"
    return f"played the illegal move {shorten(move, 40)}: {shorten(str(error), 160)}"
