import pytest

from spline_arena.formats.conclusion import Tie
from spline_arena.formats.knockout import TIE_BREAK_PAIRS, bracket
from spline_arena.store import RunReader
from support.runs import simulate_run


def knockout(folder, names, judge=None, **settings):
    skills = {name: -100 * seed for seed, name in enumerate(names)}
    return RunReader.open(simulate_run(folder, skills, judge, format="knockout", games=2, **settings))


@pytest.mark.parametrize("engines", [2, 3, 5, 8, 11])
def test_the_best_seeds_get_the_byes_and_meet_last(tmp_path, engines):
    names = "abcdefghijk"[:engines]
    run = knockout(tmp_path, names)
    rounds = bracket(run)
    byes = sorted(tie.winner for ties in rounds for tie in ties if tie.decided_by == "bye")
    assert byes == list(names[: 2 ** len(rounds) - engines])
    assert rounds[-1] == [Tie("a", "b", 2, 0, "a", "games")]
    assert run.count() == 2 * (engines - 1)


def test_a_tie_break_ends_with_the_first_decisive_pair_on_new_openings(tmp_path):
    run = knockout(tmp_path, "ab", lambda game_id, *_: "white" if game_id == 6 else "black")
    assert bracket(run) == [[Tie("a", "b", 2, 4, "b", "tie-break")]]
    assert [tuple(game.moves[:4]) for game in run.games()][::2] == run.openings()[:3]


def test_an_endless_tie_goes_to_the_better_seed(tmp_path):
    def judge(game_id, white, black):
        return "white" if (white, black) == ("d", "a") else "black"

    final = bracket(knockout(tmp_path, "abcd", judge))[-1]
    assert final == [Tie("d", "b", 1 + TIE_BREAK_PAIRS, 1 + TIE_BREAK_PAIRS, "b", "seed")]


def test_half_a_pair_decides_nothing(tmp_path):
    rounds = bracket(knockout(tmp_path, "abc", lambda *_: "black", stop_after=3))
    assert rounds == [[Tie("a", None, 0, 0, "a", "bye"), Tie("b", "c", 1, 2)], [Tie("a", None)]]
