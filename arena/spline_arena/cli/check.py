import click

from .parameters import Time, game_option, size_option


@click.command("check", context_settings={"allow_interspersed_args": False})
@click.option("--strict", is_flag=True, help="Also exit 1 if an optional feature is there but wrong.")
@game_option
@size_option
@click.option("--timeout", type=Time(), default="10s", show_default=True, help="The longest wait for an answer.")
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True)
def command(strict: bool, game_name: str, size: int, timeout: int, words: tuple[str, ...]) -> None:
    """Test an engine against the protocol and the rules.

    Each failure comes with the exchange that caused it and a hint. The exit code is 1 if a required check fails.

    \b
    Examples:
      arena check -- ./bot
      arena check --strict --size 5 -- '{python}' bot.py
    """
    from spline_rules import get_game

    from ..check.conversation import Subject
    from ..check.suite import Result, Status, run_checks
    from ..config import read_engine
    from ..terminal import check as view

    subject = Subject(read_engine(words).spec, get_game(game_name, size), timeout)
    view.print_heading(f"Checking {subject.spec.name} on {game_name} {size}x{size}")
    results: list[Result] = []
    for result in run_checks(subject):
        if not results or results[-1].check.required != result.check.required:
            view.print_heading("Required" if result.check.required else "Optional")
        view.print_result(result)
        results.append(result)
    view.print_verdict(results)
    if any(result.status is Status.FAILED and (strict or result.check.required) for result in results):
        raise SystemExit(1)
