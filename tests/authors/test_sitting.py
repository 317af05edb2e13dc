"""Human play with no terminal, as a server drives it: each request starts from the list of moves."""

import pytest

from spline_arena.engines.bundled import start_bundled
from spline_arena.engines.thinker import Thinker
from spline_arena.human.opponent import Opponent
from spline_arena.human.sitting import Sitting
from spline_arena.model.tournament import Limit
from spline_arena.support.errors import BadInput
from spline_rules import IllegalMove, Side, get_game


def test_a_game_goes_on_from_any_list_of_moves_and_prints_nothing(capfd):
    game = get_game()
    with Thinker(start_bundled("greedy", game)) as thinker:
        engine = Opponent(thinker, Limit(depth=2))
        sitting = Sitting(game, Side.WHITE, engine, engine, ["1A1", "1a2", "1b1", "1b3"])
        assert sitting.reply() is None
        sitting.play("1C1")
        with pytest.raises(IllegalMove, match="the engine's turn"):
            sitting.play("1d1")
        assert sitting.reply().move == "1d1"
        assert sitting.undo() == ("1c1", "1d1") and sitting.moves == ("1a1", "1a2", "1b1", "1b3")

        sitting = Sitting(game, Side.WHITE, engine, engine, [*sitting.moves, "1c1", "1d4"])
        sitting.play(sitting.hint().move)
        assert sitting.position.outcome.winner is Side.WHITE and sitting.hint() is sitting.reply() is None
        with pytest.raises(BadInput, match="move 2 is illegal"):
            Sitting(game, Side.BLACK, engine, engine, ["1a1", "1a1"])
    assert capfd.readouterr() == ("", "")
