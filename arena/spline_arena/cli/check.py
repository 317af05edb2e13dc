import os
import shutil
from pathlib import Path

import click

from ..model.tournament import BUILTIN_ENGINES
from .parameters import TIME, engine_board_options, engine_set_option


class OptionsFirst(click.Command):
    """Takes the words after a program as its arguments, even `--size`. After any other ENGINE they are options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.allow_interspersed_args = False
        words = self.make_parser(ctx).parse_args(list(args))[0].get("words")
        if isinstance(words, tuple) and words and not shutil.which(words[0]):
            from ..programs.files import is_a_program

            folder = words[0].partition("@")[0] or os.curdir
            is_no_program = os.path.isfile(words[0]) and not is_a_program(Path(words[0]))
            ctx.allow_interspersed_args = os.path.isdir(folder) or is_no_program or folder.lower() in BUILTIN_ENGINES
        return super().parse_args(ctx, args)


@click.command("check", cls=OptionsFirst)
@click.option("--strict", is_flag=True, help="Also exit 1 if an optional feature is there but wrong.")
@engine_board_options
@click.option("--timeout", type=TIME, default="10s", show_default=True, help="The longest wait for an answer.")
@click.argument("words", metavar="ENGINE | -- COMMAND...", nargs=-1, required=True)
@engine_set_option
def command(
    strict: bool,
    game_name: str | None,
    size: int | None,
    timeout: int,
    words: tuple[str, ...],
    overrides: tuple[str, ...],
) -> None:
    """Test an engine against the protocol and the rules.

    It takes the engine as a league would, by a fresh copy and build. Each failure comes with the exchange that
    caused it and a hint. The exit code is 1 if a required check fails.

    \b
    Examples:
      arena check bot
      arena check --strict --size 5 -- '{python}' bot.py
    """
    from ..api.readiness import ready_as_an_entry
    from ..check.checks import Status, run_checks
    from ..check.conversation import Subject
    from ..check.required import files_of
    from ..process.launch import hints_for
    from ..terminal.check import print_checks
    from ..terminal.console import note, warn
    from ..terminal.printer import Printer

    with ready_as_an_entry(words, game_name, size, Printer(), overrides) as ready:
        if ready.given_limit:
            warn("the checks choose their own limits, so the one from --set is not used")
        subject = Subject(ready.spec, ready.game, timeout, files_of(ready.spec) if ready.is_a_copy else None)
        results = print_checks(subject, run_checks(subject))
        if failures := [result.failure for result in results if result.failure]:
            for hint in filter(None, [*hints_for(ready.spec, failures[0].stderr), ready.left_out]):
                note(f"Note: {hint}")
    if any(result.status is Status.FAILED and (strict or result.check.required) for result in results):
        raise SystemExit(1)
