"""Several runs as one table, a line each."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from ..presentation.run_list import Listing, describe_elo, describe_engines, describe_result
from .console import note, warn
from .layout import plain_table, print_blocks

FIGURES = ("Games", "Elo")


def print_runs(runs: Sequence[Listing], folder: Path) -> None:
    for run in runs:
        if "error" in run:
            warn(f"{run['name']} is passed over: {run['error']}")
    rows = [
        {
            "Started": datetime.fromisoformat(run["started"]).astimezone().strftime("%Y-%m-%d %H:%M"),
            "Engines": describe_engines(run),
            "Limit": run["limit"],
            **_findings(run),
            "Note": run["note"] or "",
            "Run": run["name"],
        }
        for run in runs
        if "error" not in run
    ]
    if rows:
        print_blocks([plain_table(rows, right=FIGURES)])
    elif not runs:
        note(f"There are no runs in {folder}.")


def print_verdicts(runs: Sequence[Listing]) -> None:
    rows = [{"Engines": describe_engines(run) if "names" in run else run["name"], **_findings(run)} for run in runs]
    print_blocks([plain_table(rows, right=FIGURES)])


def _findings(run: Listing) -> dict[str, str]:
    games = f"{run['test_games'] or run['games']:,}" if "games" in run else ""
    if "error" in run:
        return {"Games": games, "Result": "failed", "Elo": ""}
    return {"Games": games, "Result": describe_result(run), "Elo": describe_elo(run)}
