"""What a format has to show beyond the ratings, and the sentence that the page leads with."""

from dataclasses import dataclass, field
from typing import Any

from ..formats.knockout import TIE_BREAK_RULE, bracket, round_name
from ..formats.sprt import Sprt
from ..formats.swiss import round_count, swiss_standings
from ..presentation.figures import percent
from ..presentation.verdict import describe_sprt
from ..presentation.wording import number
from ..ratings import Standing
from ..ratings.notes import SURE
from ..store import RunReader
from ..support.text import plural
from .charts import llr_chart


@dataclass(frozen=True)
class Outcome:
    """The headline is `subject`, in bold, and then `predicate`. A `section` is drawn by the format's template."""

    subject: str
    predicate: str
    section: str | None = None
    details: dict[str, Any] = field(default_factory=dict)


def outcome_of(run: RunReader, best_rated: Standing) -> Outcome:
    plain = _by_rating(best_rated, run.finished)
    describe = {"sprt": _sprt, "knockout": _knockout, "swiss": _swiss}.get(run.tournament.format)
    return describe(run, plain) if describe else plain


def _by_rating(best: Standing, finished: bool) -> Outcome:
    if not best.total.games:
        return Outcome("", "No game has finished yet.")
    score = f"{percent(best.total.share)} of the points in its {plural(best.total.games, 'game')}"
    doubt = "" if (best.better_than_next or 0) >= SURE else " Its lead could be chance."
    return Outcome(best.name, f"is rated highest{'' if finished else ' so far'}, with {score}.{doubt}")


def _sprt(run: RunReader, _: Outcome) -> Outcome:
    sprt = Sprt(run)
    verdict, *figures = describe_sprt(sprt)
    return Outcome(verdict, "", "SPRT", {"test": sprt.test, "figures": figures, "chart": llr_chart(sprt.test)})


def _knockout(run: RunReader, plain: Outcome) -> Outcome:
    rounds = bracket(run)
    champion = rounds[-1][0].winner
    headline = (champion, "won the knockout.") if champion else (plain.subject, plain.predicate)
    details = {"rounds": {round_name(len(ties)): ties for ties in rounds}, "rule": TIE_BREAK_RULE}
    return Outcome(*headline, "Bracket", details)


def _swiss(run: RunReader, plain: Outcome) -> Outcome:
    table, rounds = swiss_standings(run), round_count(run.tournament)
    leader = table[0]
    points = f"with {number(leader.points)} of {plural(len(leader.opponents), 'point')}"
    headline = (leader.name, f"tops the standings {points}.") if leader.opponents else (plain.subject, plain.predicate)
    return Outcome(*headline, "Standings", {"table": table, "rounds": rounds})
