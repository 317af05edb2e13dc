"""Pools of real games, in which bundled engines play each other on every opening of a book."""

import json
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy
from harness import arena

from spline_arena.ratings.tally import Tally, tally
from spline_arena.store import RunReader

FOLDER = Path(__file__).resolve().parents[1] / "results" / "pools"
"""The pools take about a quarter of an hour to play, so they are kept."""

WEAKEST = [("random", "depth", 1), ("greedy", "depth", 2)]
SEARCHERS = [
    ("mcts", "nodes", 100),
    ("mcts", "nodes", 1000),
    ("alphabeta", "nodes", 1000),
    ("alphabeta", "nodes", 10_000),
]
QUICK = [("mcts", "nodes", 30), ("mcts", "nodes", 100), ("alphabeta", "nodes", 300), ("alphabeta", "nodes", 1000)]
# The number of openings, and the engines with their limits.
POOLS = {
    "spline": (1000, [*WEAKEST, *SEARCHERS, ("perfect", "depth", 30)]),
    "spire": (500, [*WEAKEST, *SEARCHERS]),
    "pylos": (400, [*WEAKEST, *QUICK]),
}


def open_pool(game: str) -> RunReader:
    """Plays the pool first, or what it still lacks."""
    openings, players = POOLS[game]
    if not (FOLDER / game).exists():
        engines = [
            {"name": f"{name}-{limit}" if unit == "nodes" else name, "builtin": name, "limit": {unit: limit}}
            for name, unit, limit in players
        ]
        FOLDER.mkdir(parents=True, exist_ok=True)
        (FOLDER / f"{game}.yaml").write_text(json.dumps({"game": game, "games": 2 * openings, "engines": engines}))
        arena("run", FOLDER / f"{game}.yaml", "--out", FOLDER / game)
    with RunReader.open(FOLDER / game) as run:
        if not run.finished:
            arena("resume", FOLDER / game)
    return RunReader.open(FOLDER / game)


@cache
def read_pool(game: str) -> Tally:
    with open_pool(game) as run:
        return tally([run])


def among(pool: Tally, engines: Collection[int]) -> Tally:
    return pool.only(numpy.isin(pool.games["white"], engines) & numpy.isin(pool.games["black"], engines))


def draw_openings(pool: Tally, count: int, dice: numpy.random.Generator) -> Tally:
    """The games of so many openings. One that is drawn twice stands for two, as if the book had no end."""
    by_start = numpy.argsort(pool.games["start"], kind="stable").reshape(pool.games["start"].max() + 1, -1)
    games = pool.games[dice.choice(by_start, count)]
    games["start"] = games["opening"] = numpy.arange(count)[:, None]
    return replace(pool, games=games.ravel())
