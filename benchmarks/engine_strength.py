"""alphabeta against Monte Carlo players on each game's default openings, played by the arena.

python benchmarks/engine_strength.py [GAMES [GAME...]]

GAMES is the number for each row. Naming games, such as `pylos spire`, leaves out the rows of the others.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import BASELINE, arena, played
from kernel_speed import build_baseline

EQUAL_TIME = {"movetime": "30ms"}
SHORT_EQUAL_TIME = {"movetime": "10ms"}
# A pause of the machine should not decide a game.
PATIENT = {"margin": "5s"}

Contender = dict[str, Any]


def matches(baseline: Path) -> list[tuple[str, int, Contender, Contender]]:
    their_mcts = {"name": "baseline", "command": [str(baseline), "mcts"]}
    our_mcts = {"name": "mcts", "builtin": "mcts", "limit": EQUAL_TIME}
    alphabeta = {"name": "alphabeta", "builtin": "alphabeta", "limit": EQUAL_TIME}
    quick = [{**engine, "limit": SHORT_EQUAL_TIME} for engine in (alphabeta, our_mcts)]
    return [
        ("spline", 5, alphabeta, {**their_mcts, "limit": EQUAL_TIME}),
        ("spline", 6, alphabeta, our_mcts),
        ("spline-plus", 4, alphabeta, our_mcts),
        ("pylos", 4, *quick),
        ("spire", 4, *quick),
        ("spargo", 4, *quick),
    ]


def play(game: str, size: int, first: Contender, second: Contender, games: int) -> str:
    with played(game=game, size=size, games=games, concurrency=1, timeouts=PATIENT, engines=[first, second]) as run:
        rows = json.loads(arena("ratings", run, "--format", "json"))["engines"]
    ours = next(row for row in rows if row["name"] == first["name"])
    score = (ours["wins"] + ours["draws"] / 2) / ours["games"]
    record = f"+{ours['wins']} ={ours['draws']} -{ours['losses']}, {sum(row['forfeits'] for row in rows)} forfeits"
    return f"{game} {size}: {first['name']} v {second['name']}: {score:.1%} ({record})"


def main() -> None:
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    with tempfile.TemporaryDirectory() as folder:
        for match in matches(build_baseline(BASELINE, Path(folder))):
            if not sys.argv[2:] or match[0] in sys.argv[2:]:
                print(play(*match, games), flush=True)


if __name__ == "__main__":
    main()
