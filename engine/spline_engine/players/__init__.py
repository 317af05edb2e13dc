"""The bundled engines. Each module decides how to spend a search; the kernel does the searching."""

from importlib import import_module

from spline_protocol import Engine

PLAYERS = {
    "random": "plays any legal move",
    "greedy": "wins, blocks, and gives no win away",
    "mcts": "Monte Carlo tree search with random playouts",
    "alphabeta": "the strongest: alpha-beta search, then the solver",
    "perfect": "the exact solver, on 3x3 and 4x4 Spline and on Spire",
}


def create(name: str) -> Engine:
    engine: Engine = import_module(f"{__name__}.{name}").Player()
    return engine
