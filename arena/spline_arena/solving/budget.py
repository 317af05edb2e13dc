"""How much time and memory an analysis gets when the user does not say."""

from spline_rules import Game

from ..process.machine import total_memory
from ..support.errors import BadInput

USUAL_TIME_MS = 10_000
# With no limit on the whole analysis, this is still the most for following its moves to the end of the game.
LENGTHS_MS = 10_000
USUAL_ESTIMATE_MS = 2000
USUAL_POSITION_MS = 100
PROOF_MS = 2000
LEAST_HASH_MB = 64
MOST_HASH_MB = 4096
# About what the solver writes in that time, so that a short analysis does not reserve gigabytes.
HASH_MB_PER_SECOND = 32


def default_position_ms(game: Game) -> int | None:
    """The time for each position of a job that solves many."""
    return None if game.solvable == "quickly" else USUAL_POSITION_MS


def proof_ms(game: Game) -> int | None:
    """The time for a position that is expected to be solved, as those of a book are."""
    return PROOF_MS if game.solvable != "quickly" and game.has_exact_solver else default_position_ms(game)


def default_time_ms(game: Game, value_only: bool) -> int | None:
    """The time for an analysis. There is no limit where the answer is sure to come, even after minutes."""
    if game.solvable == "quickly" or (value_only and game.solvable == "slowly"):
        return None
    return USUAL_ESTIMATE_MS if game.solvable == "no" else USUAL_TIME_MS


def choose_hash_mb(game: Game, time_ms: int | None, asked_mb: int | None = None) -> int:
    memory_mb = total_memory() >> 20
    if asked_mb is not None:
        if asked_mb > memory_mb:
            raise BadInput(f"--hash of {asked_mb:,} MB is more than this machine's {memory_mb:,} MB of memory")
        return asked_mb
    if game.solvable == "quickly" or not game.has_exact_solver:
        return LEAST_HASH_MB
    useful_mb = MOST_HASH_MB if time_ms is None else HASH_MB_PER_SECOND * time_ms // 1000
    return max(min(useful_mb, MOST_HASH_MB, memory_mb // 4), LEAST_HASH_MB)
