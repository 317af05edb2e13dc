"""`greedy` and `mcts` on a game's Python rules, for one that the kernel lacks, such as a plug-in's."""

from math import log, sqrt

from spline_protocol import Search
from spline_rules import Outcome, Position, Side

BYTES_A_BRANCH = 250


def greedy_move(position: Position, search: Search) -> str:
    """A move that wins; or else a safe one; or else one that does not lose outright."""
    children = [(move, position.play(move)) for move in position.legal_moves()]
    search.random.shuffle(children)
    for move, child in children:
        if _won_by(child, position.turn):
            return move
    playable = [(move, child) for move, child in children if not _won_by(child, child.turn)] or children
    for move, child in playable:
        if search.should_stop() or not any(_won_by(child.play(reply), child.turn) for reply in child.legal_moves()):
            return move
    return playable[0][0]


def _won_by(position: Position, side: Side) -> bool:
    return position.outcome is not None and position.outcome.winner is side


class _Branch:
    """`points` are those of the side that made the move."""

    __slots__ = ("children", "move", "points", "visits")

    def __init__(self, move: str) -> None:
        self.move = move
        self.children: list[_Branch] = []
        self.visits = 0
        self.points = 0.0


class RulesTree:
    """Monte Carlo tree search, in a tree that stops growing at `size` bytes or `depth` plies."""

    def __init__(self, position: Position, search: Search, size: int, depth: int) -> None:
        self._depth = depth
        self._position = position
        self._search = search
        self._exploration = float(search.options["Exploration"])
        self._expand_after = int(search.options["ExpandAfter"])
        self._room = size // BYTES_A_BRANCH
        self._root = _Branch("")
        self._expand(self._root, position)

    @property
    def playouts(self) -> int:
        return self._root.visits

    def grow(self, playouts: int | None) -> None:
        """Make playouts until there are so many, or the search must stop."""
        while self.playouts != playouts and not self._search.should_stop(nodes=self.playouts):
            self._visit()

    def best_line(self) -> list[tuple[str, float]]:
        """The most visited moves, each with its mover's share of the points."""
        line, branch = list[tuple[str, float]](), self._root
        while branch.children:
            branch = max(branch.children, key=lambda child: (child.visits, child.points))
            if line and not branch.visits:
                break
            line.append((branch.move, branch.points / branch.visits if branch.visits else 0.5))
        return line

    def _visit(self) -> None:
        branch, position, path = self._root, self._position, []
        while branch.children:
            branch = self._most_promising(branch)
            path.append((branch, position.turn))
            position = position.play(branch.move)
            is_due = branch.visits >= self._expand_after and self._room > 0 and len(path) < self._depth
            if is_due and not branch.children:
                self._expand(branch, position)
        if outcome := self._play_out(position):
            self._root.visits += 1
            for branch, mover in path:
                branch.visits += 1
                branch.points += 0.5 if outcome.winner is None else outcome.winner is mover

    def _expand(self, branch: _Branch, position: Position) -> None:
        branch.children = [_Branch(move) for move in position.legal_moves()]
        self._search.random.shuffle(branch.children)
        self._room -= len(branch.children)

    def _most_promising(self, branch: _Branch) -> _Branch:
        for child in branch.children:
            if not child.visits:
                return child
        doubt = self._exploration * sqrt(log(branch.visits + 1))
        return max(branch.children, key=lambda child: child.points / child.visits + doubt / sqrt(child.visits))

    def _play_out(self, position: Position) -> Outcome | None:
        """None if time ran out first: one playout on slow rules can outlast a move."""
        while not position.outcome and not self._search.should_stop():
            position = position.play(self._search.random.choice(position.legal_moves()))
        return position.outcome
