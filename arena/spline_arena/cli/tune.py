from pathlib import Path

import click

from .parameters import (
    cluster_option,
    engine_board_options,
    flags_as_overrides,
    format_option,
    limit_options,
    log_option,
    note_as_overrides,
    note_option,
    out_option,
    set_option,
)


@click.command("tune")
@click.argument("typed", metavar="CONFIG | ENGINE")
@click.argument("names", metavar="[OPTION]...", nargs=-1)
@click.option("--games", metavar="N", help="Games of self-play.  [default: the config's, or 2,000]")
@engine_board_options
@limit_options
@set_option
@note_option
@out_option
@log_option
@cluster_option
@format_option("table", "json")
def command(
    typed: str,
    names: tuple[str, ...],
    games: str | None,
    game_name: str | None,
    size: int | None,
    movetime_ms: int | None,
    nodes: int | None,
    depth: int | None,
    overrides: tuple[str, ...],
    note: str | None,
    out: Path | None,
    log: bool,
    cluster: str | None,
    output_format: str,
) -> None:
    """Find better option values by self-play, and check them.

    An ENGINE is named as in arena match. With no OPTION and no `tune` in the config, every option that is a number is
    tuned, but for those such as Hash and Threads.

    \b
    Examples:
      arena tune tune.yaml
      arena tune bot Exploration CentreBonus --games 3000 --nodes 500
    """
    import json

    from ..api.jobs import Plan, play_tournament, read_config
    from ..config import config_of, load_config, read_engine
    from ..config.overrides import Override
    from ..formats.tuning import Tuning
    from ..model.events import Warned
    from ..terminal.commentary import Commentary
    from .playing import show, watching

    implied = [Override("format", Tuning.name, "arena tune")]
    implied += [Override("tune", json.dumps(names, ensure_ascii=False), "the options")] if names else []
    implied += flags_as_overrides(movetime_ms, nodes, depth, games=games, game=game_name, size=size)
    settings: list[str | Override] = [*implied, *note_as_overrides(note), *overrides]
    with watching(Commentary(), output_format) as listener:
        if _names_a_config(typed):
            plan = read_config(Path(typed), settings, listener)
        else:
            engine = read_engine(typed)
            for warning in engine.warnings:
                listener(Warned(f"{engine.spec.name}: {warning}"))
            plan = Plan(*load_config(config_of([engine], {"name": engine.spec.name}), settings))
        overview = play_tournament(plan, out, log, cluster, listener)
    show(overview, output_format)


def _names_a_config(typed: str) -> bool:
    """As with `run`, the ending may be left off, unless the rest is also the name of a folder or a file."""
    from ..config import find_config
    from ..support.errors import BadInput

    if typed.lower().endswith((".yaml", ".yml")):
        return len(typed.split()) == 1 or Path(typed).is_file()
    try:
        return not Path(typed).exists() and bool(find_config(Path(typed)))
    except (BadInput, OSError):
        return False
