"""Where the positions come from that a recipe's tests choose among."""

from random import Random
from typing import NamedTuple

from spline_rules import Game, Position, Side

from ..model.variation import Variation, winning_at_once
from .lost_games import last_win
from .players import BookPlayer, Players

FIRST_PLIES = 4


class RandomPositions(NamedTuple):
    """Quiet positions with a choice of moves, after a number of random plies."""

    plies: range
    fewest_moves: int = 6

    def draw(self, players: Players, random: Random) -> Variation | None:
        variation = random_variation(players.game, random.choice(self.plies), random)
        if variation and len(variation.position.legal_moves()) >= self.fewest_moves and is_quiet(variation.position):
            return variation
        return None


class LostGames(NamedTuple):
    """The last won position of a game that White loses. Before `earliest_ply`, a solve could take too long."""

    white: BookPlayer
    black: BookPlayer
    earliest_ply: int

    def draw(self, players: Players, random: Random) -> Variation | None:
        start = random_variation(players.game, FIRST_PLIES, random)
        played = start and players.play_out(start, self.white, self.black, random)
        if not played or played.winner is not Side.BLACK:
            return None
        late = [variation for variation in played.variations if variation.position.ply >= self.earliest_ply]
        return last_win(players.solver, late, Side.WHITE)


def random_variation(game: Game, plies: int, random: Random) -> Variation | None:
    """So many random moves, or None if the game ends on the way."""
    variation = Variation(game.start())
    for _ in range(plies):
        variation = variation.then(random.choice(variation.position.legal_moves()))
        if variation.position.outcome:
            return None
    return variation


def is_quiet(position: Position) -> bool:
    """Whether neither side could win at once, were it to move."""
    return not winning_at_once(position) and not winning_at_once(position._replace(turn=position.turn.other))
