"""How much time and memory an analysis gets when the user does not say."""

import os

from spline_rules import Game

from ..support.errors import BadInput
from .engines import is_quickly_solved

USUAL_TIME_MS = 10_000
LEAST_HASH_MB = 64
MOST_HASH_MB = 4096
# About what the solver writes in that time, so that a short analysis does not reserve gigabytes.
HASH_MB_PER_SECOND = 32


def default_time_ms(game: Game, value_only: bool) -> int | None:
    """No limit where the answer is sure to come: the value of any 5x5 position takes minutes at most."""
    within_reach = is_quickly_solved(game) or (value_only and game.name == "spline" and game.size == 5)
    return None if within_reach else USUAL_TIME_MS


def choose_hash_mb(game: Game, time_ms: int | None, asked_mb: int | None = None) -> int:
    memory_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
    if asked_mb is not None:
        if asked_mb > memory_mb:
            raise BadInput(f"--hash {asked_mb} is more than this machine's {memory_mb:,} MB of memory")
        return asked_mb
    if is_quickly_solved(game) or game.has_draws:
        return LEAST_HASH_MB
    useful_mb = MOST_HASH_MB if time_ms is None else HASH_MB_PER_SECOND * time_ms // 1000
    return max(min(useful_mb, MOST_HASH_MB, memory_mb // 4), LEAST_HASH_MB)
