from typing import Any

import click

from .parameters import engine_board_options, limit_options, new_run_options, requirement_options


@click.command("match")
@click.argument("typed", metavar="ENGINE ENGINE...", nargs=-1, required=True)
@click.option(
    "--against",
    "base",
    metavar="BASE",
    help="Play each ENGINE against this one in turn, each as a run of its own. --out is then a folder of runs.",
)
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
@new_run_options
@requirement_options
def command(typed: tuple[str, ...], base: str | None, sprt: bool, **flags: Any) -> None:
    """Play engines against each other, with no config.

    An ENGINE is a bundled name, a command line in quotes, a folder with an arena.yaml, or FOLDER@REVISION for that
    folder as git has it. The first folder gives the default game, size and limit. A lone engine plays itself.

    \b
    Examples:
      arena match bot bot@HEAD --sprt
      arena match bot@lmr bot@killers --against bot@main --sprt --note "move ordering"
      arena match bot mcts "./other --fast" --games 200 --nodes 1000
      arena match bot bot --set bot.options.CentreBonus=0
      arena match bot mcts --set limit.clock=8s --set limit.increment=80ms
      arena match bot mcts --set openings=book.txt --set concurrency=4
    """
    from ..api.jobs import make_runs
    from ..api.matches import plan_matches
    from ..config.overrides import Override
    from ..formats.sprt import Sprt
    from ..terminal.printer import Printer
    from .playing import play_in_turn, play_one, read_flags

    if sprt and base is None and len(typed) > 2:
        has_bounds = any(word[:1].isdigit() or word.startswith(("elo", "[")) for word in typed)
        bounds = "its bounds are given as in --set sprt.elo0=0 --set sprt.elo1=5"
        advice = bounds if has_bounds else "to test each against one, name that with --against"
        raise click.UsageError(f"--sprt tests one engine against another, so give two, not {len(typed)}; {advice}")
    options, overrides = read_flags(**flags)
    implied = [Override("format", Sprt.name, "--sprt")] if sprt else []
    plans = plan_matches(typed, base, implied + overrides, Printer())
    options.refuse_the_impossible(plans[0].tournament, remedy="add --sprt")
    if base is None:
        play_one(plans[0], options)
    else:
        with Printer() as printer:
            folders, not_made = make_runs(plans, options.out, options.log, options.cluster, printer)
        play_in_turn(folders, options, not_made=not_made)
