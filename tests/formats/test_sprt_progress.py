import random
from statistics import mean

import pytest

from spline_arena.formats.sprt import Sprt
from spline_arena.model.tournament import SprtSettings
from spline_arena.ratings.sprt import SequentialTest
from spline_arena.store import RunReader
from support.runs import made_up_pair, simulate_run

ROOM_FOR_THE_CLOCK = len("| 10:00 ")


@pytest.mark.parametrize("counts", [(2, 0, 5, 0, 3), (3, 0, 4, 0, 3), (11, 0, 24, 0, 15), (0, 0, 0, 0, 5)])
def test_the_forecast_is_the_mean_wait_if_the_results_go_on_as_they_began(counts):
    so_far = [half_points for half_points, count in enumerate(counts) for _ in range(count)]
    waits = []
    for seed in range(80):
        test, chooser = SequentialTest(SprtSettings(0, 70)), random.Random(seed)
        for half_points in random.Random(1).sample(so_far, len(so_far)):
            test.add(made_up_pair(test.pairs, half_points))
        forecast = test.pairs_to_go()
        while not test.stop:
            test.add(made_up_pair(test.pairs, chooser.choice(so_far)))
        waits.append(test.pairs - len(so_far))
    assert forecast == pytest.approx(mean(waits), rel=0.25)


@pytest.mark.parametrize(("games", "end"), [(10_000, " to go"), (62, "no end in sight")])
def test_the_progress_has_the_score_the_elo_and_a_forecast_in_one_line(tmp_path, games, end):
    with RunReader.open(
        simulate_run(tmp_path, {"new": 24, "old": 25}, format="sprt", games=games, stop_after=60)
    ) as run:
        sprt = Sprt(run)
        wins = sum(getattr(game, game.winner) == "new" for game in run.games())
        line = sprt.progress(60).activity
    assert line.startswith(f"60 games: {wins / 60:.1%}, Elo {sprt.test.elo.elo:+.0f} ±") and line.endswith(end)
    assert len(line.replace("60 games", "9,999 games")) + ROOM_FOR_THE_CLOCK <= 80
