"""A 4x4 engine with its own rules and the one flaw that its argument names. `minimal` has only what is required."""

import sys
import time
from threading import Timer

FLAW = sys.argv[1]
CELLS = [(level, file, rank) for level in range(4) for rank in range(4 - level) for file in range(4 - level)]
NAMES = {f"{level + 1}{'abcd'[file]}{rank + 1}": (level, file, rank) for level, file, rank in CELLS}


def lines(level):
    side = range(4 - level)
    yield from ([(level, fixed, step) for step in side] for fixed in side)
    yield from ([(level, step, fixed) for step in side] for fixed in side)
    yield [(level, step, step) for step in side]
    if f"misses-a-diagonal-on-{level + 1}" != FLAW:
        yield [(level, step, side[-1] - step) for step in side]


LINES = [set(line) for level in range(3) for line in lines(level)]


def is_over(balls):
    return any(line <= own for own in (set(balls[::2]), set(balls[1::2])) for line in LINES)


def open_cells(balls):
    for name, (level, file, rank) in NAMES.items():
        below = [(level - 1, file + right, rank + up) for right in (0, 1) for up in (0, 1) if level]
        if (level, file, rank) not in balls and (FLAW == "floats" or all(cell in balls for cell in below)):
            yield name


def perft(balls, depth):
    if depth == 0 or is_over(balls):
        return int(depth == 0)
    return sum(perft([*balls, NAMES[move]], depth - 1) for move in open_cells(balls))


def say(line):
    unflushed = FLAW == "never-flushes" or (FLAW == "holds-its-move" and line.startswith("bestmove"))
    print(line, flush=not unflushed)


def go(balls, words):
    if FLAW == "slow" and words == ["movetime", "20"]:
        time.sleep(0.2)
    if FLAW == "reads-whites-clock" and "p1time" in words:
        time.sleep(int(words[words.index("p1time") + 1]) / 150_000)
    if FLAW == "crashes-upstairs" and len(balls) > 16:
        raise IndexError("no level 2")
    if FLAW == "hangs-upstairs" and len(balls) > 16:
        return
    move = [*open_cells(balls)][-1]
    say("bestmove \x1b[2J[red]" if FLAW == "prints-escapes" else f"bestmove {move}")
    if FLAW == "answers-twice":
        say(f"bestmove {move}")
    if FLAW == "answers-again-later":
        Timer(0.1, say, [f"bestmove {move}"]).start()


def main():
    balls = []
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                say("uciok" if FLAW == "speaks-uci" else "ugiok")
            case ["isready"]:
                say("readyok")
                if FLAW == "is-ready-again-later":
                    Timer(0.1, say, ["readyok"]).start()
            case ["position", "startpos", *words]:
                played = [NAMES[move] for move in words[1:]]
                balls = balls + played[len(balls) :] if FLAW == "never-resets" else played
            case ["position", "fen", board, _, *words] if FLAW == "ignores-moves-after-fen":
                balls = [cell for cell, ball in zip(CELLS, board.replace("/", ""), strict=True) if ball != "."]
            case ["go", "perft", depth] if FLAW == "misses-a-diagonal-on-1":
                say(f"nodes {perft(balls, int(depth))}")
            case ["query", "gameover"] if FLAW == "misses-a-diagonal-on-2":
                say(f"response {str(is_over(balls)).lower()}")
            case ["go", "infinite"] if FLAW == "answers-every-stop":
                pass
            case ["stop"] if FLAW == "answers-every-stop":
                go(balls, [])
            case ["go", *words]:
                go(balls, words)
            case ["quit"] if FLAW != "ignores-quit":
                return
            case ["xyzzy"] if FLAW == "dies-of-unknown-lines":
                sys.exit(3)
    while FLAW == "outlives-its-input":
        time.sleep(1)


main()
