"""A Spline engine. The SDK speaks the protocol and knows the rules; improve `choose_move`."""

from spline_protocol import Search, every_game, run
from spline_rules import Position


def choose_move(position: Position, search: Search) -> str:
    """IMPROVE THIS. It wins if it can, and otherwise plays a random move that leaves the opponent no win.

    To search deeper, `yield` each better move and call `search.visit()` at every node: when time is up, the last
    move yielded is played. `print` is safe here, as it goes to stderr.
    """
    if wins := winning_moves(position):
        return wins[0]
    moves = position.legal_moves()
    search.random.shuffle(moves)
    for move in moves:
        after = position.play(move)
        # In some games a move can lose, as when a ball drops into the opponent's line.
        loses_at_once = after.outcome and after.outcome.winner == after.turn
        if not loses_at_once and not winning_moves(after):
            return move
    return moves[0]


def winning_moves(position: Position) -> list[str]:
    outcomes = {move: position.play(move).outcome for move in position.legal_moves()}
    return [move for move, outcome in outcomes.items() if outcome and outcome.winner == position.turn]


if __name__ == "__main__":
    run(choose_move, name="Python starter", author="you", games=every_game())
