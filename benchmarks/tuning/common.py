"""What the tuning scripts share."""

from collections.abc import Mapping
from pathlib import Path
from random import Random

from spline_engine.kernel.kernels import Kernel
from spline_engine.players.greedy import greedy_moves
from spline_rules import Position

WEIGHTS_FOLDER = Path(__file__).resolve().parents[2] / "engine/spline_engine/tables/weights"


def random_move(kernel: Kernel, position: Position, random: Random) -> str:
    """A random move that gives no win away."""
    return kernel.move_name(random.choice(greedy_moves(kernel.root(position))))


def write_weights(module: str, summary: str, weights: Mapping[str, int | tuple[int, int]]) -> None:
    rows = "".join(f'    "{name}": {weight},\n' for name, weight in weights.items())
    (WEIGHTS_FOLDER / f"{module}.py").write_text(f'"""{summary}"""\n\nWEIGHTS = {{\n{rows}}}\n', encoding="utf-8")
