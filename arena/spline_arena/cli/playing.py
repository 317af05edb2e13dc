"""What the commands that play games share: their flags, their output, and what a script may require of a result."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from ..api.jobs import Plan, play_the_rest, play_tournament
from ..config.overrides import Override, read_override
from ..formats import FORMATS
from ..model.tournament import Tournament
from ..presentation.exports import as_json
from ..presentation.overview import Overview, overview_of
from ..store import RunReader
from ..store.results import forfeits
from ..support.errors import ArenaError, BadInput
from ..support.text import listing, plural, shell_command
from ..terminal.commentary import Commentary
from ..terminal.console import note
from ..terminal.overview import print_result
from .parameters import flags_as_overrides

Shown = TypeVar("Shown", bound=Commentary)


class RequirementNotMet(ArenaError):
    """The run was played, and its result is not what the caller required."""

    exit_code = 3


class PlayOptions(NamedTuple):
    """How runs are played and shown, and what is required of their results."""

    output_format: str
    cluster: str | None
    out: Path | None = None
    log: bool = False
    verdict: str | None = None
    most_forfeits: int | None = None

    def refuse_the_impossible(self, tournament: Tournament, remedy: str) -> None:
        if self.verdict and self.verdict not in FORMATS[tournament.format].verdicts:
            raise BadInput(f"--require {self.verdict}: a {tournament.format} run has no such verdict; {remedy}")

    def enforce(self, *overviews: Overview) -> None:
        unmet = [
            f"{overview.folder}: {text}" if len(overviews) > 1 else text
            for overview in overviews
            for text in self._unmet(overview)
        ]
        if unmet:
            raise RequirementNotMet("\n".join(unmet))

    def _unmet(self, overview: Overview) -> Iterator[str]:
        if self.verdict and self.verdict != (overview.verdict and overview.verdict.accepted):
            yield f"--require {self.verdict} is not met. {overview.last_word}"
        if self.most_forfeits is None or overview.folder is None:
            return
        with RunReader.open(Path(overview.folder)) as run:  # A game that is not rated can be forfeited too.
            counts = Counter(engine for _, engine, *_ in forfeits(run))
        if counts.total() > self.most_forfeits:
            listed = ", ".join(f"{name} forfeited {plural(count, 'game')}" for name, count in counts.items())
            yield f"--max-forfeits {self.most_forfeits} is not met: {listed}"


def show(overview: Overview, output_format: str = "table", keeps_table: bool = False) -> None:
    if output_format == "json":
        click.echo(as_json(overview), nl=False)
    else:
        print_result(overview, keeps_table)


@contextmanager
def commenting(commentary: Shown, output_format: str = "table") -> Iterator[Shown]:
    """Shows a run as it plays. If it is interrupted, shows how it stands and how to go on."""
    try:
        with commentary:
            yield commentary
    except KeyboardInterrupt:
        if playing := commentary.playing:
            with RunReader.open(playing.folder) as run:
                show(overview_of([run]), output_format)
            note(f"Interrupted after {plural(commentary.stored, 'game')}. To go on: {playing.resume_command}")
        raise


def read_flags(overrides: Sequence[str], **flags: Any) -> tuple[PlayOptions, list[Override]]:
    """A new run's flags, parted into those that say how to play and those that change its config."""
    options = PlayOptions(**{name: flags.pop(name) for name in PlayOptions._fields if name in flags})
    return options, [*flags_as_overrides(**flags), *map(read_override, overrides)]


def play_one(plan: Plan, options: PlayOptions, keeps_table: bool = False) -> None:
    with commenting(Commentary(), options.output_format) as listener:
        overview = play_tournament(plan, options.out, options.log, options.cluster, listener)
    show(overview, options.output_format, keeps_table)
    options.enforce(overview)


def play_in_turn(
    folders: Sequence[Path],
    options: PlayOptions,
    *,
    games: int | None = None,
    force: bool = False,
    not_made: Mapping[str, str] = {},
) -> None:
    """Play several runs, and end with one table of them. `not_made` has the error of each run that is not there."""
    failures: dict[Path, str] = {}
    overviews: list[Overview] = []
    try:
        for folder in folders:
            try:
                with Commentary() as listener:
                    overviews.append(play_the_rest(folder, games, force, options.cluster, listener))
                note(f"{overviews[-1].last_word}\n")
            except ArenaError as error:
                failures[folder] = str(error)
                note(f"error: {error}\n")
    except KeyboardInterrupt:
        _show_runs(folders, failures, not_made, options.output_format)
        flags = [*(["--games", games] if games else []), *(["--cluster", options.cluster] if options.cluster else [])]
        rest = folders[len(overviews) + len(failures) :]
        note(f"Interrupted. To go on: {shell_command('arena', 'resume', *failures, *rest, *flags)}")
        raise
    _show_runs(folders, failures, not_made, options.output_format)
    if failed := [*not_made, *map(str, failures)]:
        raise ArenaError(f"{listing(failed)} failed, as shown above")
    options.enforce(*overviews)


def _show_runs(
    folders: Sequence[Path], failures: Mapping[Path, str], not_made: Mapping[str, str], output_format: str
) -> None:
    from ..presentation.run_list import listing_of
    from ..terminal.run_list import print_verdicts

    runs = [listing_of(folder.name, folder) for folder in folders]
    for folder, run in zip(folders, runs, strict=True):
        run |= {"error": failures[folder]} if folder in failures else {}
    runs += [{"name": name, "error": error} for name, error in not_made.items()]
    if output_format == "json":
        click.echo(json.dumps({"runs": runs}, indent=2))
    else:
        print_verdicts(runs)
