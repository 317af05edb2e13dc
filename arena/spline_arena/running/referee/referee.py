"""Plays one game between two started engines, and judges it."""

from contextlib import suppress
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from time import time
from typing import Any

from ...client.client import EngineClient
from ...model.records import GameRecord, GameTask
from ...model.tournament import Tournament
from ...programs.files import digest_of
from . import plies


class Referee:
    def __init__(self, tournament: Tournament) -> None:
        self._start = tournament.rules.start()
        self._tournament = tournament
        self._loop = fastest_loop()
        self._players: dict[EngineClient, plies.SeatedEngine] = {}

    def play(self, task: GameTask, round_number: int, white: EngineClient, black: EngineClient) -> GameRecord | None:
        """Play one game, or return None if the machine's load has spoilt it.

        An engine that crashes or runs out of time is left ended.
        """
        times_us: list[int] = []
        reports: list[str | None] = []
        moves = list(task.opening)
        fault = cpu_before = cpu_us = None
        players = self._player(white), self._player(black)
        white_cpu, black_cpu = white.process.cpu.microseconds, black.process.cpu.microseconds
        try:
            self._loop.prepare(*players, seeds_of(self._tournament, task.id))
            cpu_before = white_cpu(), black_cpu()
            outcome = self._loop.play_out(self._start.after(moves), *players, moves, times_us, reports)
            winner, reason = outcome.winner and str(outcome.winner), outcome.reason
        except self._loop.Forfeit as forfeit:
            winner = "black" if forfeit.engine is white else "white"
            reason, fault = forfeit.error.reason, forfeit.error.fault
        except self._loop.LateThroughLoad:
            return None
        if cpu_before:
            cpu_us = white_cpu() - cpu_before[0], black_cpu() - cpu_before[1]
        sides = task.id, round_number, task.white, task.black
        opening = len(task.opening)
        return GameRecord(*sides, moves, opening, winner, reason, times_us, reports, fault, None, cpu_us, int(time()))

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


def seeds_of(tournament: Tournament, game_id: int) -> tuple[int, int]:
    """White's and Black's."""
    if tournament.seeds_by_pair and game_id % 2 == 0:
        game_id -= 1
    digest = blake2b(b"%d %d" % (tournament.seed, game_id), digest_size=16).digest()
    return int.from_bytes(digest[:8]), int.from_bytes(digest[8:])
