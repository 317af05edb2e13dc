"""Plays one game between two started engines, and judges it."""

from contextlib import suppress
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from time import time
from typing import Any

from spline_protocol.messages import Info

from ...client.client import EngineClient
from ...client.thought import score_text
from ...model.records import GameRecord, GameTask, SearchFigures
from ...model.tournament import Tournament
from ...programs.files import digest_of
from . import plies

LONGEST_KEPT_PV = 64


class Referee:
    def __init__(self, tournament: Tournament) -> None:
        self._start = tournament.rules.start()
        self._seed = tournament.seed
        self._loop = fastest_loop()
        self._players: dict[EngineClient, plies.SeatedEngine] = {}

    def play(self, task: GameTask, round_number: int, white: EngineClient, black: EngineClient) -> GameRecord:
        """Play one game. An engine that crashes or runs out of time is left ended."""
        times_us: list[int]
        reports: dict[int, Info]
        moves, times_us, reports = list(task.opening), [], {}
        fault = cpu_before = cpu_us = None
        players = self._player(white), self._player(black)
        try:
            self._loop.prepare(*players, seeds_of(self._seed, task.id))
            cpu_before = _cpu_us(white, black)
            outcome = self._loop.play_out(self._start.after(moves), *players, moves, times_us, reports)
            winner, reason = outcome.winner and str(outcome.winner), outcome.reason
        except self._loop.Forfeit as forfeit:
            winner = "black" if forfeit.engine is white else "white"
            reason, fault = forfeit.error.reason, forfeit.error.fault
        if cpu_before and (cpu_after := _cpu_us(white, black)):
            cpu_us = cpu_after[0] - cpu_before[0], cpu_after[1] - cpu_before[1]
        scores, searches = _scores_and_searches(reports, len(times_us))
        sides = task.id, round_number, task.white, task.black
        opening = len(task.opening)
        return GameRecord(
            *sides, moves, opening, winner, reason, times_us, scores, fault, None, searches, cpu_us, int(time())
        )

    def _player(self, engine: EngineClient) -> plies.SeatedEngine:
        if (player := self._players.get(engine)) is None:
            self._players = {other: player for other, player in self._players.items() if not other.process.ended}
            player = self._players[engine] = self._loop.SeatedEngine(engine)
        return player


def fastest_loop() -> Any:
    """`plies` as it was compiled, if it was, and from the source that is here now."""
    with suppress(ImportError, OSError):
        compiled = import_module(f"{__package__}._compiled_plies")
        if digest_of(Path(plies.__file__)) == compiled.SOURCE_DIGEST:
            return compiled
    return plies


def seeds_of(run_seed: int, game_id: int) -> tuple[int, int]:
    """White's and Black's."""
    digest = blake2b(b"%d %d" % (run_seed, game_id), digest_size=16).digest()
    return int.from_bytes(digest[:8]), int.from_bytes(digest[8:])


def _scores_and_searches(
    reports: dict[int, Info], count: int
) -> tuple[list[str | None], list[SearchFigures | None] | None]:
    scores: list[str | None] = [None] * count
    if not reports:
        return scores, None
    searches: list[SearchFigures | None] = [None] * count
    for ply, report in reports.items():
        scores[ply] = score_text(report)
        if report.pv or report.depth is not None or report.nodes is not None:
            searches[ply] = SearchFigures(report.depth, report.nodes, report.pv[:LONGEST_KEPT_PV])
    return scores, searches if any(searches) else None


def _cpu_us(white: EngineClient, black: EngineClient) -> tuple[int, int] | None:
    of_white, of_black = white.process.cpu.microseconds(), black.process.cpu.microseconds()
    return None if of_white is None or of_black is None else (of_white, of_black)
