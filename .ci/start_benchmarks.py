"""Starts every benchmark, and fails if one ends in an error before it has done a few seconds of work."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import psutil

BENCHMARKS = Path(__file__).resolve().parents[1] / "benchmarks"
CPU_SECONDS = 2.5
MOST_SECONDS = 30
ARGUMENTS = {"evaluation.py": ["spline"]}


def cpu_seconds(process: psutil.Process) -> float:
    total = 0.0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += sum(member.cpu_times()[:4])
    return total


def failure_of(script: Path) -> str | None:
    """What it printed, if it failed."""
    command, deadline = [sys.executable, script, *ARGUMENTS.get(script.name, [])], time.monotonic() + MOST_SECONDS
    with TemporaryFile("w+") as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT, start_new_session=True)
        while process.poll() is None and cpu_seconds(process) < CPU_SECONDS and time.monotonic() < deadline:
            time.sleep(0.1)
        code = process.poll()
        # An interrupt lets it remove its temporary folders.
        for number in (signal.SIGINT, signal.SIGKILL):
            with suppress(ProcessLookupError, psutil.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(5)
        output.seek(0)
        return output.read() or f"exit code {code}" if code else None


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    scripts = [script for script in sorted(BENCHMARKS.rglob("*.py")) if '"__main__"' in script.read_text("utf-8")]
    failures = [f"{script.name}:\n{failure}" for script in scripts if (failure := failure_of(script))]
    if failures or not scripts:
        sys.exit("\n".join(failures) or "there are no benchmarks")
    print(f"All {len(scripts)} benchmarks start.")


if __name__ == "__main__":
    main()
