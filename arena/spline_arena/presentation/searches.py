"""What an engine said of a search, in words."""

from ..support.text import plural


def describe_effort(depth: int | None, nodes: int | None) -> str:
    """Empty if the engine gave neither."""
    parts = (None if depth is None else f"depth {depth}", None if nodes is None else plural(nodes, "node"))
    return ", ".join(filter(None, parts))
