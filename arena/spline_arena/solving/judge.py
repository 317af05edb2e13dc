"""The judge: a search that estimates each side's chances, and finds blunders, where the solver has no proof."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from spline_protocol.messages import Score
from spline_rules import Game, Position, Side

from ..client.bundled import STRONGEST, start_strongest
from ..client.client import EngineClient, EngineError
from ..client.searcher import Searcher
from ..model.events import Listener, ignore
from ..model.grades import LEAST_BLUNDER, Blunder
from ..model.tournament import EngineSpec, Limit, Timeouts
from ..model.variation import Variation
from ..process.launch import EngineRefused
from ..programs.snapshot import digest_of_engine, fingerprint
from ..support.errors import ArenaError

USUAL_NODES = 30_000
USUAL_PLAYOUTS = 200
"""For a plug-in's game, which `mcts` searches on its rules in Python."""


class JudgeFailed(ArenaError):
    """The judge cannot play the game, has crashed, or gives no scores."""


class BestMove(NamedTuple):
    """The judge's move, and the score that it expects for the side to move."""

    move: str
    chance: float


class Judge(Searcher):
    """A search by `engine`, or else by the strongest bundled one. `nodes` replaces its limit."""

    def __init__(
        self,
        game: Game,
        engine: EngineSpec | None = None,
        nodes: int | None = None,
        timeouts: Timeouts | None = None,
        listener: Listener = ignore,
    ) -> None:
        try:
            super().__init__(EngineClient(engine, game, timeouts) if engine else start_strongest(game), listener)
        except EngineRefused as error:
            raise JudgeFailed(f"the judge cannot be used for {game.title}: {error}") from None
        usual = USUAL_NODES if self.name == STRONGEST else USUAL_PLAYOUTS
        self.limit = engine.limit if engine and not nodes else Limit(nodes=nodes or usual)
        self._label = self.name
        if engine and (engine.options or not engine.is_bundled):
            self._label += f" ({digest_of_engine(engine, fingerprint(engine))[:8]})"

    def __str__(self) -> str:
        """What a grade keeps of its judge. It changes with the judge's files and options."""
        return f"{self._label} at {self.limit}"

    def review(
        self, variations: Sequence[Variation], least: float = LEAST_BLUNDER
    ) -> tuple[list[float], list[Blunder]]:
        """White's expected score in each of a game's positions, and the moves that lose `least` of their side's.

        It works backwards, so that what the search has learnt of the later positions serves it in the earlier ones.
        """
        try:
            self.client.new_game(seed=1)  # So that no verdict depends on what was judged before.
        except EngineError as error:
            raise JudgeFailed(f"the judge {error}") from None
        chances, blunders = [_for_white(self._chance(variations[-1]), variations[-1].position)], []
        for variation, played in reversed(list(pairwise(variations))):
            position, after = variation.position, _for_white(chances[-1], variation.position)
            best = self._best(variation, played.moves[-1], after, least)
            chances.append(_for_white(best.chance, position))
            if best.chance - after >= least:
                figures = round(best.chance, 3), round(after, 3)
                blunders.append(Blunder(len(played.moves), played.moves[-1], best.move, *figures))
        return [round(chance, 3) for chance in reversed(chances)], blunders[::-1]

    def blunder(self, variation: Variation, move: str, least: float = LEAST_BLUNDER) -> Blunder | None:
        """The blunder that a move is, if it is one."""
        _, blunders = self.review([variation, variation.then(move)], least)
        return blunders[0] if blunders else None

    def _best(self, variation: Variation, played: str, after: float, least: float) -> BestMove:
        """The best move, given that the one played is known to be worth `after`."""
        best = self._estimate(variation)
        if best.chance - after < least:
            return best if best.chance > after and best.move != played else BestMove(played, after)
        # The search may be as wrong about its own move as about the one played, so each is judged from one ply on.
        others = [move for move in variation.position.legal_moves() if move != played]
        if best.move == played and others:
            glance = _share_of(self.limit, len(others))
            best = BestMove(min(others, key=lambda move: self._chance(variation.then(move), glance)), best.chance)
        chance = 1 - self._chance(variation.then(best.move)) if best.move != played else after
        return BestMove(best.move, chance) if chance > after else BestMove(played, after)

    def _chance(self, variation: Variation, limit: Limit | None = None) -> float:
        """The expected score of the side to move."""
        if outcome := variation.position.outcome:
            return 0.5 if outcome.winner is None else float(outcome.winner is variation.position.turn)
        return self._estimate(variation, limit).chance

    def _estimate(self, variation: Variation, limit: Limit | None = None) -> BestMove:
        try:
            thought = self.think(variation, limit or self.limit)
            if thought.score:
                return BestMove(thought.move, expected_score(thought.score))
        except EngineError as error:
            raise JudgeFailed(f"the judge {error}") from None
        # Many engines play a forced move or a win at once, with no search and so no score.
        after = variation.then(thought.move)
        if after.position.outcome or len(variation.position.legal_moves()) == 1:
            return BestMove(thought.move, 1 - self._chance(after, limit))
        # A share of the limit may be too little for a slow engine to finish its first ply.
        if limit and limit != self.limit:
            return self._estimate(variation)
        raise JudgeFailed(
            f"the judge {self.name} gave no score at {self.limit}; it must send `info score cp N` before each "
            f"bestmove, or needs more --nodes. The position was {' '.join(variation.moves) or 'the start'}"
        )


def expected_score(score: Score) -> float:
    """An engine's score as a share of the points for the side to move. `cp` is read on the Elo scale."""
    if score.unit == "mate":
        return float(score.value > 0)
    return 1 / (1 + 10 ** (-min(max(score.value, -4000), 4000) / 400))


def _for_white(chance: float, position: Position) -> float:
    """Turns the chance of the side to move into White's, and back."""
    return chance if position.turn is Side.WHITE else 1 - chance


def _share_of(limit: Limit, searches: int) -> Limit:
    """A limit for each of so many searches, which together take about as long as two whole ones."""
    nodes, movetime_ms = (amount and max(2 * amount // searches, 1) for amount in (limit.nodes, limit.movetime_ms))
    if not (nodes or movetime_ms or limit.depth):
        return limit
    return Limit(movetime_ms, nodes, limit.depth and max(limit.depth - 1, 1))
