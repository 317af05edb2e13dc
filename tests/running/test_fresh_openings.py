from itertools import islice

import pytest

from spline_arena.books.openings import RunOpenings, choose_openings, read_book
from spline_arena.config.loader import load_config
from spline_arena.config.resolved import files_to_play_again
from spline_arena.formats.league import LeagueFormat
from spline_arena.model.events import ignore
from spline_arena.model.tournament import SprtSettings
from spline_arena.model.variation import up_to_symmetry
from spline_arena.ratings.table import rate
from spline_arena.running.lengthening import lengthen
from spline_arena.running.runner import Runner
from spline_arena.store import RunWriter
from spline_rules import get_game
from support.runs import MadeUpGames, distinct_openings, play_on, tournament_of

SPARGO = get_game("spargo")
BOOK = list(read_book("hard", SPARGO))


def positions(game, openings):
    return {up_to_symmetry(game.start().after(opening)) for opening in openings}


def white_wins(*_):
    return "white"


def openings_played(run):
    return [tuple(game.moves[: game.opening_plies]) for game in run.games()][::2]


def on_the_hard_book(folder, **settings):
    return RunWriter.create(folder, tournament_of("ab", game="spargo", openings="hard", **settings), BOOK)


@pytest.mark.parametrize(
    ("name", "size", "source", "count"),
    [
        ("spline", 4, "hard", 4000),
        ("spargo", 4, "hard", 1000),
        ("spline", 4, "random", 2500),
        ("spline", 3, "random", 500),
    ],
)
def test_openings_go_on_as_different_unfinished_positions(name, size, source, count):
    game, tournament = get_game(name, size), tournament_of("ab", game=name, size=size, openings=source)
    stored = choose_openings(read_book(source, game), game, 30, tournament.seed)
    openings = list(islice(RunOpenings(stored, tournament), count))
    assert openings[: len(stored)] == stored
    assert len(positions(game, openings)) == count
    assert not any(game.start().after(opening).outcome for opening in openings)
    assert RunOpenings(stored, tournament)[count - 1] == openings[-1]


def test_engines_that_repeat_themselves_go_on_to_fresh_openings_also_after_a_stop(tmp_path):
    with on_the_hard_book(tmp_path / "whole", games=500) as whole, on_the_hard_book(tmp_path / "cut", games=300) as cut:
        play_on(whole, white_wins, variety=1)
        play_on(cut, white_wins, stop_after=221, variety=1)
        lengthen(cut, 500, ignore)
        play_on(cut, white_wins, variety=1)
        assert rate([whole]).duplicates == 60
        assert len(positions(SPARGO, openings_played(whole))) == 220
        assert openings_played(cut) == openings_played(whole)


def test_engines_that_vary_their_play_go_round_the_book_again(tmp_path):
    with on_the_hard_book(tmp_path, games=560) as run:
        play_on(run, white_wins)
        assert openings_played(run) == (BOOK * 3)[:280]


def test_an_sprt_between_engines_that_repeat_themselves_reaches_a_verdict(tmp_path):
    with on_the_hard_book(tmp_path, format="sprt", games=10_000, sprt=SprtSettings(0, 5)) as run:
        test = play_on(run, lambda _, white, black: "white" if white == "a" else "black", variety=1).test
        assert (test.verdict, test.repeats) == ("H1", 30)


@pytest.mark.parametrize(("variety", "fresh"), [(1, True), (None, False)])
def test_a_league_goes_on_to_fresh_openings_only_between_engines_that_repeat_themselves(tmp_path, variety, fresh):
    with on_the_hard_book(tmp_path, format="league") as run:
        Runner(
            run, LeagueFormat(run, games=400), MadeUpGames(SPARGO, white_wins, None, variety), ignore
        ).play_to_the_end()
        different = len(positions(SPARGO, openings_played(run)))
        assert different > 175 if fresh else different == len(BOOK)


@pytest.mark.parametrize(("variety", "games"), [(1, 70), (None, 300)])
def test_a_users_book_is_never_added_to_and_the_run_stops_once_it_tells_no_more(tmp_path, variety, games):
    book = distinct_openings(5)
    with RunWriter.create(tmp_path, tournament_of("abc", games=300, openings="/my/book.txt"), book) as run:
        schedule = play_on(run, white_wins, variety=variety)
        assert (run.count(), run.finished, set(openings_played(run))) == (3 * games, True, set(book))
        assert bool(schedule.conclusion()) == (games < 300)
        assert schedule.longer_run_would_help(rate([run])) == (games == 300)


@pytest.mark.parametrize(("games", "keeps_the_name"), [(198, False), (200, True)])
def test_the_config_of_a_run_that_outlasts_its_book_still_names_that_book(tmp_path, games, keeps_the_name):
    tournament = tournament_of("ab", game="spargo", openings="hard", games=games)
    for name, text in files_to_play_again(tournament, BOOK).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    again, openings = load_config(tmp_path / "config.yaml")
    assert (again.openings == "hard", openings) == (keeps_the_name, BOOK)
