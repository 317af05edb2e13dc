import json
from pathlib import Path

import click

from ..support.errors import BadInput
from ..support.text import printable, shell_command
from . import contest
from .parameters import (
    PATH,
    TIME,
    cluster_option,
    engine_set_option,
    format_option,
    league_argument,
    set_option,
    whole_number,
)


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
@click.option("--from", "old", metavar="OLD", type=PATH, help="Carry over this league's settings, roster and entries.")
@set_option
def init(folder: Path, config: Path | None, old: Path | None, overrides: tuple[str, ...]) -> None:
    """Make a league, or a contest.

    CONFIG has a run's keys, and its engines are the first entries. Without one, a few bundled engines are. With a
    roster, the league is a contest.

    \b
    Examples:
      arena league init ladder --set limit.movetime=20ms
      arena league init contest --set roster=class.csv
      arena league init slower --from contest --set limit.movetime=1s
    """
    from ..config.loader import find_config
    from ..contest.founding import found_league, found_successor
    from ..terminal.console import note
    from ..terminal.printer import Printer

    if config and old:
        raise BadInput("--from takes the old league's settings, so leave out CONFIG; change them with --set")
    with Printer() as printer:
        if old:
            settings = found_successor(folder, old, overrides, printer)
        else:
            settings = found_league(folder, config and find_config(config), overrides, printer)
    _print_list(folder, "table")
    what, argument = ("hand-ins", "DOWNLOAD") if settings.roster else ("entries", "ENGINE...")
    note(f"To add {what}: {shell_command('arena', 'league', 'add', folder, argument)}")


@command.command("add")
@league_argument
@click.argument("engines", metavar="ENGINE...", nargs=-1, required=True)
@click.option(
    "--name",
    metavar="NAME",
    help="What its versions are called; in a contest, whose id it is.  [default: from its path]",
)
@click.option("--note", metavar="TEXT", help="What is new in it, for the list and the page.")
@click.option("--dry-run", is_flag=True, help="In a contest, only show who would get what.")
@engine_set_option
def add(
    folder: Path,
    engines: tuple[str, ...],
    name: str | None,
    note: str | None,
    dry_run: bool,
    overrides: tuple[str, ...],
) -> None:
    """Freeze engines as new entries: copy, build and try each.

    An ENGINE is a folder, FOLDER@REVISION, a zip or a tar file, a starter's lone source file, a command in quotes, or a
    bundled engine's name. A bad one is turned away with the reason, and stops none of the others.

    A contest also takes a course site's download, and gives each hand-in to the entrant whose id begins its name.

    \b
    Examples:
      arena league add ladder bot --note "wider search"
      arena league add ladder net --set net.options.Weights=ckpt/e08.npz
      arena league add contest submissions.zip
    """
    from ..contest.intake import add_hand_ins, preview_hand_ins
    from ..league.adding import add_entries
    from ..league.league import open_league, read_league
    from ..terminal.contest import print_intake, print_preview
    from ..terminal.league import AdmissionPrinter

    if dry_run:
        with read_league(folder) as run:
            print_preview(preview_hand_ins(run, engines, name), run.state(), folder)
        return
    with AdmissionPrinter() as printer, open_league(folder, printer) as league:
        if league.run.settings.roster is None:
            intake, records = None, add_entries(league, engines, name, note, overrides)
        else:
            intake = add_hand_ins(league, engines, name, note, overrides)
            records = [*(each.admission.record for each in intake.taken), *intake.others]
        state = league.run.state()
    if intake:
        print_intake(intake, state, folder)
    if all(record.status == "disqualified" for record in records):
        raise SystemExit(1)


@command.command("play")
@league_argument
@click.option("--games", metavar="N", type=whole_number(1), help="Play N more games.")
@click.option("--time", "time_ms", type=TIME, help="Play for this long, such as 90s or 2h.")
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
    from ..terminal.league import LeagueCommentary
    from .playing import commenting, show

    with commenting(LeagueCommentary()) as listener:
        overview = conclude(play_league(folder, games, time_ms and time_ms / 1000, cluster, listener), listener)
    show(overview)
    listener.print_closing_words()


@command.command("retire")
@league_argument
@click.argument("name")
@click.option("--undo", is_flag=True, help="Bring back one that was retired or set aside.")
def retire(folder: Path, name: str, undo: bool) -> None:
    """Take an entry out of play. It keeps its games and its rating.

    NAME is an entry, such as bot-v2, or bot for all of its versions. Under newest_only, the version that an entry
    replaced plays again. In a contest, an id withdraws that person, and a team or an alias all of its members.
    """
    from ..contest.roster import withdraw
    from ..league.league import open_league

    with open_league(folder) as league:
        people, (retired, active, still_out) = withdraw(league.run, name, undo)
    lines = [f"{each.name} ({each.id}) is {'back in the contest' if undo else 'withdrawn'}" for each in people]
    lines += [f"Retired {', '.join(retired)}"] if retired else []
    lines += [f"{', '.join(active)} is active again"] if active else []
    lines += [f"{each.name} may play again, but is {each.reason}" for each in still_out if each.reason and not active]
    for line in lines or [f"Nothing changed: {name} is {'already' if undo else 'not'} active"]:
        click.echo(printable(line))


@command.command("list")
@league_argument
@format_option("table", "json")
def list_entries(folder: Path, output_format: str) -> None:
    """List every entry, with its status, rating and note."""
    _print_list(folder, output_format)


for contest_command in (contest.roster, contest.host, contest.extend, contest.choose):
    command.add_command(contest_command)
for marking_command in (contest.mark, contest.void, contest.feedback, contest.gradebook):
    command.add_command(marking_command)


@command.command("final")
@league_argument
@click.argument("kind", metavar="[round-robin|swiss|knockout]", default="round-robin")
@click.option("--top", metavar="N", type=whole_number(2), help="Only the N that the league rates highest.")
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

    Each version that counts plays, seeded by its rating, under the league's limit and sandbox. No public server shows
    it until you publish it.

    \b
    Examples:
      arena league final contest
      arena league final contest knockout --top 8 --set games=100
    """
    from ..api.jobs import Plan, play_tournament
    from ..config.overrides import Override, read_override
    from ..league.final import hidden_folder, plan_final
    from ..league.league import open_league
    from ..terminal.console import note
    from ..terminal.league import LeagueCommentary
    from .playing import commenting, show

    settings = [Override("format", kind, kind), *map(read_override, overrides)]
    with commenting(LeagueCommentary()) as listener, open_league(folder, listener) as league:
        planned = plan_final(league, settings, top=top, with_yardsticks=yardsticks, on_a_cluster=cluster is not None)
        with league.turn(), hidden_folder(folder, out) as run:
            overview = play_tournament(Plan(*planned), run, False, cluster, listener)
    show(overview)
    note(f"To reveal it, with no result shown: {shell_command('arena', 'serve', run, '--port', 0)}")
    note(f"To publish it: {shell_command('arena', 'league', 'publish', folder, *([out] if out else []))}")


@command.command("publish")
@league_argument
@click.argument("run", metavar="[FINAL]", type=PATH, required=False)
@click.option("--undo", is_flag=True, help="Hide it again.")
def publish(folder: Path, run: Path | None, undo: bool) -> None:
    """Let the host and other public servers show a final.

    FINAL is its folder, and by default the newest in the league's.
    """
    from ..league import final
    from ..league.league import read_league

    with read_league(folder) as league:
        run = final.publish(league.folder, run, undo)
    click.echo(printable(f"{run} is {'hidden' if undo else 'public'}"))


def _print_list(folder: Path, output_format: str) -> None:
    from ..league.league import read_league
    from ..presentation.entries import entries_of, entry_as_json
    from ..ratings.table import rate
    from ..terminal.league import print_entries

    with read_league(folder) as run:
        league, ratings, entrants = run.settings, rate([run]), run.state().entrants
        entries = entries_of(run.engine_records(), ratings)
    if output_format == "json":
        rows = [entry_as_json(entry, entrants, ratings.ranks) for entry in entries]
        click.echo(json.dumps({"entries": rows}, indent=2))
    else:
        print_entries(league, entries, entrants)
