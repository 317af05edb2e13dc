"""The checks in the order in which they run."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import NamedTuple

from ..process.launch import EngineRefused
from . import optional, required, rules
from .conversation import Absent, Failed, Subject


class Check(NamedTuple):
    """One test of an engine. `needs` is the check without which this one would only repeat a failure."""

    name: str
    run: Callable[[Subject], str]
    needs: str | None
    required: bool = True


class Status(StrEnum):
    OK = "ok"
    FAILED = "FAIL"
    ABSENT = "absent"
    SKIPPED = "skipped"


class CheckResult(NamedTuple):
    check: Check
    status: Status
    summary: str
    failure: Failed | None = None


CHECKS = (
    Check("handshake", required.handshake, None),
    Check("flushing", required.flushing, "handshake"),
    Check("legal moves", required.legal_moves, "flushing"),
    Check("time", required.time_keeping, "flushing"),
    Check("second game", required.second_game, "legal moves"),
    Check("unknown lines", required.unknown_lines, "legal moves"),
    Check("quit", required.quitting, "flushing"),
    Check("own folder", required.own_folder, "legal moves"),
    Check("perft", rules.check_perft, "flushing", required=False),
    Check("query", rules.check_queries, "flushing", required=False),
    Check("fen", optional.fen, "legal moves", required=False),
    Check("stop", optional.stop, "legal moves", required=False),
)


def run_checks(subject: Subject) -> Iterator[CheckResult]:
    blamed: dict[str, str] = {}
    for check in CHECKS:
        if check.needs in blamed:
            blamed[check.name] = blamed[check.needs]
            yield CheckResult(check, Status.SKIPPED, f"mend {blamed[check.name]} first")
            continue
        result = _run(check, subject)
        if result.status is Status.OK:
            subject.passed.add(check.name)
        else:
            blamed[check.name] = check.name
        if result.summary:  # A check that does not apply says nothing.
            yield result


def _run(check: Check, subject: Subject) -> CheckResult:
    try:
        return CheckResult(check, Status.OK, check.run(subject))
    except Absent as absence:
        return CheckResult(check, Status.ABSENT, str(absence))
    except Failed as failure:
        return CheckResult(check, Status.FAILED, failure.problem, failure)
    except EngineRefused as refusal:
        hint = "It started for an earlier check. The arena starts an engine many times, and several copies at once."
        return CheckResult(check, Status.FAILED, str(refusal), Failed(str(refusal), hint))
