"""How long a stored game takes to reach 20 tabs of one browser, all of them on show. It needs chromium on PATH."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import ARENA, arena
from playwright.sync_api import sync_playwright

from spline_arena.store import RunWriter

TABS = 20
NEW_GAMES = 5
PAUSE_SECONDS = 3

NOTE_CHANGES = """() => {
  const count = document.getElementById("game-count");
  window.changedAt = {};
  new MutationObserver(() => (changedAt[count.textContent.split(" ").at(-1)] ??= Date.now() / 1000))
    .observe(count, { childList: true });
}"""


def measure_delays(folder: Path, url: str) -> list[float]:
    delays = []
    with sync_playwright() as playwright, RunWriter.reopen(folder) as run:
        chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]).new_context()
        browser.set_default_timeout(120_000)
        tabs = [browser.new_page() for _ in range(TABS)]
        for tab in tabs:
            tab.goto(url)
            tab.wait_for_selector("#game-list a")
            tab.evaluate(NOTE_CHANGES)
        game = next(run.games())
        for _ in range(NEW_GAMES):
            time.sleep(PAUSE_SECONDS)
            run.add([game._replace(id=run.last_id() + 1)])
            stored, total = time.time(), run.count()
            time.sleep(PAUSE_SECONDS)
            for tab in tabs:
                tab.wait_for_selector(f"#game-count >> text=of {total}")
                delays.append(tab.evaluate(f"changedAt[{total}]") - stored)
    return delays


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "run")
        arena("match", "random", "greedy", "--games", 20, "--out", folder)
        with subprocess.Popen([*ARENA, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
            try:
                delays = measure_delays(folder, server.stdout.readline().strip())
            finally:
                server.terminate()
    print(
        f"A game reaches {TABS} tabs in {median(delays):.1f} s at the median, {max(delays):.1f} s at most (target: 2)"
    )


if __name__ == "__main__":
    main()
