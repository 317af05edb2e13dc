from pathlib import Path
from typing import Any

import click

from .parameters import engine_board_options, flags_as_overrides, limit_options, new_run_options, requirement_options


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
def command(
    typed: tuple[str, ...],
    base: str | None,
    sprt: bool,
    overrides: tuple[str, ...],
    out: Path | None,
    log: bool,
    cluster: str | None,
    output_format: str,
    verdict: str | None,
    most_forfeits: int | None,
    **flags: Any,
) -> None:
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
    from ..api.jobs import make_runs, play_tournament
    from ..api.matches import plan_matches
    from ..config.overrides import Override
    from ..formats.sprt import Sprt
    from ..terminal.commentary import Commentary, print_match_settings
    from .playing import Requirements, play_in_turn, show, watching

    if sprt and base is None and len(typed) > 2:
        has_bounds = any(word[:1].isdigit() or word.startswith(("elo", "[")) for word in typed)
        bounds = "its bounds are given as in --set sprt.elo0=0 --set sprt.elo1=5"
        advice = bounds if has_bounds else "to test each against one, name that with --against"
        raise click.UsageError(f"--sprt tests one engine against another, so give two, not {len(typed)}; {advice}")
    implied = flags_as_overrides(**flags) + [Override("format", Sprt.name, "--sprt")] * sprt
    requirements = Requirements(verdict, most_forfeits)
    plans = plan_matches(typed, base, [*implied, *overrides], Commentary())
    requirements.refuse_the_impossible(plans[0].tournament, remedy="add --sprt")
    print_match_settings([plan.tournament for plan in plans])
    if base is None:
        with watching(Commentary(), output_format) as listener:
            overview = play_tournament(plans[0], out, log, cluster, listener)
        show(overview, output_format)
        requirements.enforce(overview)
    else:
        with Commentary() as listener:
            folders, not_made = make_runs(plans, out, log, cluster, listener)
        play_in_turn(folders, None, False, cluster, output_format, requirements, not_made)
