import json

import pytest

from spline_arena.model.tournament import SprtSettings
from spline_arena.store import RunReader, RunWriter
from support.cli import arena
from support.runs import by_skill, play_on, simulate_run

FIELD = dict.fromkeys("abcdefg", 25)
SETTINGS = {
    "round-robin": (FIELD, {"games": 2}),
    "gauntlet": (FIELD, {"games": 2}),
    "swiss": (FIELD, {"games": 2}),
    "knockout": (FIELD, {"games": 2}),
    "sprt": ({"a": 30, "b": 25}, {"games": 200, "sprt": SprtSettings(0, 80)}),
}


def simulate(folder, name, **more):
    skills, settings = SETTINGS[name]
    return simulate_run(folder, skills, format=name, **settings, **more)


@pytest.mark.parametrize("name", SETTINGS)
def test_a_run_resumed_after_every_game_equals_an_unbroken_one(tmp_path, name):
    unbroken = list(RunReader.open(simulate(tmp_path / "unbroken", name)).games())
    with RunWriter.reopen(simulate(tmp_path / "broken", name, stop_after=0)) as run:
        for _ in range(len(unbroken) + 2):
            schedule = play_on(run, by_skill(SETTINGS[name][0]), stop_after=1)
        assert list(run.games()) == unbroken
        assert schedule.decided or schedule.planned_games() == len(unbroken)


@pytest.mark.parametrize("name", ["swiss", "knockout"])
def test_a_game_missing_before_finished_ones_is_played_as_it_was(tmp_path, name):
    unbroken = list(RunReader.open(simulate(tmp_path / "unbroken", name)).games())
    for lost in unbroken[:6]:
        with RunWriter.reopen(simulate(tmp_path / str(lost.id), name, stop_after=0)) as run:
            run.add([game for game in unbroken[:6] if game != lost])
            play_on(run, by_skill(FIELD))
            assert list(run.games()) == unbroken


def test_a_gauntlet_is_the_first_engine_against_the_rest(tmp_path):
    pairings = [game.white + game.black for game in RunReader.open(simulate(tmp_path, "gauntlet")).games()]
    assert pairings == [pairing for other in "bcdefg" for pairing in (f"a{other}", f"{other}a")]


@pytest.mark.parametrize(
    ("name", "key", "words"),
    [("swiss", "swiss", "after 3 of 3 rounds"), ("knockout", "bracket", "Winner: "), ("sprt", "sprt", "H1 accepted")],
)
def test_ratings_shows_the_outcome(tmp_path, name, key, words):
    folder = simulate(tmp_path, name)
    assert words in arena("ratings", folder).stdout
    assert json.loads(arena("ratings", folder, "--format", "json").stdout)[key]
