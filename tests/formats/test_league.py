from collections import Counter
from contextlib import suppress
from statistics import fmean

import pytest

from spline_arena.formats.league import LeagueFormat
from spline_arena.model.engine_record import EngineRecord
from spline_arena.model.events import ignore
from spline_arena.model.tournament import EngineSpec
from spline_arena.ratings.table import rate
from spline_arena.running.runner import Runner
from spline_arena.store import RunEditor, RunWriter
from support.runs import SPLINE, MadeUpGames, Stopped, by_skill, distinct_openings, tournament_of

BOOK = distinct_openings(150)
SKILLS = {"weak": 19, "middling": 25, "strong": 31, "far": 70} | {f"bot-v{n}": 28 + 5 * n for n in range(1, 9)}


def new_league(folder, founders, book=BOOK):
    return RunWriter.create(folder, tournament_of(founders, format="league"), book)


def add(run, name):
    run.add_engine(EngineRecord(name, EngineSpec(name, ("none",)), arrived=run.started, family=name.partition("-")[0]))


def play(run, judge=None, stop_after=None, **bounds):
    league, games = LeagueFormat(run, **bounds), MadeUpGames(SPLINE, judge or by_skill(SKILLS), stop_after, variety=1)
    with suppress(Stopped):
        Runner(run, league, games, ignore).play_to_the_end()
    return league


def ratings_of(run):
    return {row.name: row for row in rate([run]).standings}


def opponents_of(name, games):
    return Counter(game.black for game in games if game.white == name)


def test_newcomers_are_placed_and_then_play_stops(tmp_path):
    with new_league(tmp_path, ["weak", "middling", "strong"]) as run:
        add(run, "bot-v1")
        assert [place.standing.name for place in play(run).placements()] == ["bot-v1", "strong", "middling", "weak"]
        before = run.last_id()
        assert (play(run).placements(), run.last_id()) == ([], before)

        add(run, "bot-v2")
        [place] = play(run).placements()
        games = list(run.games(after=before))
        assert all("bot-v2" in (game.white, game.black) for game in games)
        assert (place.rank, place.ranked, place.placed) == (1, 5, True)
        row = place.standing
        assert (row.name, row.total.games) == ("bot-v2", len(games))
        assert (row.previous, row.mu) == ("bot-v1", ratings_of(run)["bot-v2"].mu)
        assert row.better_than_previous > 0.99
        opponents = opponents_of("bot-v2", games)
        assert opponents["bot-v1"] + opponents["strong"] > 0.8 * opponents.total()
        assert opponents["weak"]

        games = list(run.games())
        assert max(Counter((game.white, game.black, *game.moves[:4]) for game in games).values()) == 1
        for first, second in zip(games[::2], games[1::2], strict=True):
            assert (first.white, first.black, first.moves[:4]) == (second.black, second.white, second.moves[:4])


def test_equal_entries_meet_the_whole_field_and_luck_is_not_locked_in(tmp_path):
    names, squares = [f"copy-{number}" for number in range(20)], []
    for seed in 2, 3:
        with new_league(tmp_path / str(seed), names) as run:
            play(run, by_skill(dict.fromkeys(names, 25), seed), games=1200)
            table = rate([run])
        squares += [((row.mu - 25) / row.sigma) ** 2 for row in table.standings]
        assert len(table.crosstable) > 0.6 * 20 * 19
    assert 0.5 < fmean(squares) < 1.7


def test_so_many_more_games_are_played_and_an_odd_number_leaves_pairs_whole(tmp_path):
    with new_league(tmp_path, ["weak", "middling"]) as run:
        for games, total in (7, 7), (10, 17), (0, 17):
            league = play(run, games=games)
            assert run.count() == league.planned_games() == total
        assert sum(rate([run]).match.pairs) == 8


def test_an_interrupted_match_is_finished_first_and_counts(tmp_path):
    with new_league(tmp_path, ["weak", "middling", "strong"]) as run:
        play(run, stop_after=51)
        play(run, games=29)
        assert [game.id for game in run.games()] == list(range(1, 81))
        assert run.unfinished_matches() == []


def test_time_bounds_a_play(tmp_path):
    with new_league(tmp_path, ["weak", "middling"]) as run:
        play(run, seconds=0)
        assert run.count() == 0


def test_matches_planned_ahead_allow_for_those_under_way(tmp_path):
    with new_league(tmp_path, ["weak", "middling", "strong", "bot-v1"]) as run:
        league, matches = LeagueFormat(run), []
        while planned := league.next_matches():
            run.add_matches(planned)
            matches += planned
        games = Counter(name for match in matches for name in [match.first, match.second] * match.games)
        assert len(games) == 4
        assert max(games.values()) < 1.3 * min(games.values()) < 600


def test_entries_arrive_and_retire_during_play(tmp_path):
    def judge(game_id, white, black):
        if game_id == 40:
            with RunEditor.reopen(tmp_path) as editor:
                add(editor, "bot-v1")
                editor.decide("retire", ["weak"])
        return by_skill(SKILLS)(game_id, white, black)

    with new_league(tmp_path, ["weak", "middling", "strong"]) as run:
        play(run, judge, games=100)
        assert {game.white for game in run.games(after=48)} == {"middling", "strong", "bot-v1"}
        assert ratings_of(run)["weak"].rank == 4


@pytest.mark.parametrize("founders", [["weak", "middling"], []])
def test_stronger_arrivals_do_not_lower_a_rating(tmp_path, founders):
    with new_league(tmp_path, founders) as run:
        for name in "strong", "bot-v1", "bot-v2":
            add(run, name)
        play(run)
        before = ratings_of(run)
        for name in [*founders, "strong"]:
            run.decide("retire", [name])
        for version in range(3, 9):
            add(run, f"bot-v{version}")
        play(run, games=500)
        after = ratings_of(run)
        assert after["bot-v8"].mu > after["bot-v2"].mu + 20
        assert all(abs(after[name].mu - row.mu) < max(0.3, row.sigma / 2) for name, row in before.items())
        assert rate([run]).anchor == (None if founders else "strong")


def test_an_entry_that_wins_or_only_repeats_every_game_does_not_play_for_ever(tmp_path):
    with new_league(tmp_path, ["weak", "far"], book=[()]) as run:
        assert [place.placed for place in play(run).placements()] == [True, True]
        assert run.count() < 410


@pytest.mark.parametrize("founders", [[], ["weak"]])
def test_too_small_a_field_plays_nothing(tmp_path, founders):
    with new_league(tmp_path, founders) as run:
        assert (play(run, games=10).placements(), run.count()) == ([], 0)
        assert [row.rank for row in rate([run]).standings] == [None] * len(founders)
