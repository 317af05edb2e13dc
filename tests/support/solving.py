"""What the solvers' answers are checked with."""

from functools import cache


def plies_to_end(lines, position):
    """Check the line that `go solve distance` reported, and return its length."""
    words = lines[-2].split()
    line = words[words.index("pv") + 1 :]
    winning = position.after(line).outcome.winner is position.turn
    assert int(words[words.index("mate") + 1]) == (len(line) + 1) // 2 * (1 if winning else -1)
    assert lines[-1] == (f"solved win {line[0]}" if winning else "solved loss")
    return len(line)


@cache
def minimax(position):
    """In a game that is won by its last move: 1000 less the last ply for a win, and its negative for a loss."""
    if position.outcome:
        return position.ply - 1000
    children = [position.play(move) for move in position.legal_moves()]
    return max(-minimax(child) for child in [child for child in children if child.outcome] or children)
