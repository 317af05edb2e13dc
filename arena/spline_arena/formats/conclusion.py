"""What a format has to show beyond the ratings, in parts that the terminal and the page each know how to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Findings:
    """The sentences that back a conclusion."""

    heading: str
    evidence: Sequence[str]


class RankingRow(NamedTuple):
    """A row of a Ranking. `opponents` has None for a bye."""

    name: str
    figures: Sequence[float]
    opponents: Sequence[str | None] = ()


class Ranking(NamedTuple):
    """Engines, best first, with a figure for each column."""

    heading: str
    columns: Sequence[str]
    rows: Sequence[RankingRow]


class Tie(NamedTuple):
    """A place in a bracket. A side is None while it is not yet known, and `second` is also None in a bye.

    `decided_by` is `games`, `tie-break`, `seed` or `bye`, and None until there is a winner.
    """

    first: str | None
    second: str | None
    first_points: float = 0.0
    second_points: float = 0.0
    winner: str | None = None
    decided_by: str | None = None

    @property
    def how_decided(self) -> str:
        """Empty unless the match ended level."""
        return {"tie-break": "after a tie-break", "seed": "on seeding"}.get(self.decided_by or "", "")


@dataclass(frozen=True)
class Bracket:
    """The rounds by name, the final last."""

    rounds: Mapping[str, Sequence[Tie]]
    tie_break_rule: str
    champion: str | None


class Curve(NamedTuple):
    """A figure against the number of games, between labelled `bounds`. Only the page draws it."""

    label: str
    path: Sequence[tuple[float, float]]
    bounds: Mapping[str, float] = {}


class Snippet(NamedTuple):
    """A line to copy, which is never wrapped."""

    text: str


Part = Snippet | Findings | Ranking | Bracket | Curve


class Headline(NamedTuple):
    """The sentence that the page leads with: its subject, which is stressed, and the rest."""

    subject: str
    predicate: str = ""


class Verdict(NamedTuple):
    """The answer that a test, a tuning or a match was played for, as a sentence and in a few words."""

    sentence: str
    brief: str
    accepted: str | None = None
    """A test's hypothesis."""
    winner: str | None = None
    games: int | None = None
    """Those that it rests on, where others may have ended after it."""


@dataclass(frozen=True)
class Conclusion:
    """A format's result. `title` and `lead` introduce the page's section, and `data` joins the ratings' JSON."""

    title: str
    lead: str
    parts: Sequence[Part]
    data: Mapping[str, object]
    headline: Headline | None = None
    verdict: Verdict | None = None
