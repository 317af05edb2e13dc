import json
from pathlib import Path
from typing import Any

import click

from ..support.errors import BadInput
from .parameters import engine_board_options, limit_options, new_run_options


@click.command("tune")
@click.argument("typed", metavar="CONFIG | ENGINE")
@click.argument("names", metavar="[OPTION]...", nargs=-1)
@click.option("--games", metavar="N", help="Games of self-play.  [default: the config's, or 2,000]")
@engine_board_options
@limit_options
@new_run_options
def command(typed: str, names: tuple[str, ...], **flags: Any) -> None:
    """Find better option values by self-play, and check them.

    An ENGINE is named as in arena match. With no OPTION and no `tune` in the config, every option that is a number is
    tuned, but for those such as Hash and Threads.

    \b
    Examples:
      arena tune tune.yaml
      arena tune bot Exploration CentreBonus --games 3000 --nodes 500
    """
    from ..api.jobs import read_config
    from ..api.matches import plan_self_play
    from ..config.overrides import Override
    from ..formats.tuning import Tuning
    from ..terminal.printer import Printer
    from .playing import play_one, read_flags

    options, overrides = read_flags(**flags)
    implied = [Override("format", Tuning.name, "arena tune")]
    implied += [Override("tune", json.dumps(names, ensure_ascii=False), "the options")] if names else []
    if _names_a_config(typed):
        play_one(read_config(Path(typed), implied + overrides, Printer()), options)
    else:
        play_one(plan_self_play(typed, implied + overrides, Printer()), options)


def _names_a_config(typed: str) -> bool:
    """Whether this is a config and not an ENGINE. Its ending may be left off, unless a path has that name."""
    from ..config.loader import find_config

    if typed.lower().endswith((".yaml", ".yml")):
        return len(typed.split()) == 1 or Path(typed).is_file()
    try:
        return not Path(typed).exists() and bool(find_config(Path(typed)))
    except (BadInput, OSError):
        return False
