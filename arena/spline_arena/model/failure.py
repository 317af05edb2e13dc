"""Why an engine does not play, as data. It is put into words when it is shown."""

from dataclasses import dataclass, replace
from textwrap import indent
from typing import Literal

Stage = Literal["source", "build", "start", "play"]


@dataclass(frozen=True)
class Failure:
    """`summary` is a clause about the engine, such as "its build failed (exit code 2)"."""

    stage: Stage
    summary: str
    output: str = ""
    """What the compiler or the engine printed, or other details."""
    hints: tuple[str, ...] = ()
    command: str = ""
    """It reproduces the failure on the organiser's machine."""
    kind: Literal["", "bundled engines"] = ""
    """A cause that an organiser should hear of, where there is evidence of one."""

    @property
    def details(self) -> str:
        """All that follows the summary."""
        lines = [self.output, *(f"Note: {hint}" for hint in self.hints)]
        lines += ["To reproduce:", indent(self.command, "  ")] if self.command else []
        return "\n".join(filter(None, lines))

    def for_its_entrant(self) -> "Failure":
        return replace(self, command="")

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.summary, self.details)))
