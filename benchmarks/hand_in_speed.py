"""Time and memory of `arena league add` on a Canvas download. Each hand-in is tried in the sandbox.

python benchmarks/hand_in_speed.py [HAND-INS...]
"""

import io
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
from harness import ARENA, arena

BOT = """
while read -r word rest; do
  case $word in
    ugi) echo ugiok ;;
    isready) echo readyok ;;
    position) moves=$rest ;;
    go) for cell in 1a1 1b1 1c1; do case $moves in *$cell*) ;; *) echo "bestmove $cell"; break ;; esac; done ;;
    quit) exit ;;
  esac
done
"""


def write_download(folder: Path, count: int) -> None:
    (folder / "class.csv").write_text("id,name\n" + "".join(f"{1000 + n},Person {n}\n" for n in range(count)))
    with zipfile.ZipFile(folder / "download.zip", "w") as download:
        for number in range(count):
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as hand_in:
                hand_in.writestr("bot/arena.yaml", "engines: [{command: sh bot.sh}]")
                hand_in.writestr("bot/bot.sh", f"# {number}{BOT}")
                hand_in.writestr("bot/weights", bytes(100_000))
            download.writestr(f"person{number}_{1000 + number}_{50_000 + number}_bot.zip", packed.getvalue())


def measure(count: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_download(folder, count)
        (folder / "contest.yaml").write_text("{roster: class.csv, openings: none, engines: []}")
        arena("league", "init", folder / "contest", folder / "contest.yaml")
        started, peak = time.perf_counter(), 0
        with (folder / "output").open("w") as output:
            command = [*ARENA, "league", "add", "contest", "download.zip"]
            process = psutil.Popen(command, cwd=folder, stdout=output, stderr=output)
            while process.poll() is None:
                peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:4])
                time.sleep(0.05)
        seconds, printed = time.perf_counter() - started, (folder / "output").read_text()
    if f"Hand-ins: {count:,} added." not in printed:
        sys.exit(printed[-2000:])
    return f"{seconds:.1f} s, {1000 * seconds / count:.0f} ms each, {cpu / seconds:.1f} cores, {peak / 2**20:.0f} MiB"


if __name__ == "__main__":
    for count in [*map(int, sys.argv[1:])] or [200]:
        print(f"{count} hand-ins: {measure(count)}", flush=True)
