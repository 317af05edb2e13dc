"""Who takes part in a run."""

from collections.abc import Sequence

from ...model.failure import Failure
from ...model.records import GameRecord, Match
from ...model.tournament import EngineSpec


class Field:
    """The engines in play: here those that the executor was prepared with. A league's field changes as it plays.

    For a field that `can_change`, an executor also yields when no game has ended, about once a second or more often.
    """

    can_change = False

    def refresh(self) -> None:
        """Learn of what other arenas have changed."""

    def has_grown(self) -> bool:
        """Whether anybody has joined since this was last asked."""
        return False

    def is_pausing(self) -> bool:
        """Whether to begin no more games. Those under way are finished, and the rest stay planned."""
        return False

    def still_plays(self, match: Match) -> bool:
        return True

    def specs_for(self, match: Match) -> tuple[EngineSpec, ...]:
        """The match's engines that the executor was not prepared with. They are built on this machine."""
        return ()

    def set_aside(self, engine: str, failure: Failure) -> None:
        """Go on without an engine that no longer starts. It is called only if the field `can_change`."""
        raise NotImplementedError

    def worth_storing(self, games: Sequence[GameRecord]) -> Sequence[GameRecord]:
        """Those of these finished games that are to be stored. Raises ArenaError if the run must stop."""
        return games

    def observe(self, games: Sequence[GameRecord]) -> None:
        """Hear of games that have just been stored."""
