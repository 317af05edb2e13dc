from pathlib import Path

import click

from .parameters import (
    cluster_option,
    engine_board_options,
    flags_as_overrides,
    format_option,
    limit_options,
    log_option,
    out_option,
    requirement_options,
    set_option,
)

LARGEST_DRAWN_SEED = 999_999


@click.command("match")
@click.argument("typed", metavar="ENGINE ENGINE...", nargs=-1, required=True)
@click.option(
    "--sprt",
    is_flag=True,
    help="Play until it is clear whether the first is stronger than the second. It tests 0 Elo against 20, unless you "
    "set sprt.elo0 and sprt.elo1.",
)
@click.option(
    "--games", metavar="N", help="Games between each two engines.  [default: 40; with --sprt, at most 10,000]"
)
@engine_board_options
@limit_options
@click.option("--seed", metavar="N", help="Chooses the openings and seeds the engines.  [default: a new one]")
@set_option
@out_option
@log_option
@cluster_option
@format_option("table", "json")
@requirement_options
def command(
    typed: tuple[str, ...],
    sprt: bool,
    games: str | None,
    game_name: str | None,
    size: int | None,
    movetime_ms: int | None,
    nodes: int | None,
    depth: int | None,
    seed: str | None,
    overrides: tuple[str, ...],
    out: Path | None,
    log: bool,
    cluster: str | None,
    output_format: str,
    verdict: str | None,
    most_forfeits: int | None,
) -> None:
    """Play engines against each other, with no config.

    An ENGINE is a bundled name, a command line in quotes, a folder with an arena.yaml, or FOLDER@REVISION for that
    folder as git has it. The first folder gives the default game, size and limit. A lone engine plays itself.

    \b
    Examples:
      arena match bot bot@HEAD --sprt
      arena match bot mcts "./other --fast" --games 200 --nodes 1000
      arena match bot bot --set bot.options.CentreBonus=0
      arena match bot mcts --set limit.clock=8s --set limit.increment=80ms
      arena match bot mcts --set openings=book.txt --set concurrency=4
    """
    from random import randint

    from ..api.jobs import play_tournament
    from ..config import config_of, load_config, read_engine
    from ..config.match_config import compare_with_revisions
    from ..formats.sprt import Sprt
    from ..terminal.commentary import print_match_settings
    from ..terminal.console import warn
    from .watching import Requirements, watching_a_run

    if sprt and len(typed) > 2:
        bounds = "; its bounds are given as in --set sprt.elo0=0 --set sprt.elo1=5"
        advice = bounds if any(word[:1].isdigit() or word.startswith(("elo", "[")) for word in typed) else ""
        raise click.UsageError(f"--sprt tests one engine against another, so give two, not {len(typed)}{advice}")
    engines = [read_engine(word) for word in typed]
    if len(engines) == 1:
        engines *= 2
    settings: dict[str, object] = {"seed": randint(1, LARGEST_DRAWN_SEED)}
    if sprt:
        settings["format"] = Sprt.name
    flags = flags_as_overrides(movetime_ms, nodes, depth, games=games, game=game_name, size=size, seed=seed)
    tournament, openings = load_config(config_of(engines, settings), [*flags, *overrides])
    requirements = Requirements(verdict, most_forfeits)
    requirements.refuse_the_impossible(tournament, remedy="add --sprt")
    print_match_settings(tournament, {engine.spec.name: engine.commit for engine in engines if engine.commit})
    warnings = [f"{engine.spec.name}: {warning}" for engine in engines for warning in engine.warnings]
    remarks = []
    for folder, revision, is_the_same, one_sided in compare_with_revisions(engines, tournament.engines):
        remarks += one_sided
        if is_the_same:
            advice = f"if you have committed the change, compare with {revision}~"
            warnings.append(f"{folder} does not differ from {revision}; {advice}")
    for warning in dict.fromkeys([*warnings, *remarks]):
        warn(warning)
    with watching_a_run(output_format, requirements, may_be_a_league=False) as listener:
        play_tournament(tournament, openings, out, log, cluster, listener, remarks)
