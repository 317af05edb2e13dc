from hypothesis import strategies as st

from spline_rules import get_game

BOARDS = [("spline", 3), ("spline", 4), ("spline", 5), ("spline", 6), ("spline-plus", 4)]
OTHER_BOARDS = [("pylos", 4), ("spire", 4), ("spargo", 4), ("spargo", 5), ("spargo", 6)]


@st.composite
def games_in_progress(draw, boards=BOARDS):
    """A position, perhaps a finished one, and the moves that led to it."""
    position = get_game(*draw(st.sampled_from(boards))).start()
    random, moves = draw(st.randoms(use_true_random=True)), []
    for _ in range(draw(st.integers(0, 3 * position.game.size**2))):
        if position.outcome:
            break
        moves.append(random.choice(position.legal_moves()))
        position = position.play(moves[-1])
    return position, moves
