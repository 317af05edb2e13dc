"""Finds openings on which a better engine gets a better result. No clock is read, so a seed gives one book."""

from collections.abc import Generator, Iterator
from itertools import count, cycle, islice, pairwise, repeat, tee
from random import Random
from typing import NamedTuple

from spline_rules import Game, Position, Side

from ..model.events import Advanced, Listener, Warned, ignore
from ..model.records import Opening
from ..model.tournament import Limit
from ..model.variation import Variation, up_to_symmetry, winning_at_once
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


class Trap(NamedTuple):
    """A test that the side to move has a win, and that each of these searches throws it away, cheapest first."""

    victims: tuple[BookPlayer, ...]

    def passes(self, variation: Variation, players: Players, random: Random) -> bool:
        return players.solver.solve(variation).value == "win" and all(
            players.solver.value_of_move(variation, players.move(victim, variation, random)) == "loss"
            for victim in self.victims
        )


class Duel(NamedTuple):
    """A test that in each (stronger, weaker) pair, the stronger wins from both sides."""

    pairs: tuple[tuple[BookPlayer, BookPlayer], ...]

    def passes(self, variation: Variation, players: Players, random: Random) -> bool:
        mover = variation.position.turn
        return all(
            players.play_out(variation, weaker, stronger, random).winner is mover.other
            and players.play_out(variation, stronger, weaker, random).winner is mover
            for stronger, weaker in self.pairs
        )


class Recipe(NamedTuple):
    """How a book is mined. Its lines are candidates that pass the `tests` in turn: line 1 the first, and so on."""

    candidates: RandomPositions | LostGames
    tests: tuple[Trap | Duel, ...]
    patience: int = 100_000
    """A test that turns down this many candidates in a row has found all that it is going to."""


def mine(
    game: Game, recipe: Recipe, wanted: int, seed: int, listener: Listener = ignore
) -> Generator[Opening, None, None]:
    """So many openings that differ up to symmetry, or fewer if every test runs dry."""
    players, found, tests = Players(game, listener), set[object](), dict.fromkeys(recipe.tests)

    def candidates() -> Iterator[tuple[Variation | None, Random]]:
        for tried in count(1):
            listener(Advanced(f"openings, from {tried:,} tried", len(found), wanted))
            random = Random(f"{seed} {tried}")
            yield recipe.candidates.draw(players, random), random

    # A lost game costs more than a test, so each test is shown all of them.
    streams = tee(candidates(), len(tests)) if isinstance(recipe.candidates, LostGames) else repeat(candidates())
    fertile, in_turn = dict(zip(tests, streams, strict=False)), cycle(recipe.tests)
    with players:
        while fertile and len(found) < wanted:
            test = next(in_turn)
            for variation, random in islice(fertile.get(test, ()), recipe.patience):
                if not variation or (key := up_to_symmetry(variation.position)) in found:
                    continue
                if test.passes(variation, players, random):
                    found.add(key)
                    yield variation.moves
                    break
            else:
                fertile.pop(test, None)
    if 0 < len(fertile) < len(tests):
        listener(Warned("some searchers could not be caught out again, so the book leans on the others"))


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


def _mcts(playouts: int) -> BookPlayer:
    return BookPlayer("mcts", Limit(nodes=playouts))


def _alphabeta(depth: int) -> BookPlayer:
    return BookPlayer("alphabeta", Limit(depth=depth))


def _traps(playouts: tuple[int, int, int], depths: tuple[int, int, int]) -> tuple[Trap, ...]:
    """Each style at three strengths, between traps that catch both at their strongest."""
    # More playouts may be luckier and one more ply may see it all, so a trap must work on several searches.
    mcts = [(_mcts(max(count // 10, 10)), *[_mcts(count)] * 3) for count in playouts]
    alphabeta = [tuple(_alphabeta(max(depth - less, 1)) for less in (2, 1, 0)) for depth in depths]
    both = (*alphabeta[0], *mcts[0])
    in_turn = (both, mcts[0], alphabeta[0], both, mcts[1], alphabeta[1], both, mcts[2], alphabeta[2], both)
    return tuple(map(Trap, in_turn))


def _duels(*strengths: tuple[int, int]) -> tuple[Duel, ...]:
    """At each (playouts, depth), both styles against a weaker self."""
    return tuple(
        Duel(((_alphabeta(depth), _alphabeta(depth - 2)), (_mcts(playouts), _mcts(playouts // 5))))
        for playouts, depth in strengths
    )


def _by_nodes(nodes: int) -> BookPlayer:
    return BookPlayer("alphabeta", Limit(nodes=nodes))


def _ladder(*nodes: int) -> tuple[Duel, ...]:
    """Each strength against the one below it, and against half of that, so that the weaker does not lose by chance."""
    return tuple(
        Duel(tuple((_by_nodes(stronger), _by_nodes(limit)) for limit in (weaker, weaker // 2)))
        for weaker, stronger in pairwise(nodes)
    )


_RECIPES = {
    ("spline", 3): Recipe(RandomPositions(range(1, 6), 4), _traps((200, 50, 20), (3, 2, 1)), patience=500),
    ("spline", 4): Recipe(RandomPositions(range(7, 13)), _traps((25_000, 2500, 250), (8, 5, 2))),
    ("spline", 5): Recipe(RandomPositions(range(24, 30)), _traps((25_000, 2500, 250), (8, 5, 2))),
    # On 6×6 White has a plain win in nearly any random position.
    ("spline", 6): Recipe(
        LostGames(_by_nodes(1000), _by_nodes(2000), 46), _ladder(5000, 13_000, 34_000, 90_000), patience=5000
    ),
    ("spline-plus", 4): Recipe(RandomPositions(range(6, 12)), _duels((2000, 4), (500, 3)), patience=1000),
    # A game of Spire is so short that a good search sees to its end from ply 4 or 5.
    ("spire", 4): Recipe(RandomPositions(range(2, 4)), _traps((10_000, 2500, 250), (6, 4, 2))),
}


def recipe_for(game: Game) -> Recipe:
    """The board's own recipe, or else one that needs no solver."""
    early = RandomPositions(range(game.random_plies // 2, game.random_plies + 1))
    return _RECIPES.get((game.name, game.size)) or Recipe(early, _ladder(2000, 8000, 32_000), patience=1000)
