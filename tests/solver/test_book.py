import json
import signal

import pytest

from spline_arena.books import mining
from spline_arena.books.book_file import Book
from spline_arena.books.mining import Duel, LostGames, RandomPositions, Recipe, Trap, is_quiet, recipe_for
from spline_arena.books.openings import find_book, read_book
from spline_arena.books.players import BookPlayer
from spline_arena.model.tournament import Limit
from spline_arena.model.variation import Variation, up_to_symmetry
from spline_arena.solving.solver import SolverClient
from spline_rules import get_game
from support.cli import arena
from support.data import ROOT
from support.processes import Family, wait_until
from support.runs import made_up_game, store_games

SPLINE = get_game()
RANDOM, PERFECT = (BookPlayer(name, Limit(depth=30)) for name in ("random", "perfect"))
BUNDLED = [("spline", 4, 1000), ("spline", 5, 500), ("spline-plus", 4, 200), ("spargo", 4, 99), ("spire", 4, 500)]


def bundled(game):
    return ROOT / "configs" / "books" / f"{game.name}-{game.size}.txt"


def mine(test, count, seed=1, game=SPLINE, plies=range(8, 12), patience=12):
    return list(mining.mine(game, Recipe(RandomPositions(plies, 4), (test,), patience), count, seed))


def all_won(game, openings):
    with SolverClient(game) as solver:
        return all(solver.solve(Variation(game.start().after(moves), moves)).value == "win" for moves in openings)


@pytest.mark.parametrize(("name", "size", "count"), BUNDLED)
def test_a_bundled_book_follows_its_recipe(name, size, count):
    game = get_game(name, size)
    positions = [game.start().after(opening) for opening in Book(bundled(game), game)]
    assert len(set(map(up_to_symmetry, positions))) == len(positions) == count
    assert all(is_quiet(position) and position.ply in recipe_for(game).candidates.plies for position in positions)
    assert bundled(game).read_text().startswith(f"# arena book --game {name} --size {size} --count {count} --seed")


@pytest.mark.parametrize(("name", "size", "step"), [("spline", 4, 1), ("spline", 5, 10), ("spire", 4, 20)])
def test_the_side_to_move_has_a_win_in_a_solved_book(name, size, step):
    game = get_game(name, size)
    assert all_won(game, Book(bundled(game), game)[::step])


def test_the_6x6_book_holds_distinct_late_wins_for_white_and_the_other_keeps_its_name(tmp_path):
    game = get_game("spline", 6)
    openings = list(Book(bundled(game), game))
    assert len({up_to_symmetry(game.start().after(moves)) for moves in openings}) == len(openings) > 100
    assert all(len(moves) >= recipe_for(game).candidates.earliest_ply and len(moves) % 2 == 0 for moves in openings)
    assert all_won(game, [moves for moves in openings if len(moves) >= 58])
    assert len(read_book(find_book("spline-6-by-play", game, tmp_path), game)) == 200


def test_only_turns_and_reflections_share_a_key():
    def key(moves):
        return up_to_symmetry(SPLINE.start().after(moves.split()))

    assert key("1a1 1b1") == key("1d4 1d3") == key("1a1 1a2") != key("1b1 1a1")
    assert len({key(move) for move in SPLINE.start().legal_moves()}) == 3


def test_a_red_ball_is_no_other_colour_in_a_mirror():
    def key(moves):
        return up_to_symmetry(get_game("spire").start().after(moves.split()))

    assert key("r1a1+1b1 1c3") == key("r1d4+1d3 1b2") != key("r1b1+1a1 1c3") != key("r1c3+1a1 1b1")


def test_a_threat_by_either_side_is_not_quiet():
    moves = ["1a1", "1b1", "1a2", "1c2", "1a3", "1d3"]
    assert [is_quiet(SPLINE.start().after(moves[:plies])) for plies in (4, 5, 6)] == [True, False, False]


def test_a_seed_gives_one_book_and_a_longer_book_starts_with_a_shorter():
    trap = Trap((BookPlayer("mcts", Limit(nodes=5)),))
    openings = mine(trap, 6, patience=1000)
    assert all_won(SPLINE, openings)
    assert mine(trap, 3, patience=1000) == openings[:3] != mine(trap, 3, seed=2, patience=1000)


def test_perfect_play_falls_into_no_trap_and_loses_no_duel():
    assert mine(Trap((RANDOM, PERFECT)), 1) == []
    assert mine(Duel(((RANDOM, PERFECT),)), 1) == mine(Duel(((PERFECT, PERFECT),)), 1) == []
    assert len(mine(Duel(((PERFECT, RANDOM),)), 3)) == 3


def test_mining_ends_when_the_board_has_no_more():
    found = mine(Trap((RANDOM,)), 10, game=get_game("spline", 3), plies=range(1, 2), patience=50)
    assert len(found) == 2  # A corner and an edge; the centre wins for White.


@pytest.mark.parametrize("board", [("spline-plus", 4), ("spire", 4)])
def test_the_command_in_the_heading_mines_the_book_again(tmp_path, board):
    path = tmp_path / "book.txt"
    arena("book", "--game", board[0], "--size", board[1], "--count", 1, "--seed", 3, "--output", path)
    assert len(Book(path, get_game(*board))) == 1
    assert arena(*path.read_text().splitlines()[0].split()[2:]).stdout == path.read_text()


def test_the_openings_of_lost_games_are_won_for_white():
    recipe = Recipe(LostGames(RANDOM, RANDOM, 6), (Duel(((PERFECT, RANDOM),)), Trap((RANDOM,))), patience=50)
    openings = list(mining.mine(SPLINE, recipe, 4, seed=1))
    assert len(set(openings)) == 4 and all_won(SPLINE, openings)
    assert all(len(opening) >= 6 and len(opening) % 2 == 0 for opening in openings)


def test_a_run_gives_the_position_before_each_losers_last_mistake(tmp_path):
    games = [made_up_game(n, "a", "b", ("white", "black")[n % 2], opening=("1a1",)) for n in range(1, 13)]
    again, forfeited = games[0]._replace(id=13), made_up_game(14, "a", "b", "white", opening=("1b2",), forfeit="crash")
    run = store_games(tmp_path / "run", "ab", [*games, again, forfeited])
    grades = json.loads(arena("grade", run, "--format", "json").stdout)["games"]
    expected = []
    for game, grade in zip(games, grades, strict=False):
        plies = [m["ply"] for m in grade["mistakes"] if m["engine"] != getattr(game, game.winner)]
        expected += [tuple(game.moves[: ply - 1]) for ply in plies[-1:]]
    assert f"Wrote {len(expected)} openings to" in arena("book", run, "--output", tmp_path / "book.txt").stderr
    assert list(Book(tmp_path / "book.txt", SPLINE)) == expected != []
    assert arena("book", run, "--count", 2).stdout.splitlines()[2:] == [" ".join(line) for line in expected[:2]]
    assert "--seed has no effect with a RUN" in arena("book", run, "--seed", 2, code=2).stderr


def test_a_file_is_never_overwritten_and_a_bad_path_is_refused_at_once(tmp_path):
    path = tmp_path / "book.txt"
    path.write_text("1a1\n")
    assert "already exists" in arena("book", "--output", path, code=2).stderr
    assert path.read_text() == "1a1\n"
    assert "cannot write" in arena("book", "--output", tmp_path / "missing" / "book.txt", code=2).stderr


def test_ctrl_c_leaves_no_engine_and_no_empty_file(tmp_path):
    family, path = Family(), tmp_path / "book.txt"
    with family.arena("book", "--output", path) as process:
        wait_until(lambda: family.alive("spline_engine"))
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130
    assert not path.exists() or Book(path, SPLINE)
    wait_until(lambda: not family.alive())
