"""alphabeta and perfect against Monte Carlo players on the hard books, played by the arena.

python benchmarks/engine_strength.py [GAMES]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from kernel_speed import build_baseline

ARENA = [sys.executable, "-P", "-m", "spline_arena"]
EQUAL_TIME = {"movetime": "30ms"}


def matches(baseline: Path) -> list[tuple[str, int, dict, dict]]:
    their_mcts = {"name": "baseline", "command": [str(baseline), "mcts"]}
    our_mcts = {"name": "mcts", "builtin": "mcts", "limit": EQUAL_TIME}
    alphabeta = {"name": "alphabeta", "builtin": "alphabeta", "limit": EQUAL_TIME}
    return [
        ("spline", 4, {"name": "perfect", "builtin": "perfect"}, {**their_mcts, "limit": {"nodes": 25_000}}),
        ("spline", 5, alphabeta, {**their_mcts, "limit": EQUAL_TIME}),
        ("spline", 6, alphabeta, our_mcts),
        ("spline-plus", 4, alphabeta, our_mcts),
    ]


def play(folder: Path, config: dict) -> dict:
    """The first engine's row of the rating table, with the forfeits of both."""
    folder.mkdir()
    (folder / "match.yaml").write_text(json.dumps(config))
    subprocess.run([*ARENA, "run", "match.yaml", "--out", "run"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    rows = json.loads(subprocess.check_output([*ARENA, "ratings", "run", "--format", "json"], cwd=folder))["engines"]
    first = next(row for row in rows if row["name"] == config["engines"][0]["name"])
    return {**first, "forfeits": sum(row["forfeits"] for row in rows)}


def main() -> None:
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    with tempfile.TemporaryDirectory() as name:
        for game, size, first, second in matches(build_baseline(Path(name))):
            config = {"game": game, "size": size, "games": games, "concurrency": 1, "engines": [first, second]}
            row = play(Path(name, f"{game}-{size}"), config)
            score = (row["wins"] + row["draws"] / 2) / row["games"]
            record = f"+{row['wins']} ={row['draws']} -{row['losses']}, {row['forfeits']} forfeits"
            print(f"{game} {size}: {first['name']} v {second['name']}: {score:.1%} ({record})", flush=True)


if __name__ == "__main__":
    main()
