"""Plays one game between two started engines, and judges it."""

from hashlib import blake2b

from spline_rules import Side

from ...engines.client import EngineClient, EngineError
from ...engines.thought import score_text
from ...model.records import GameRecord, GameTask, SearchFigures
from ...model.tournament import Tournament
from .clock import Clock

LONGEST_KEPT_PV = 64


class _Forfeit(Exception):
    def __init__(self, engine: EngineClient, error: EngineError) -> None:
        self.engine, self.error = engine, error


class Referee:
    def __init__(self, tournament: Tournament) -> None:
        self._start = tournament.rules.start()
        self._seed = tournament.seed
        self._timeouts = tournament.timeouts

    def play(self, task: GameTask, round_number: int, white: EngineClient, black: EngineClient) -> GameRecord:
        """An engine that crashes or runs out of time is left ended."""
        game = GameRecord(
            task.id, round_number, task.white, task.black, list(task.opening), len(task.opening), None, "", [], []
        )
        searches: list[SearchFigures | None] = []
        fault = cpu_before = cpu_us = None
        try:
            self._prepare(task.id, white, black)
            cpu_before = _cpu_us(white, black)
            winner, reason = self._play_moves(game, searches, white, black)
        except _Forfeit as forfeit:
            winner = "black" if forfeit.engine is white else "white"
            reason, fault = forfeit.error.reason, forfeit.error.fault
        if cpu_before and (cpu_after := _cpu_us(white, black)):
            cpu_us = cpu_after[0] - cpu_before[0], cpu_after[1] - cpu_before[1]
        return game._replace(
            winner=winner, reason=reason, fault=fault, searches=searches if any(searches) else None, cpu_us=cpu_us
        )

    def _prepare(self, game_id: int, white: EngineClient, black: EngineClient) -> None:
        seeds = blake2b(b"%d %d" % (self._seed, game_id), digest_size=16).digest()
        errors: dict[EngineClient, EngineError] = {}
        for engine, seed in ((white, seeds[:8]), (black, seeds[8:])):
            try:
                engine.begin_game(int.from_bytes(seed))
            except EngineError as error:
                errors[engine] = error
        # Even after a failure, or the other engine's readyok would be taken for the next game's.
        for engine in (white, black):
            try:
                if engine not in errors:
                    engine.wait_until_ready()
            except EngineError as error:
                errors[engine] = error
        if errors:
            raise _Forfeit(*next(iter(errors.items())))

    def _play_moves(
        self, game: GameRecord, searches: list[SearchFigures | None], white: EngineClient, black: EngineClient
    ) -> tuple[str | None, str]:
        """Fill in the game's moves, times and scores. This loop sets the speed of a run, so it builds no messages."""
        moves, times, scores = game.moves, game.times_us, game.scores
        position = self._start.after(moves)
        white_clock, black_clock = Clock(white.spec.limit, self._timeouts), Clock(black.spec.limit, self._timeouts)
        played = " ".join(["position startpos moves", *moves])
        white_to_move = Side.WHITE
        while position.outcome is None:
            engine, clock = (white, white_clock) if position.turn is white_to_move else (black, black_clock)
            go = clock.go + clock.times(white_clock, black_clock) if clock.running else clock.go
            request = f"{played}\n{go}\n" if moves else f"position startpos\n{go}\n"
            try:
                move, position, info, seconds = engine.play(position, request.encode(), clock.allowed_seconds)
            except EngineError as error:
                raise _Forfeit(engine, error) from None
            if clock.running:
                clock.spend(seconds)
            played += " " + move
            moves.append(move)
            times.append(int(seconds * 1e6))
            scores.append(score_text(info) if info else None)
            has_figures = info and (info.pv or info.depth is not None or info.nodes is not None)
            searches.append(
                SearchFigures(info.depth, info.nodes, info.pv[:LONGEST_KEPT_PV]) if info and has_figures else None
            )
        winner = position.outcome.winner
        return winner and winner.value, position.outcome.reason


def _cpu_us(white: EngineClient, black: EngineClient) -> tuple[int, int] | None:
    of_white, of_black = white.process.cpu.microseconds(), black.process.cpu.microseconds()
    return None if of_white is None or of_black is None else (of_white, of_black)
