"""Human play with no terminal, as a server drives it: each request starts from the list of moves."""

import pytest

from spline_arena.client.bundled import start_bundled
from spline_arena.client.searcher import Searcher
from spline_arena.human import HumanGame, Opponent
from spline_arena.model.tournament import Limit
from spline_arena.support.errors import BadInput
from spline_rules import IllegalMove, Side, get_game


def test_a_game_goes_on_from_any_list_of_moves_and_prints_nothing(capfd):
    game = get_game()
    with Searcher(start_bundled("greedy", game)) as searcher:
        engine = Opponent(searcher, Limit(depth=2))
        played = HumanGame(game, Side.WHITE, engine, engine, ["1A1", "1a2", "1b1", "1b3"])
        assert played.reply() is None
        played.play("1C1")
        with pytest.raises(IllegalMove, match="the engine's turn"):
            played.play("1d1")
        assert played.reply().move == "1d1"
        assert played.undo() == ("1c1", "1d1") and played.moves == ("1a1", "1a2", "1b1", "1b3")

        played = HumanGame(game, Side.WHITE, engine, engine, [*played.moves, "1c1", "1d4"])
        played.play(played.hint().move)
        assert played.position.outcome.winner is Side.WHITE and played.hint() is played.reply() is None
        with pytest.raises(BadInput, match="move 2 is illegal"):
            HumanGame(game, Side.BLACK, engine, engine, ["1a1", "1a1"])
    assert capfd.readouterr() == ("", "")
