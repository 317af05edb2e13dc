"""Chooses the games that the page embeds, so that its size does not grow with the run's."""

from collections.abc import Collection
from dataclasses import dataclass

from ..model.records import GameRecord
from ..store import RunReader
from ..store.selections import spread_ids

MOST_GAMES = 2_000
MOST_PLIES = 60_000


@dataclass(frozen=True)
class Selection:
    games: list[GameRecord]
    total: int

    @property
    def is_whole(self) -> bool:
        return len(self.games) == self.total

    @property
    def statement(self) -> str:
        if self.is_whole:
            return "This page holds every game."
        return (
            f"This page holds {len(self.games):,} of the {self.total:,} games: colour-swapped pairs spread evenly "
            "over the run, and each game with a forfeit report. The ratings and results count them all."
        )


def select_games(run: RunReader, required: Collection[GameRecord]) -> Selection:
    chosen = {game.id: game for game in required}
    plies = 0
    for game in filter(None, map(run.game, spread_ids(run, MOST_GAMES))):
        if plies >= MOST_PLIES and game.id % 2:
            break
        chosen[game.id] = game
        plies += len(game.moves)
    return Selection([chosen[game_id] for game_id in sorted(chosen)], run.count())
