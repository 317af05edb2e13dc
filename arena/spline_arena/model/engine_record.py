"""An engine as a member of a run's field."""

from dataclasses import dataclass, field
from typing import Literal

from .failure import Failure
from .tournament import EngineSpec, Limit

EngineStatus = Literal["active", "retired", "disqualified"]


@dataclass(frozen=True)
class Program:
    """What an engine was when it played. Files are named as in a snapshot, and a digest is a SHA-256."""

    reported_name: str = ""
    fingerprint: dict[str, str] = field(default_factory=dict)
    """The digest of each file of a copy, or that a command names. A bundled engine has its signature instead."""
    built_here: bool = False
    """False after a run on a cluster, whose builds are on the workers."""
    left_out: dict[str, str] = field(default_factory=dict)
    """What its snapshot left out, with the reason for each."""
    from_the_run: str | None = None
    """Of a command that plays where it lies, the way from the run's folder to its `base`."""
    source: str | None = None
    """Of an entry: the absolute path that it was added from, or else its command. Of a run's copy: its original."""
    revision: str = ""
    """Of an entry that was added as FOLDER@REVISION, the revision as it was typed."""
    first_limit: Limit | None = None
    """Of an entry that was carried over from another league, the limit that its digest covers."""


@dataclass(frozen=True)
class EngineRecord:
    """An engine in a run. One that was turned away has a `failure` and no `spec`, and one that was set aside has both.

    In a league, `bot-v2` is `version` 2 of the `family` bot, and `digest` identifies its content.
    """

    name: str
    spec: EngineSpec | None
    program: Program = field(default_factory=Program)
    failure: Failure | None = None
    arrived: str | None = None
    """The local time, in ISO 8601 with its offset; None for those that were there from the start."""
    family: str | None = None
    version: int | None = None
    note: str | None = None
    revision: str | None = None
    digest: str | None = None
    # The rest is derived from the league's facts, and is not stored.
    status: EngineStatus = "active"
    counts: bool = False
    """Whether it is the one of its family that is marked, ranked and sent to a final."""
    replaced_by: str | None = None
    retired_for: str | None = None

    @property
    def reason(self) -> str | None:
        """Why it is not active, in words for the organiser."""
        if self.failure:
            return str(self.failure)
        return f"replaced by {self.replaced_by}" if self.replaced_by else self.retired_for

    @property
    def status_text(self) -> str:
        """Its status in words for a reader. The store, JSON and CSV have `status` itself."""
        if self.status != "disqualified":
            return self.status
        return "set aside" if self.spec else "turned away"

    @property
    def options_text(self) -> str:
        """Its options, as in `Hash=64, Weights=e08.npz`."""
        return ", ".join(f"{name}={value}" for name, value in (self.spec.options if self.spec else {}).items())

    @property
    def is_bundled(self) -> bool:
        return self.spec is not None and self.spec.is_bundled
