"""Finds openings on which a better engine gets a better result. No clock is read, so a seed gives one book."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import cycle
from random import Random
from typing import Any, Self

from spline_rules import Game, Position, Side

from ..model.events import Advanced, Listener, Warned, ignore
from ..model.records import Opening
from ..model.variation import Variation, up_to_symmetry, winning_at_once
from ..solving.engines import Searcher, SolverClient
from .recipes import Duel, Player, Recipe, Trap

# Each search starts from an empty table, and a small one is quickly emptied.
SEARCHER_HASH_MB = {"alphabeta": 1}
SOLVER_HASH_MB = 256


class Miner:
    def __init__(self, game: Game, recipe: Recipe, seed: int, listener: Listener = ignore) -> None:
        self._tried = 0
        self._listener = listener
        self._game = game
        self._recipe = recipe
        self._seed = seed
        self._found: set[object] = set()
        self._engines = ExitStack()
        self._searchers: dict[tuple[str, int], Searcher] = {}
        self._solver: SolverClient | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._engines.__exit__(*error)

    def openings(self, count: int) -> Iterator[Opening]:
        """So many openings that differ up to symmetry, or fewer if every test runs dry."""
        tests, dry = cycle(self._recipe.tests), set[Trap | Duel]()
        while len(self._found) < count:
            if dry.issuperset(self._recipe.tests):
                return
            if (test := next(tests)) not in dry and (opening := self._mine(test)):
                yield opening
                self._listener(Advanced(f"openings, from {self._tried:,} tried", len(self._found), count))
            else:
                dry.add(test)
        if dry:
            self._listener(Warned("some searchers could not be caught out again, so the book leans on the others"))

    def _mine(self, test: Trap | Duel) -> Opening | None:
        for _ in range(self._recipe.patience):
            self._tried += 1
            random = Random(f"{self._seed} {self._tried}")
            line = self._candidate(random)
            if line is None or (key := up_to_symmetry(line.position)) in self._found:
                continue
            if self._is_trap(line, test, random) if isinstance(test, Trap) else self._separates(line, test, random):
                self._found.add(key)
                return line.moves
        return None

    def _candidate(self, random: Random) -> Variation | None:
        line = Variation(self._game.start())
        for _ in range(random.choice(self._recipe.plies)):
            line = line.then(random.choice(line.position.legal_moves()))
            if line.position.outcome:
                return None
        return (
            line if len(line.position.legal_moves()) >= self._recipe.fewest_moves and is_quiet(line.position) else None
        )

    def _is_trap(self, line: Variation, trap: Trap, random: Random) -> bool:
        if self._solver is None:
            self._solver = self._engines.enter_context(SolverClient(self._game, SOLVER_HASH_MB, self._listener))
        if self._solver.solve(line).value != "win":
            return False
        for victim in trap.victims:
            move, _ = self._fresh(victim, random).search(line, victim.limits)
            if self._solver.value_of_move(line, move) != "loss":
                return False
        return True

    def _separates(self, line: Variation, duel: Duel, random: Random) -> bool:
        mover = line.position.turn
        return all(
            self._winner(line, stronger, weaker, random) is mover
            and self._winner(line, weaker, stronger, random) is mover.other
            for stronger, weaker in duel.pairs
        )

    def _winner(self, line: Variation, first: Player, second: Player, random: Random) -> Side | None:
        turns = cycle([(self._fresh(player, random, seat), player) for seat, player in enumerate((first, second))])
        while not line.position.outcome:
            searcher, player = next(turns)
            line = line.then(searcher.search(line, player.limits)[0])
        return line.position.outcome.winner

    def _fresh(self, player: Player, random: Random, seat: int = 0) -> Searcher:
        """Opponents get a seat each, so that neither reads the other's table."""
        if (player.engine, seat) not in self._searchers:
            started = Searcher(player.engine, self._game, SEARCHER_HASH_MB.get(player.engine))
            self._searchers[player.engine, seat] = self._engines.enter_context(started)
        searcher = self._searchers[player.engine, seat]
        searcher.forget(random.getrandbits(31))
        return searcher


def is_quiet(position: Position) -> bool:
    """Whether neither side could win at once, were it to move."""
    return not winning_at_once(position) and not winning_at_once(position._replace(turn=position.turn.other))
