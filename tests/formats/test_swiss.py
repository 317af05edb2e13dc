from collections import Counter

import pytest

from spline_arena.formats.swiss import swiss_standings
from spline_arena.store import RunReader
from support.runs import simulate_run


def swiss(folder, engines, spread=1, games=2, **settings):
    skills = {f"e{number}": 25 - spread * number for number in range(engines)}
    return RunReader.open(simulate_run(folder, skills, format="swiss", games=games, **settings))


@pytest.mark.parametrize(
    ("engines", "rounds", "expected_rounds"),
    [
        (2, None, 1),
        (3, None, 2),
        (8, None, 3),
        (9, None, 4),
        (6, 3, 3),
        (6, 4, 4),
        (6, 5, 5),
        (7, 7, 7),
        (10, 5, 5),
        (81, 4, 4),
    ],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_no_rematch_and_no_second_bye(tmp_path, engines, rounds, expected_rounds, seed):
    run = swiss(tmp_path, engines, rounds=rounds, seed=seed)
    assert [game.id for game in run.games()] == list(range(1, expected_rounds * (engines // 2) * 2 + 1))
    for row in swiss_standings(run):
        assert len(set(row.opponents)) == len(row.opponents) == expected_rounds


def test_a_large_field_is_paired_in_blocks_as_well_as_a_small_one(tmp_path):
    table = swiss_standings(swiss(tmp_path, 128, spread=100, rounds=3, variety=1))
    assert Counter(row.points for row in table) == {3: 16, 2: 48, 1: 48, 0: 16}
    assert table[0].opponents == ["e64", "e32", "e16"]


def test_winners_meet_winners(tmp_path):
    table = swiss_standings(swiss(tmp_path, 8, spread=100))
    assert [row.points for row in table] == [3, 2, 2, 2, 1, 1, 1, 0]
    assert table[0] == ("e0", 3, 5, 6, ["e4", "e2", "e1"])


def test_the_bye_goes_to_the_lowest_and_is_a_point(tmp_path):
    rows = {row.name: row for row in swiss_standings(swiss(tmp_path, 5, spread=100, rounds=2))}
    assert {name: row.opponents.index(None) for name, row in rows.items() if None in row.opponents} == {
        "e4": 0,
        "e3": 1,
    }
    assert rows["e4"].points == 1


def test_a_level_match_is_half_a_point(tmp_path):
    assert [row.points for row in swiss_standings(swiss(tmp_path, 2, judge=lambda *_: "black"))] == [0.5, 0.5]


def test_forced_rematches_are_spread_evenly_and_get_new_openings(tmp_path):
    run = swiss(tmp_path, 3, rounds=6)
    assert all(set(Counter(row.opponents).values()) == {2} for row in swiss_standings(run))
    assert len({(game.white, game.black, *game.moves[:4]) for game in run.games()}) == 12


def test_an_unfinished_round_does_not_count(tmp_path):
    assert {len(row.opponents) for row in swiss_standings(swiss(tmp_path, 4, stop_after=7))} == {1}
