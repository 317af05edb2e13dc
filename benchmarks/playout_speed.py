"""Random playouts of the kernel against those of Don Kirkby's shibumi-games, in the games that both play.

    python -m venv /tmp/peer && /tmp/peer/bin/pip install --no-deps shibumi==0.5.0 zero-play numpy
    python benchmarks/playout_speed.py /tmp/peer/bin/python

Without an argument the peer is looked for in this interpreter, and if it is not there only the kernel is timed. Each
plays whole games from the empty board, for a fixed CPU time.
"""

import subprocess
import sys
from importlib.util import find_spec
from time import process_time

from spline_engine import kernel as kernels
from spline_rules import get_game

KERNEL_SECONDS = 1
PEER_SECONDS = 5
PLAYOUTS_A_BATCH = 1000
PEER_STATES = {
    ("pylos", 4): None,
    ("spire", 4): "SpireState()",
    ("spargo", 4): "SpargoState(size=4)",
    ("spargo", 6): "SpargoState(size=6)",
}
# The peer's own playout asks for the legal moves twice a ply, so this loop flatters it.
PEER_PROGRAM = """
import random, time
from shibumi.spargo.game import SpargoState
from shibumi.spire.state import SpireState

random.seed(1)
started, playouts = time.process_time(), 0
while time.process_time() - started < {seconds}:
    state = {state}
    while len(moves := state.get_valid_moves().nonzero()[0]):
        state = state.make_move(random.choice(moves))
    playouts += 1
print(playouts / (time.process_time() - started))
"""


def kernel_rate(game: str, size: int) -> float:
    kernel = kernels.load(get_game(game, size))
    root, dice = kernel.root(kernel.game.start()), kernel.dice(1)
    started, playouts = process_time(), 0
    while process_time() - started < KERNEL_SECONDS:
        root.random_wins(PLAYOUTS_A_BATCH, dice)
        playouts += PLAYOUTS_A_BATCH
    return playouts / (process_time() - started)


def peer_rate(python: str, state: str) -> float:
    return float(subprocess.check_output([python, "-c", PEER_PROGRAM.format(seconds=PEER_SECONDS, state=state)]))


def main() -> None:
    if not kernels.is_compiled():
        raise SystemExit("the kernel is not compiled: run make dev")
    python = sys.argv[1] if len(sys.argv) > 1 else sys.executable if find_spec("shibumi") else None
    print(f"{'playouts a second':<20}{'kernel':>12}{'shibumi':>12}{'ratio':>12}")
    for (game, size), state in PEER_STATES.items():
        ours = kernel_rate(game, size)
        row = f"{f'{game} {size}':<20}{ours:>12,.0f}"
        if python and state:
            theirs = peer_rate(python, state)
            row += f"{theirs:>12,.1f}{ours / theirs:>11,.0f}×"
        print(row, flush=True)


if __name__ == "__main__":
    main()
