"""Plays one game between two started engines, and judges it."""

from hashlib import blake2b

from spline_protocol.messages import Info
from spline_rules import Outcome, Side

from ...engines.client import EngineClient, EngineError
from ...engines.thought import score_text
from ...model.records import GameRecord, GameTask, SearchFigures
from ...model.tournament import Tournament
from .clock import Clock, clocks

LONGEST_KEPT_PV = 64
MOST_CLOCKS_KEPT = 100


class _Forfeit(Exception):
    def __init__(self, engine: EngineClient, error: EngineError) -> None:
        self.engine, self.error = engine, error


class Referee:
    def __init__(self, tournament: Tournament) -> None:
        self._start = tournament.rules.start()
        self._seed = tournament.seed
        self._timeouts = tournament.timeouts
        self._clocks: dict[tuple[str, str], tuple[Clock, Clock]] = {}

    def play(self, task: GameTask, round_number: int, white: EngineClient, black: EngineClient) -> GameRecord:
        """An engine that crashes or runs out of time is left ended."""
        moves, times_us, reports = list(task.opening), list[int](), dict[int, Info]()
        fault = cpu_before = cpu_us = None
        try:
            self._prepare(task.id, white, black)
            cpu_before = _cpu_us(white, black)
            outcome = self._play_moves(white, black, moves, times_us, reports)
            winner, reason = outcome.winner and str(outcome.winner), outcome.reason
        except _Forfeit as forfeit:
            winner = "black" if forfeit.engine is white else "white"
            reason, fault = forfeit.error.reason, forfeit.error.fault
        if cpu_before and (cpu_after := _cpu_us(white, black)):
            cpu_us = cpu_after[0] - cpu_before[0], cpu_after[1] - cpu_before[1]
        scores, searches = _scores_and_searches(reports, len(times_us))
        sides = task.id, round_number, task.white, task.black
        return GameRecord(
            *sides, moves, len(task.opening), winner, reason, times_us, scores, fault, None, searches, cpu_us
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
        self, white: EngineClient, black: EngineClient, moves: list[str], times_us: list[int], reports: dict[int, Info]
    ) -> Outcome:
        """Add to the moves and times, and to `reports` by the index of the time.

        This loop sets the speed of a run, so it builds no messages.
        """
        position = self._start.after(moves)
        white_clock, black_clock = self._new_clocks(white, black)
        shown_white = white_clock if white_clock.running else black_clock
        shown_black = black_clock if black_clock.running else white_clock
        played = " ".join(["position startpos moves", *moves]).encode()
        white_to_move = Side.WHITE
        while (outcome := position.outcome) is None:
            engine, clock = (white, white_clock) if position.turn is white_to_move else (black, black_clock)
            go = clock.go % (shown_white.shown_ms, shown_black.shown_ms) if clock.running else clock.go
            request = (played if moves else b"position startpos") + go
            try:
                move, position, report, seconds = engine.play(position, request, clock.allowed_seconds)
            except EngineError as error:
                raise _Forfeit(engine, error) from None
            if clock.running:
                clock.spend(seconds)
            if report:
                reports[len(times_us)] = report
            played += b" " + move.encode()
            moves.append(move)
            times_us.append(int(seconds * 1e6))
        return outcome

    def _new_clocks(self, white: EngineClient, black: EngineClient) -> tuple[Clock, Clock]:
        if (pair := self._clocks.get(names := (white.spec.name, black.spec.name))) is None:
            if len(self._clocks) >= MOST_CLOCKS_KEPT:
                self._clocks.clear()
            pair = self._clocks[names] = clocks(white.spec.limit, black.spec.limit, self._timeouts)
        for clock in pair:
            clock.reset()
        return pair


def _scores_and_searches(
    reports: dict[int, Info], plies: int
) -> tuple[list[str | None], list[SearchFigures | None] | None]:
    scores: list[str | None] = [None] * plies
    if not reports:
        return scores, None
    searches: list[SearchFigures | None] = [None] * plies
    for ply, report in reports.items():
        scores[ply] = score_text(report)
        if report.pv or report.depth is not None or report.nodes is not None:
            searches[ply] = SearchFigures(report.depth, report.nodes, report.pv[:LONGEST_KEPT_PV])
    return scores, searches if any(searches) else None


def _cpu_us(white: EngineClient, black: EngineClient) -> tuple[int, int] | None:
    of_white, of_black = white.process.cpu.microseconds(), black.process.cpu.microseconds()
    return None if of_white is None or of_black is None else (of_white, of_black)
