"""The `arena` command. Each subcommand is the `command` of its own module, which imports heavy code only to run."""

import gc
import os
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from ..process.console import interruptible, prepare_streams
from ..support.errors import ArenaError, as_arena_errors
from ..support.text import printable, suggestion

JOBS = {
    "Write and improve an engine": ("new", "check", "match", "tune", "suite", "submit", "rules", "protocol"),
    "Run a tournament or a contest": ("run", "resume", "league", "book", "schema"),
    "Read the results": ("list", "ratings", "games", "show", "grade", "report"),
    "Watch, play and analyse": ("serve", "play", "analyse"),
}
COMMANDS = tuple(name for names in JOBS.values() for name in names)
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]  # Once list.py is loaded, `list` here names that module.

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = {"analyze": "analyse"}.get(cmd_name, cmd_name)
        if name not in COMMANDS and not ctx.resilient_parsing:  # Completion must not fail.
            ctx.fail(f"No such command {name!r}; {suggestion(name, COMMANDS)}")
        return import_module(f"{__name__}.{name}").command if name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, names in JOBS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            room = formatter.width - width - 4
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), c.get_short_help_str(room)) for name, c in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with as_arena_errors():
                try:
                    return super().invoke(ctx)
                finally:
                    sys.stdout.flush()
        except KeyboardInterrupt:
            raise SystemExit(INTERRUPTED) from None
        except BrokenPipeError:
            _discard_stdout()
            raise SystemExit(0) from None
        except ArenaError as error:
            if isinstance(error.__cause__, OSError):
                _discard_stdout()
            _fail(str(error), error.exit_code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="spline-arena", prog_name="spline-arena")
def arena() -> None:
    """Write, test and rank engines for the board game Shibumi Spline.

    \b
    Examples:
      arena run round-robin.yaml
      arena new c bot && arena match bot greedy
    """


def main() -> None:
    prepare_streams()
    # At Python's usual pace, collecting garbage would take a tenth of a command's time, and find next to none.
    gc.set_threshold(100_000)
    try:
        with interruptible():
            arena(prog_name="arena")
    finally:
        gc.freeze()


def _fail(message: str, exit_code: int) -> NoReturn:
    click.echo("error: " + printable(message, keep="\n"), err=True)
    raise SystemExit(exit_code)


def _discard_stdout() -> None:
    """Keep Python from failing again on what is still buffered when it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
