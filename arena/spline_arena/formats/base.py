"""What every tournament format provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from ..model.records import GameRecord, Match
from ..store import RunReader


class Format(ABC):
    """Pairings depend on nothing but the config and the stored games, so a resumed run makes the same ones."""

    def __init__(self, run: RunReader) -> None:
        self.run = run
        self.tournament = run.tournament
        self._next_id = 1

    @abstractmethod
    def rounds(self) -> Iterator[Sequence[Match]]:
        """Each set of matches that can be played at once. All its games are stored before the next is asked for."""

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

    def _match(self, round_number: int, first: str, second: str, games: int = 0, first_opening: int = 0) -> Match:
        match = Match(round_number, first, second, self._next_id, games or self.tournament.games, first_opening)
        self._next_id += match.games
        return match
