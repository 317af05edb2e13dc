"""The bundled engines that a league begins with when it is given no config."""

# A game's further rungs close the gaps between the common ones, so that any entry has a yardstick that it can both
# beat and lose to. Each is a bundled engine and its nodes.
_COMMON = ("mcts", 1000), ("alphabeta", 10_000)
_FURTHER = {
    "spline-plus": (("mcts", 50), ("alphabeta", 100), ("alphabeta", 1000)),
    "pylos": (("mcts", 30), ("mcts", 200), ("alphabeta", 1000)),
    "spire": (("mcts", 100), ("alphabeta", 300)),
    "spargo": (("mcts", 50), ("alphabeta", 200), ("alphabeta", 1000)),
}


def default_yardsticks(game: str) -> list[object]:
    """A game's yardsticks, as a config lists engines. None uses a time limit, so no machine changes them."""
    searchers = sorted((*_COMMON, *_FURTHER.get(game, ())), key=lambda rung: (rung[0] != "mcts", rung[1]))
    return [
        {"builtin": "random"},
        {"builtin": "greedy"},
        *({"name": f"{name}-{_short(nodes)}", "builtin": name, "limit": {"nodes": nodes}} for name, nodes in searchers),
    ]


def _short(nodes: int) -> str:
    return str(nodes) if nodes < 1000 else f"{nodes // 1000}k"
