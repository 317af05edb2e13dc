import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spline_arena.books.book_file import CHECKED_AT_ONCE, Book
from spline_arena.books.openings import choose_openings, find_book, read_book
from spline_arena.support.errors import BadInput
from spline_rules import get_game
from support.cli import arena, games_of
from support.runs import made_up_game, store_games

SPLINE = get_game()
OPENINGS = [("1a1", "1b1", "1c1"), ("1b2", "1c3")]
FEN = "wb..wb........../........./..../. w"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(text, game=SPLINE):
        path.write_text(text, encoding="utf-8")
        return Book(path, game)

    path = tmp_path_factory.mktemp("books") / "book.txt"
    return read


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Each opening twice. In game 1 the engines said all that they can, and some that they should not."""
    games = [made_up_game(number, "a", "b", "white", opening=OPENINGS[(number - 1) // 2]) for number in range(1, 5)]
    silent = [None] * (len(games[0].reports) - 3)
    reports = ["info depth 7 score cp 35 nodes 48211 pv 1d4 1c3", "info score mate -3 nodes 5 pv 1a2 } 1a3"]
    games[0] = games[0]._replace(reports=[*reports, "info score cp -120 upperbound", *silent], cpu_us=(70, 80))
    return store_games(tmp_path_factory.mktemp("run"), "ab", games)


def test_what_the_engines_said_is_in_every_form_of_a_game(run):
    said, unsaid, *_ = games_of(run)
    assert said["searches"][:3:2] == [{"depth": 7, "nodes": 48211, "pv": ["1d4", "1c3"]}, None]
    assert (said["cpu_us"], unsaid["searches"]) == ({"white": 70, "black": 80}, [None] * len(unsaid["scores"]))
    movetext = " ".join(arena("games", run, "--format", "pgn").stdout.split("\n\n")[1].split())
    comments = ['+0.35/7 0.001s, n=48211, pv="1d4 1c3"', '-M3 0.001s, n=5, pv="1a2"', "<=-1.20 0.001s"]
    assert re.findall(r"{(.*?)}", movetext) == comments and "} 3... " in movetext
    assert "score cp 35, depth 7, 48,211 nodes)\nExpects: 1d4 1c3\n" in arena("show", run, 1).stdout


def test_the_arenas_own_pgn_gives_each_opening_once(read, run):
    pgn = arena("games", run, "--format", "pgn").stdout
    assert list(read(pgn)) == list(read(f"```pgn\n{pgn}```\n")) == OPENINGS
    with pytest.raises(BadInput, match=":1: this game is spline on size 4, not spline on size 5"):
        read(pgn, get_game("spline", 5))
    with pytest.raises(BadInput, match="say where its opening stops"):
        read(re.sub(r"\[OpeningPlies.*\n", "", pgn))


@pytest.mark.parametrize(
    "text",
    [
        '[Event "?"]\n\n1.1a1! {best;\n(by test} 1b1 $1 (1... 1d4 (1... 1d3) 2. 1c1) 2. 1c1 * ; end\n'
        '\n[Event ""]\n1b2 1c3',
        "```text\n1a1 1b1 1c1\n1b2 1c3\n```\n",
        ",,,\n1. 1a1 1b1 2. 1c1 *\n3.\n \n1b2 1c3 1-0",
    ],
)
def test_books_as_people_write_them(read, text):
    assert list(read(text)) == OPENINGS


@pytest.mark.parametrize(
    "text",
    [f"1a1\n{FEN}\n{FEN}\n", "\nrnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", f'\n[FEN "{FEN}"]\n\n1c1 *'],
)
def test_a_book_of_fens_is_told_once_why_it_needs_moves(read, text):
    with pytest.raises(BadInput, match=r"^\S*book.txt:2: this opening is a FEN, .* engines are sent the whole game.*$"):
        read(text)


def test_a_bad_line_far_down_a_long_book_is_refused_when_it_is_drawn(read):
    book = read("1a1\n" * CHECKED_AT_ONCE + "2a1\n")
    with pytest.raises(BadInput, match=f"book.txt:{CHECKED_AT_ONCE + 1}: move 1 is illegal"):
        choose_openings(book, SPLINE, CHECKED_AT_ONCE, seed=1)


@pytest.mark.parametrize("length", [21, 100, 5000])
def test_a_seed_chooses_the_sample_that_it_always_has(length):
    book = [(str(number),) for number in range(length)]
    assert choose_openings(book, SPLINE, 20, seed=7) == Random(7).sample(book, length)[:84]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(['[OpeningPlies "', '[A "', '"]', "1a1", "1b2", "2", ".", *"\n\n {}();#/²"])))
def test_any_text_is_read_or_refused(read, pieces):
    try:
        openings = list(read("".join(pieces)))
    except BadInput as error:
        assert re.search(r"book.txt:\d+: ", str(error))
    else:
        assert openings and all(not SPLINE.start().after(opening).outcome for opening in openings)


def test_a_bundled_book_is_named_in_a_config_unless_a_file_has_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(read_book(find_book("spline-4", SPLINE, tmp_path), SPLINE)) == 1000
    (tmp_path / "spline-4").write_text("1a1\n")
    assert list(read_book(find_book("spline-4", SPLINE, tmp_path.relative_to(tmp_path)), SPLINE)) == [("1a1",)]
