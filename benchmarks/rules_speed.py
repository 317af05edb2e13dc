"""Random games through `legal_moves` and `play`, in plies a CPU-second, against another checkout and OpenSpiel.

    git worktree add ../release 80bc95d
    python benchmarks/rules_speed.py ../release [--rounds N] [--openspiel]

Each round plays the same games with each checkout's rules, in a new process, so the time includes filling the rules'
tables. The games must come out the same. `--openspiel` needs `pip install open-spiel`.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median
from time import process_time
from zlib import crc32

HERE = Path(__file__).resolve().parents[1]
# The game, its size, the plies of a round, and OpenSpiel's most similar game.
CASES = (
    ("spline", 4, 300_000, "connect_four"),
    ("spline", 5, 100_000, None),
    ("spline", 6, 100_000, None),
    ("spline-plus", 4, 50_000, "nine_mens_morris"),
    ("pylos", 4, 50_000, "nine_mens_morris"),
    ("spire", 4, 50_000, None),
    ("spargo", 4, 50_000, "go(board_size=5)"),
    ("spargo", 6, 10_000, None),
)


def play_ours(checkout: str, name: str, size: str, least_plies: str) -> None:
    sys.path.insert(0, f"{checkout}/protocol")
    import spline_rules

    assert Path(spline_rules.__file__).is_relative_to(checkout), f"{checkout} is not a checkout"
    start, choose = spline_rules.get_game(name, int(size)).start(), Random(0).choice
    plies, endings, started = 0, [], process_time()
    while plies < int(least_plies):
        position = start
        while not position.outcome:
            position = position.play(choose(position.legal_moves()))
        plies += position.ply
        endings.append(position[1:6])
    print(plies / (process_time() - started), crc32(repr(endings).encode()))


def play_openspiel(name: str, least_plies: str) -> None:
    import pyspiel

    game, choose = pyspiel.load_game(name), Random(0).choice
    plies, started = 0, process_time()
    while plies < int(least_plies):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choose(state.legal_actions()))
        plies += state.move_number()
    print(plies / (process_time() - started), 0)


def in_a_new_process(function: str, *arguments: object) -> tuple[float, str]:
    """Plies a CPU-second, and a checksum of the games."""
    script = f"import sys, rules_speed; rules_speed.{function}(*sys.argv[1:])"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    rate, checksum = subprocess.check_output(command, cwd=HERE / "benchmarks", text=True).split()
    return float(rate), checksum


def ratio(ours: list[float], theirs: list[float]) -> str:
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return f"{median(theirs):>10,.0f}{median(ratios):>7.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--openspiel", action="store_true")
    arguments = parser.parse_args()
    print(f"{'game':<14}{'here':>9}{'there':>10}  ratio")
    for name, size, plies, peer in CASES:
        here, there, openspiel = [], [], []
        for _ in range(arguments.rounds):
            ours, our_games = in_a_new_process("play_ours", HERE, name, size, plies)
            theirs, their_games = in_a_new_process("play_ours", arguments.checkout.resolve(), name, size, plies)
            if our_games != their_games:
                sys.exit(f"the two checkouts play different games of {name} on size {size}")
            here.append(ours)
            there.append(theirs)
            if peer and arguments.openspiel:
                openspiel.append(in_a_new_process("play_openspiel", peer, plies)[0])
        against_peer = f"{ratio(here, openspiel)} {peer}" if openspiel else ""
        print(f"{f'{name} {size}':<14}{median(here):>9,.0f}{ratio(here, there)}{against_peer}", flush=True)


if __name__ == "__main__":
    main()
