"""What every tournament format provides. No code outside a format's module knows its name."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from spline_protocol.messages import Option

from ..model.events import Advanced
from ..model.records import GameRecord, Match
from ..model.tournament import Tournament
from ..ratings.pair_statistics import HeadToHead
from ..ratings.results import Ratings
from ..store import RunReader
from .conclusion import Conclusion


class Lengthening(NamedTuple):
    """How a run becomes longer: its new settings, and the games that stop counting."""

    tournament: Tournament
    superseded: Sequence[int] = ()


class Format(ABC):
    """A way to choose who plays whom, and to draw a conclusion.

    Its state is what the run holds: the settings, the matches and the games. So a resume changes no pairing.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    usual_games: ClassVar[int] = Tournament.games
    exact_engines: ClassVar[int | None] = None
    verdicts: ClassVar[tuple[str, ...]] = ()
    """The hypotheses that it may accept, which `--require` can name."""
    can_be_lengthened: ClassVar[bool] = False
    has_fixed_pairings: ClassVar[bool] = False
    has_an_end: ClassVar[bool] = True
    """False for a league, which is never short of games, and has commands of its own to make and play it."""
    plans_ahead: ClassVar[bool] = False
    """Whether to ask for more matches as soon as a core is free, rather than when all the games are stored."""

    @classmethod
    def complete(cls, tournament: Tournament) -> Tournament:
        """The tournament of a config, with whatever this format adds to it."""
        return tournament

    @classmethod
    def settle(cls, tournament: Tournament, declared: Mapping[str, Mapping[str, Option]]) -> Tournament:
        """The tournament to store, once the options that each engine declares are known. May raise BadInput."""
        return tournament

    def __init__(self, run: RunReader) -> None:
        self.run = run

    @property
    def tournament(self) -> Tournament:
        return self.run.tournament

    @abstractmethod
    def next_matches(self) -> Sequence[Match]:
        """The matches to add to the run's. If there are none and no game is under way, the run is over."""

    @abstractmethod
    def planned_games(self) -> int:
        """The number of games in the whole run, as far as it is known now."""

    def observe(self, games: Sequence[GameRecord]) -> None:  # noqa: B027
        """Hear of games that have just been stored, in any order."""

    @property
    def decided(self) -> bool:
        """Whether the run should end here, with its remaining games unplayed."""
        return False

    def status(self) -> str:
        """A few words for the progress bar."""
        return ""

    def progress(self, stored: int) -> Advanced:
        return Advanced(", ".join(filter(None, ("games", self.status()))), stored, self.planned_games())

    def conclusion(self) -> Conclusion | None:
        return None

    def head_to_head(self, ratings: Ratings) -> HeadToHead | None:
        """The figures to show for a run of two engines."""
        return ratings.match

    def lengthened(self, games: int) -> Lengthening:
        return Lengthening(replace(self.tournament, games=games))

    def longer_run_would_help(self, ratings: Ratings) -> bool:
        return False

    def _numbered(self, matches: Iterable[Match]) -> list[Match]:
        """These matches, with the ids that come after the run's last."""
        numbered, next_id = [], self.run.last_planned_id() + 1
        for match in matches:
            numbered.append(match._replace(first_id=next_id))
            next_id += match.games
        return numbered


def new_match(round_number: int, first: str, second: str, games: int, first_opening: int = 0) -> Match:
    """A match that is still to be given its ids."""
    return Match(round_number, first, second, 0, games, first_opening)
