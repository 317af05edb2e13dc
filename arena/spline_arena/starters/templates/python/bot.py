"""An engine for every game of the arena. The SDK speaks the protocol and knows the rules; improve the rest."""

from collections.abc import Iterator

from spline_protocol import Option, Score, Search, every_game, run
from spline_rules import Position

WIN = 1_000_000
MAX_DEPTH = 99
CENTRE_BONUS = 20
OPTIONS = [Option("CentreBonus", "spin", CENTRE_BONUS, min=-100, max=100)]


def evaluate(position: Position, centre_bonus: int) -> int:
    """IMPROVE THIS. How good the board is for the side to move: it likes balls that are high, or away from the edge."""
    geometry = position.game.geometry
    total = 0
    for cell, colour in position.game.balls(position).items():
        level, rank, file = geometry.coordinates[geometry.index[cell]]
        last = geometry.size - level - 1
        worth = 10 * level + (centre_bonus if 0 < file < last and 0 < rank < last else 0)
        total += worth if colour == position.turn else 0 if colour == "red" else -worth
    return total


def negamax(position: Position, depth: int, ply: int, alpha: int, beta: int, search: Search) -> int:
    """Alpha-beta search. A win counts for less the later it comes."""
    search.visit()  # This counts the node, and leaves the search once a limit is reached.
    if position.outcome:
        winner = position.outcome.winner
        return 0 if winner is None else WIN - ply if winner is position.turn else ply - WIN
    if depth == 0:
        return evaluate(position, int(search.options.get("CentreBonus", CENTRE_BONUS)))
    for move in position.legal_moves():
        alpha = max(alpha, -negamax(position.play(move), depth - 1, ply + 1, -beta, -alpha, search))
        if alpha >= beta:
            break
    return alpha


def choose_move(position: Position, search: Search) -> Iterator[str]:
    """Searches one ply deeper at a time. The last move yielded is played. `print` is safe, as it goes to stderr."""
    moves = position.legal_moves()
    search.random.shuffle(moves)  # The first of equal moves is played.
    for depth in range(1, MAX_DEPTH + 1):
        best, score = moves[0], -WIN
        for move in moves:
            value = -negamax(position.play(move), depth - 1, 1, -WIN, -score, search)
            if value > score:
                best, score = move, value
        decided = abs(score) >= WIN - MAX_DEPTH
        mate = (WIN - abs(score) + 1) // 2 * (1 if score > 0 else -1)
        verdict = Score("mate", mate) if decided else Score("cp", score)
        search.report(depth=depth, nodes=search.nodes, score=verdict, pv=[best])
        yield best
        if decided:
            return


if __name__ == "__main__":
    run(choose_move, name="Python starter", author="you", games=every_game(), options=OPTIONS)
