import json
from pathlib import Path

import click

from ..support.text import shell_command
from .parameters import PATH, Time, cluster_option, engine_set_option, format_option, set_option

league_argument = click.argument("folder", metavar="DIR", type=PATH)


class InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group("league", cls=InOrder)
def command() -> None:
    """Keep one lasting table for every version and every entry.

    A league is a run whose field changes, so ratings, games, show, grade, report and serve take its folder too.

    \b
    Example:
      arena league init ladder
      arena league add ladder bot --note "first try"
      arena league play ladder
    """


@command.command("init")
@league_argument
@click.argument("config", type=PATH, required=False)
@set_option
def init(folder: Path, config: Path | None, overrides: tuple[str, ...]) -> None:
    """Make a league.

    CONFIG has a run's keys, and its engines are the first entries. Without one, a few bundled engines are.

    \b
    Examples:
      arena league init ladder --set limit.movetime=20ms
      arena league init contest --set sandbox=true --set newest_only=true
    """
    from ..config import find_config
    from ..league.founding import found_league
    from ..terminal.console import note
    from ..terminal.watcher import Watcher

    with Watcher() as watcher:
        found_league(folder, config and find_config(config), overrides, watcher)
    _print_list(folder, "table")
    note(f"To add entries: arena league add {shell_command(folder)} ENGINE...")


@command.command("add")
@league_argument
@click.argument("engines", metavar="ENGINE...", nargs=-1, required=True)
@click.option("--name", metavar="NAME", help="What its versions are called.  [default: its folder's or file's name]")
@click.option("--note", metavar="TEXT", help="What is new in it, for the list and the page.")
@engine_set_option
def add(folder: Path, engines: tuple[str, ...], name: str | None, note: str | None, overrides: tuple[str, ...]) -> None:
    """Freeze engines as new entries: copy, build and try each.

    An ENGINE is a folder, FOLDER@REVISION, a zip or a tar file, a starter's lone source file, a command in quotes, or a
    bundled engine's name. A bad one is listed as disqualified, and stops none of the others.

    \b
    Examples:
      arena league add ladder bot --note "wider search"
      arena league add ladder net --set net.options.Weights=ckpt/e08.npz
      arena league add contest submissions/*
    """
    from ..league.membership import add_entries
    from ..terminal.league import AdmissionWatcher

    with AdmissionWatcher() as watcher:
        records = add_entries(folder, engines, name, note, watcher, overrides)
    if all(record.status == "disqualified" for record in records):
        raise SystemExit(1)


@command.command("play")
@league_argument
@click.option("--games", metavar="N", type=click.IntRange(1), help="Play N more games.")
@click.option("--time", "time_ms", type=Time(), help="Play for this long, such as 90s or 2h.")
@cluster_option
def play(folder: Path, games: int | None, time_ms: int | None, cluster: str | None) -> None:
    """Play the games that teach the most, newcomers first.

    With neither --games nor --time, it stops once the newcomers are placed. Entries can be added and retired meanwhile.

    \b
    Examples:
      arena league play ladder
      arena league play contest --time 8h
    """
    from ..api.jobs import conclude
    from ..league.playing import play_league
    from .watching import watching_a_run

    with watching_a_run() as listener:
        conclude(play_league(folder, games, time_ms and time_ms / 1000, cluster, listener), listener)


@command.command("retire")
@league_argument
@click.argument("name")
@click.option("--undo", is_flag=True, help="Bring back one that was retired or set aside.")
def retire(folder: Path, name: str, undo: bool) -> None:
    """Take an entry out of play. It keeps its games and its rating.

    NAME is an entry, such as bot-v2, or bot for all of its versions. Under newest_only, the version that an entry
    replaced plays again.
    """
    from ..league import membership
    from ..support.text import printable

    retired, active = membership.retire(folder, name, undo)
    lines = [f"Retired {', '.join(retired)}"] if retired else []
    lines += [f"{', '.join(active)} is active again"] if active else []
    for line in lines or [f"Nothing changed: {name} is {'already' if undo else 'not'} active"]:
        click.echo(printable(line))


@command.command("list")
@league_argument
@format_option("table", "json")
def list_entries(folder: Path, output_format: str) -> None:
    """List every entry, with its status, rating and note."""
    _print_list(folder, output_format)


@command.command("feedback")
@league_argument
@click.option("--output", metavar="FOLDER", type=PATH, required=True, help="Where to write the pages and marks.csv.")
def feedback(folder: Path, output: Path) -> None:
    """Write a private page for each entrant, and a CSV of marks.

    A page has the entrant's rank, versions and games, its forfeits with their stderr and, after arena grade, its
    mistakes. It holds no other entrant's stderr or paths.

    \b
    Example:
      arena grade contest && arena league feedback contest --output feedback
    """
    from ..league.membership import require_a_league
    from ..report.feedback import MARKS, write_feedback
    from ..store import RunReader
    from ..support.text import plural, printable
    from ..terminal.console import note

    require_a_league(folder)
    with RunReader.open(folder) as run:
        marks = write_feedback(run, output)
        if run.count() and not next(run.grades(), None) and run.tournament.rules.solvable != "no":
            note(f"To have their mistakes in the pages, first run: arena grade {shell_command(folder)}")
    click.echo(printable(f"Wrote {plural(len(marks), 'page')} and {MARKS} in {output}"))


@command.command("final")
@league_argument
@click.argument("kind", metavar="[round-robin|swiss|knockout]", default="round-robin")
@click.option("--top", metavar="N", type=click.IntRange(2), help="Only the N that the league rates highest.")
@click.option("--yardsticks", is_flag=True, help="Let the bundled engines take part.")
@set_option
@click.option("--out", type=PATH, metavar="RUN", help="Folder for the run.  [default: DIR/final]")
@cluster_option
def final(
    folder: Path,
    kind: str,
    top: int | None,
    yardsticks: bool,
    overrides: tuple[str, ...],
    out: Path | None,
    cluster: str | None,
) -> None:
    """Play a tournament among the active entries, as a run of its own.

    Each name's newest version plays, seeded by its rating, under the league's limit and sandbox.

    \b
    Examples:
      arena league final contest
      arena league final contest knockout --top 8 --set games=100
    """
    from ..api.jobs import play_tournament
    from ..config.overrides import Override, read_override
    from ..league.final import folder_for_a_final, plan_final
    from .watching import watching_a_run

    settings = [Override("format", kind, kind), *map(read_override, overrides)]
    planned = plan_final(folder, settings, top=top, with_yardsticks=yardsticks, on_a_cluster=cluster is not None)
    with watching_a_run() as listener:
        play_tournament(*planned, out or folder_for_a_final(folder), False, cluster, listener)


def _print_list(folder: Path, output_format: str) -> None:
    from ..league.membership import require_a_league
    from ..presentation.entries import entries_of, entry_as_json
    from ..ratings import rate
    from ..store import RunReader
    from ..terminal.league import print_entries

    require_a_league(folder)
    with RunReader.open(folder) as run:
        league, entries = run.tournament, entries_of(run.engine_records(), rate([run]))
    if output_format == "json":
        click.echo(json.dumps({"entries": [*map(entry_as_json, entries)]}, indent=2))
    else:
        print_entries(league, entries)
