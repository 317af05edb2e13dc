"""What a list of runs says of one's engines and games."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Summary:
    """A finished run stores its own, as a list cannot afford to rate each run again."""

    limit: str
    engines: int
    names: list[str]
    """Those of the first few engines."""
    commits: list[dict[str, str | bool]]
    games: int
    planned: int
    verdict: str | None = None
    """The hypothesis that a test accepted."""
    result: str | None = None
    """What it found, in a few words."""
    winner: str | None = None
    test_games: int | None = None
    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None
