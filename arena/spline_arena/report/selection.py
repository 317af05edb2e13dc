"""Chooses the games that the page embeds, so that its size does not grow with the run's."""

from collections.abc import Collection
from dataclasses import dataclass

from ..model.records import GameRecord
from ..store import RunReader

MOST_GAMES = 2_000
MOST_PLIES = 60_000

# Multiples of the golden ratio: any first few pairs in this order are spread evenly over the schedule and, unlike
# every nth pair, do not keep step with the openings.
_SPREAD = "SELECT id FROM games ORDER BY (id + 1) / 2 * 2654435769 % 4294967296, id LIMIT ?"


@dataclass(frozen=True)
class Selection:
    games: list[GameRecord]
    total: int

    @property
    def is_whole(self) -> bool:
        return len(self.games) == self.total

    @property
    def has_lifts(self) -> bool:
        return any("-" in move for game in self.games for move in game.moves)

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
    for (game_id,) in run.query(_SPREAD, (MOST_GAMES,)):
        if plies >= MOST_PLIES and game_id % 2:
            break
        chosen[game_id] = game = next(run.games("id = ?", (game_id,)))
        plies += len(game.moves)
    return Selection([chosen[game_id] for game_id in sorted(chosen)], run.count())
