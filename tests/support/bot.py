"""A small seeded engine that misbehaves as its first argument says. It shares no code with the project.

With BOT_LOG set, it appends each line that it is sent to that file, after its process id.
"""

import os
import random
import signal
import sys
import time

MODE, ARGUMENT = [*sys.argv[1:], "good", ""][:2]
CELLS = [(level, file, rank) for level in range(4) for file in range(4 - level) for rank in range(4 - level)]
moves, chooser, gos, last_move = [], random.Random(0), 0, None


def name(level, file, rank):
    return f"{level + 1}{'abcd'[file]}{rank + 1}"


def legal():
    return [
        name(level, file, rank)
        for level, file, rank in CELLS
        if name(level, file, rank) not in moves
        and (not level or all(name(level - 1, file + x, rank + y) in moves for x in (0, 1) for y in (0, 1)))
    ]


def say(text):
    data = text.encode() if isinstance(text, str) else text
    if MODE == "unflushed":
        return
    if MODE == "sloppy":
        for byte in b"\xff\xfe a banner\r\n\r\n" + data + b"  \r\n":
            os.write(1, bytes([byte]))
    else:
        os.write(1, data + b"\n")


def hang():
    time.sleep(300)


def answer():
    move = chooser.choice(legal())
    match MODE:
        case "exit":
            print("first words\nlast words", file=sys.stderr)
            sys.exit(3)
        case "segfault":
            os.kill(os.getpid(), signal.SIGSEGV)
        case "close-stdout":
            os.close(1)
            hang()
        case "close-stdin":
            os.close(0)
            hang()
        case "exit-leaving-child":
            os._exit(4) if os.fork() else hang()
        case "silent":
            hang()
        case "slow":
            time.sleep(float(ARGUMENT))
        case "works":
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
            done = time.process_time() + float(ARGUMENT)
            while time.process_time() < done:
                pass
        case "slow-once" if not os.path.exists(ARGUMENT):
            open(ARGUMENT, "w").close()
            time.sleep(3)
        case "slow-after-a-pause" if gos == 1 and not moves:
            signal.sigwait([signal.SIGCONT])
            time.sleep(0.1)
        case "say":
            return ARGUMENT
        case "refill":
            move = moves[0]
        case "twice":
            return f"bestmove {move}\nbestmove {move}"
        case "twice-late" if last_move:
            say(f"bestmove {last_move}")
        case "sloppy":
            return f"info score cp 7\r\nbestmove {move.upper()} ponder 1b1"
        case "chatty":
            os.write(2, b"noise\n" * 50_000)
            say("info string " + "x" * 1_000_000 + "\ninfo depth 1 score cp 1" * 5000 + "\ninfo score mate -2")
        case "flood":
            descriptor, text = ARGUMENT.split(":")
            while True:
                os.write(int(descriptor), text.encode().decode("unicode_escape").encode() * 1000)
        case "escapes":
            print("\x1b[31mred\x1b]0;title\x07 [bold]x", file=sys.stderr)
            move = "\x1b[2J"
        case "cores" if len(os.sched_getaffinity(0)) > 1:
            sys.exit("not pinned")
        case "hog":
            hoard = bytearray(400 << 20)
            del hoard
    return f"bestmove {move}"


signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCONT])
if MODE == "stubborn":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
if MODE == "fails-if" and os.path.exists(ARGUMENT):
    sys.exit("this machine does not suit me")
for line in sys.stdin:
    if log := os.environ.get("BOT_LOG"):
        with open(log, "a") as file:
            file.write(f"{os.getpid()} {line}")
    match line.split():
        case ["ugi"]:
            say("id name bot\noption name Seed type spin default 10 min 10 max 1000000")
            say("option name Hash type spin default 1 min 1 max 64\nugiok")
        case ["isready"]:
            say("readyok")
        case ["setoption", "name", "Seed", "value", seed]:
            chooser.seed(seed)
        case ["uginewgame"] if MODE == "deaf":
            hang()
        case ["uginewgame"] if MODE == "exit-between-games" and gos:
            sys.exit(5)
        case ["uginewgame"] if MODE == "fails-if" and os.path.exists(f"{ARGUMENT}.soon") and gos:
            os.rename(f"{ARGUMENT}.soon", ARGUMENT)
            sys.exit(6)
        case ["uginewgame"]:
            last_move = None
        case ["position", "startpos", *rest]:
            moves = rest[1:]
        case ["go", *_]:
            gos += 1
            say(reply := answer())
            last_move = reply.split()[-1]
        case ["quit"] if MODE != "stubborn":
            break
if MODE == "stubborn":
    hang()
