"""How the commands that play games show them, and what a script may require of the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from ..api.jobs import read_overview
from ..formats import FORMATS
from ..model.events import ignore
from ..model.tournament import Tournament
from ..presentation.exports import as_json
from ..presentation.overview import Overview
from ..support.errors import ArenaError, BadInput
from ..support.text import plural
from ..terminal.commentary import Commentary
from ..terminal.overview import print_overview, print_search_stats


class RequirementNotMet(ArenaError):
    """The run was played, and its result is not what the caller required."""

    exit_code = 3


@dataclass(frozen=True)
class Requirements:
    verdict: str | None = None
    most_forfeits: int | None = None

    def refuse_the_impossible(self, tournament: Tournament, remedy: str) -> None:
        if self.verdict and self.verdict not in FORMATS[tournament.format].verdicts:
            raise BadInput(f"--require {self.verdict}: a {tournament.format} run has no such verdict; {remedy}")

    def enforce(self, overview: Overview) -> None:
        unmet = []
        reached = overview.conclusion.verdict if overview.conclusion else None
        if self.verdict and reached != self.verdict:
            result = f"accepted {reached}" if reached else "reached no verdict"
            unmet.append(f"--require {self.verdict} is not met: the test {result}")
        forfeits = {standing.name: standing.forfeits for standing in overview.ratings.standings if standing.forfeits}
        if self.most_forfeits is not None and sum(forfeits.values()) > self.most_forfeits:
            listed = ", ".join(f"{name} forfeited {plural(count, 'game')}" for name, count in forfeits.items())
            unmet.append(f"--max-forfeits {self.most_forfeits} is not met: {listed}")
        if unmet:
            raise RequirementNotMet("\n".join(unmet))


@contextmanager
def watching_a_run(
    output_format: str = "table", requirements: Requirements | None = None, may_be_a_league: bool = True
) -> Iterator[Commentary]:
    """A run's listener. The requirements come last, so that a run which fails them still has its table and report."""
    shown: list[Overview] = []

    def show(folder: Path) -> None:
        shown.append(read_overview([folder], ignore))
        if output_format == "json":
            click.echo(as_json(shown[-1]), nl=False)
        else:
            print_overview(shown[-1])
            print_search_stats(shown[-1])

    if may_be_a_league:
        from ..terminal.league import LeagueCommentary

        commentary: Commentary = LeagueCommentary(show, with_closing_words=output_format != "json")
    else:
        commentary = Commentary(show)
    with commentary:
        yield commentary
    if requirements:
        requirements.enforce(shown[-1])
