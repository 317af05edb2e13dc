"""The checks' results as text."""

from collections.abc import Iterable, Sequence
from textwrap import wrap

from rich.text import Text

from ..check.checks import CheckResult, Status
from ..check.conversation import Failed, Subject
from ..support.text import plural, printable
from .board import WIDEST, board
from .console import results

INDENT = "    "
SHOWN_STDERR_LINES = 12
_STYLES = {Status.OK: "green", Status.FAILED: "bold red", Status.ABSENT: "dim", Status.SKIPPED: "dim"}


def print_checks(subject: Subject, checks: Iterable[CheckResult]) -> list[CheckResult]:
    """Print each result as it comes, and then the verdict. Returns the results."""
    game, done = subject.game, list[CheckResult]()
    _print(Text(printable(f"Checking {subject.spec.name} on {game.name} {game.size}x{game.size}"), "bold"))
    for result in checks:
        if not done or done[-1].check.required != result.check.required:
            _print(Text("Required" if result.check.required else "Optional", "bold"))
        _print_result(result)
        done.append(result)
    _print_verdict(done)
    return done


def _print_result(result: CheckResult) -> None:
    label = Text.assemble("  ", (f"{result.status:8}", _STYLES[result.status]), f"{result.check.name:15}")
    first, *rest = _wrapped(result.summary, WIDEST - len(label))
    _print(label + first, *(" " * len(label) + line for line in rest))
    if result.failure:
        _print_failure(result.failure)


def _print_verdict(outcomes: Sequence[CheckResult]) -> None:
    failed = [result.check for result in outcomes if result.status is Status.FAILED]
    required = [check.name for check in failed if check.required]
    optional = [check.name for check in failed if not check.required]
    if required:
        verdict = Text(f"Not compliant: it failed {', '.join(required + optional)}.", "bold red")
    elif optional:
        verdict = Text(f"It can compete, but failed {plural(len(optional), 'optional check')}: ", "bold yellow")
        verdict.append(f"{', '.join(optional)}.")
    else:
        verdict = Text("Compliant: this engine can compete.", "bold green")
    _print("", verdict)


def _print_failure(failure: Failed) -> None:
    if failure.exchange:
        _print("", f"{INDENT}The exchange (> to the engine, < from it):")
        _print(*(f"{INDENT}  {line}" for line in failure.exchange))
    if failure.stderr:
        _print(f"{INDENT}End of stderr:")
        _print(*(f"{INDENT}  {line}" for line in failure.stderr.split("\n")[-SHOWN_STDERR_LINES:]))
    if failure.position:
        rows = board(failure.position).split()
        margin = Text(" " * min(len(INDENT) + 2, WIDEST - max(map(len, rows))))
        state = "the game is over" if failure.position.outcome else f"{failure.position.turn.title()} to move"
        _print(f"{INDENT}The position ({state}):", *(margin + row for row in rows))
    _print(*(INDENT + line for line in _wrapped(f"Hint: {failure.hint}", WIDEST - len(INDENT))), "")


def _wrapped(text: str, width: int) -> list[str]:
    paragraphs = printable(text, keep="\n").split("\n")
    return [line for part in paragraphs for line in wrap(part, width, break_long_words=False, break_on_hyphens=False)]


def _print(*lines: str | Text) -> None:
    results().print(*lines, sep="\n", soft_wrap=True)
