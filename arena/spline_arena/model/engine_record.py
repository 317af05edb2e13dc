"""An engine as a member of a run's field."""

from dataclasses import dataclass, field
from typing import Literal

from .tournament import EngineSpec

EngineStatus = Literal["active", "retired", "disqualified"]


@dataclass(frozen=True)
class Program:
    """What an engine was when it played: the name it gave, and the SHA-256 of each of its files.

    `built_here` is false after a run on a cluster, whose builds are on the workers.
    """

    reported_name: str = ""
    fingerprint: dict[str, str] = field(default_factory=dict)
    built_here: bool = False


@dataclass(frozen=True)
class EngineRecord:
    """One that was turned away before it could play has no `spec`. `reason` explains a status other than active.

    In a league, `bot-v2` is `version` 2 of the `family` bot, and `digest` identifies its content.
    """

    name: str
    spec: EngineSpec | None
    program: Program = field(default_factory=Program)
    status: EngineStatus = "active"
    reason: str | None = None
    arrived: str | None = None
    """The local time, in ISO 8601 with its offset; None for those that were there from the start."""
    family: str | None = None
    version: int | None = None
    note: str | None = None
    revision: str | None = None
    digest: str | None = None

    @property
    def is_bundled(self) -> bool:
        return self.spec is not None and self.spec.is_bundled
