"""An engine's answer to `go`."""

from typing import Literal, NamedTuple

from spline_protocol.messages import Score


class Thought(NamedTuple):
    """A legal move, as the rules write it. `depth` and `pv` go with the score, and `nodes` is the move's total."""

    move: str
    score: Score | None
    depth: int | None
    nodes: int | None
    pv: tuple[str, ...]
    seconds: float
    bound: Literal["lower", "upper"] | None = None
    """Set if the search gave no exact score."""
