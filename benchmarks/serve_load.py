"""What 50 readers of `arena serve` cost a live league of 100,000 games, and how long they wait for its table.

The league plays on every core throughout, while the readers come and go in turns. Each follows the run as the page
does and asks for the table's JSON every two seconds, and one in five also keeps a changing page of the list open. They
run on this machine, so their own work counts against the league.
"""

import asyncio
import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import quantiles
from urllib.parse import urlsplit

import psutil
from harness import ARENA, arena

from spline_arena.model.records import GameRecord, Match
from spline_arena.store import RunReader, RunWriter

ENTRIES = 20
GAMES = 100_000
READERS = 50
TURNS = 16
TURN_SECONDS = 6
WARM_UP_SECONDS = 15
TABLE_EVERY_SECONDS = 2
AFTER_A_CHANGE_MS = 200  # As in live.js.
RUN = "/runs/league"


def make_league(folder: Path) -> None:
    """The entries are alike, so that every game costs the same. A few real games, copied, make up the past."""
    config = folder.with_suffix(".yaml")
    engines = [{"name": f"entry-{number}", "builtin": "mcts"} for number in range(ENTRIES)]
    config.write_text(json.dumps({"engines": engines, "limit": {"nodes": 2000}}))
    arena("league", "init", folder, config)
    arena("league", "play", folder, "--games", 100)
    chooser = Random(1)
    with RunWriter.reopen(folder) as run:
        real, matches, games = [*map(without_opening, run.games())], [], []
        for first_id in range((run.last_planned_id() + 1) | 1, GAMES, 10):
            first, second = chooser.sample(run.tournament.names, 2)
            matches.append(Match(1, first, second, first_id, 10))
            for game_id in matches[-1].ids[::2]:
                one, other = real[(pair := 2 * chooser.randrange(len(real) // 2)) : pair + 2]
                games.append(one._replace(id=game_id, white=first, black=second))
                games.append(other._replace(id=game_id + 1, white=second, black=first))
        run.add_matches(matches)
        run.add(games)


def without_opening(game: GameRecord) -> GameRecord:
    """Copies from one opening would count as repeated games, of which a real league has few."""
    blanks = [None] * game.opening_plies
    return game._replace(
        opening_plies=0,
        times_us=[1000] * game.opening_plies + game.times_us,
        reports=blanks + game.reports,
    )


class HttpLine:
    """Just enough HTTP, because a full client would take more of the two cores than the server does."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def get(self, path: str) -> bytes:
        self._streams = reader, writer = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
        writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), head
        return await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()


class Audience:
    def __init__(self, port: int, folder: Path) -> None:
        self._port, self._folder = port, folder
        self.waits: list[float] = []
        self.lags: list[float] = []
        self._news: dict[bytes, dict] = {}
        self._counts: list[tuple[float, int]] = []

    async def stay(self, seconds: float) -> None:
        readers = [self._follow(measures_lag=number == 0, lists=number % 5 == 4) for number in range(READERS)]
        readers += [self._ask_for_tables(TABLE_EVERY_SECONDS * number / READERS) for number in range(READERS)]
        done, pending = await asyncio.wait(map(asyncio.create_task, [*readers, self._count()]), timeout=seconds)
        for task in pending:
            task.cancel()
        for task in done:
            task.result()

    async def _follow(self, measures_lag: bool, lists: bool) -> None:
        connection, version, shown = HttpLine(self._port), "", None
        try:
            while True:
                body = await connection.get(f"{RUN}/news?since={version}")
                if body[:1] != b"{" and body not in self._news:
                    self._news = {body: json.loads(gzip.decompress(body))}
                news = self._news.get(body) or json.loads(body)
                version = news["version"]
                if measures_lag and "data" in news:
                    # The oldest game that the page was lacking until now.
                    stored = [at for at, count in self._counts if shown is not None and count > shown]
                    self.lags += [time.monotonic() - at for at in stored[:1]]
                    shown = news["data"]["total"]
                if lists and "data" in news:
                    await connection.get(f"{RUN}/games?offset={GAMES - 50}")
                await asyncio.sleep(news.get("wait", AFTER_A_CHANGE_MS) / 1000)
        finally:
            connection.close()

    async def _ask_for_tables(self, delay: float) -> None:
        connection = HttpLine(self._port)
        try:
            await asyncio.sleep(delay)
            while True:
                started = time.monotonic()
                await connection.get(f"/api{RUN}/ratings")
                self.waits.append(time.monotonic() - started)
                await asyncio.sleep(TABLE_EVERY_SECONDS)
        finally:
            connection.close()

    async def _count(self) -> None:
        self._counts = []
        while True:
            self._counts.append((time.monotonic(), stored_games(self._folder)))
            await asyncio.sleep(0.25)


def stored_games(folder: Path) -> int:
    with RunReader.open(folder) as run:
        return run.count()


@contextmanager
def running(*arguments: object) -> Iterator[psutil.Popen]:
    with psutil.Popen([*ARENA, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        make_league(folder := Path(scratch, "league"))
        with running("serve", folder, "--port", 0) as server, running("league", "play", folder, "--time", "10m"):
            port = urlsplit(server.stdout.readline().decode()).port or sys.exit("arena serve did not start")
            audience = Audience(port, folder)
            asyncio.run(audience.stay(WARM_UP_SECONDS))
            audience.waits, audience.lags = [], []
            alone, watched, cpu, readers_cpu = 0, 0, -sum(server.cpu_times()[:2]), -time.process_time()
            # Neither kind of turn always comes first, so that a drift in the machine's speed favours neither.
            for is_watched in (False, True, True, False) * (TURNS // 2):
                before = stored_games(folder)
                if is_watched:
                    asyncio.run(audience.stay(TURN_SECONDS))
                    watched += stored_games(folder) - before
                else:
                    time.sleep(TURN_SECONDS)
                    alone += stored_games(folder) - before
            cpu += sum(server.cpu_times()[:2])
            readers_cpu += time.process_time()
    seconds, cuts = TURNS * TURN_SECONDS, quantiles(audience.waits, n=20)
    print(f"{READERS} readers, {ENTRIES} entries, {GAMES:,} games")
    print(f"The table: median {1000 * cuts[9]:.0f} ms, 95th percentile {1000 * cuts[18]:.0f} ms (target: under 200)")
    print(f"A stored game reaches the page within {max(audience.lags):.1f} s (target: 2)")
    print(f"Games a second: {alone / seconds:.1f} alone, {watched / seconds:.1f} watched")
    print(f"The league is {1 - watched / alone:.1%} slower (target: under 10%)")
    print(f"The server used {cpu / seconds:.1%} of one core while watched, and the readers {readers_cpu / seconds:.1%}")


if __name__ == "__main__":
    main()
