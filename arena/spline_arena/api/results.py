"""The JSON that the commands print, as Python values: each is a dict whose keys are attributes too."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, get_args, get_origin


class Fields(dict[str, Any]):
    """A dict whose keys are attributes too.

    A key that is annotated but absent, such as a game's `fault`, reads as None.
    """

    def __init__(self, document: Mapping[str, Any]) -> None:
        kinds = type(self).__annotations__
        super().__init__((key, _wrapped(value, kinds.get(key))) for key, value in document.items())

    if not TYPE_CHECKING:  # A type checker should know only the annotated keys.

        def __getattr__(self, key):
            if key in self or key in type(self).__annotations__:
                return self.get(key)
            raise AttributeError(f"{type(self).__name__} has no {key!r}; it has {', '.join(self)}")


class EngineRating(Fields):
    """A row of the rating table."""

    rank: int | None
    name: str
    mu: float
    sigma: float
    games: int
    wins: int
    losses: int
    draws: int
    forfeits: int
    white_score: float | None
    black_score: float | None
    better_than_next: float | None


class RatingTable(Fields):
    """What `arena ratings --format json` prints."""

    engines: list[EngineRating]
    run: str
    game: str
    size: int
    seed: int | None
    commits: list[Any]
    games: int
    planned: int
    finished: bool
    duplicates: int
    anchor: str | None
    advantage: Any
    colour: Any
    match: Any
    endings: dict[str, int]
    efforts: dict[str, Any]
    notes: list[str]
    crosstable: dict[str, dict[str, Any]]
    sprt: Any
    swiss: Any
    bracket: Any
    options: dict[str, float]
    check: Any
    tuning: Any


class PlayedGame(Fields):
    """A line of `arena games --format jsonl`."""

    id: int
    round: int
    white: str
    black: str
    moves: list[str]
    opening_plies: int
    winner: str | None
    reason: str
    times_us: list[int]
    scores: list[str | None]
    searches: list[Any]
    cpu_us: Any
    fault: Any
    worker: str | None
    ended: str | None


def _wrapped(value: Any, kind: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_wrapped(item, get_args(kind)[0] if get_origin(kind) is list else None) for item in value]
    if isinstance(value, dict):
        return EngineRating(value) if kind is EngineRating else Fields(value)
    return value
