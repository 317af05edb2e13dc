"""The review that "Analyse this game" opens, in a browser."""

import pytest
from playwright.sync_api import expect

from spline_arena.model.grades import Blunder, GameGrade
from spline_arena.model.records import GameRecord
from spline_arena.store import RunEditor
from support.runs import store_games

from .test_board import moves_in_address

# White could win on ply 7.
MISSED_WIN = ["1a1", "1a2", "1b1", "1b2", "1c1", "1c2", "1d4", "1d2"]
LEFT_OPEN = ["1a3", "1c2", "1b3", "1a1", "1c3", "1d3", "1b1", "1d4", "1c4", "2c3", "1c1", "1d2", "1a4", "1d1"]


@pytest.fixture(scope="module")
def stored(results):
    """Two games with an opening of six plies. Only the second is graded, with a blunder that no judge would find."""
    reports = ["info score cp 257", "info score mate 1"]
    games = [GameRecord(n, 1, "ant", "bee", MISSED_WIN, 6, "black", "line", [5, 5], reports) for n in (1, 2)]
    folder = store_games(results / "to review", ["ant", "bee"], games)
    blunders = [Blunder(7, "1d4", "1a4", 0.8, 0.3)]
    with RunEditor.reopen(folder) as run:
        run.add_grades([GameGrade(2, "ant", "bee", 7, 8, 2, 100, [], [], blunders, [0.8, 0.3, 0.0], "owl")])
    return "/runs/to%20review"


@pytest.mark.parametrize(
    ("moves", "note", "verdict"),
    [
        ("1d2,1d3,1b3,1c1,1b2,1c3,1d4,1b1,1a2,1c2,2c2,1c4", "Played: 1d4, a mistake.", "White throws away"),
        (",".join(LEFT_OPEN), "Played: 1a4, a quicker loss. Better: 1d1.", "1d1 holds out until ply 20"),
    ],
)
def test_a_lost_game_opens_on_the_losers_own_move(visit, moves, note, verdict):
    page = visit(f"/play#opponent=easy&as=white&moves={moves}")
    expect(page.locator("#state")).to_have_text("Easy wins.")
    page.click("#analyse")
    expect(page.locator("#prompt")).to_contain_text(note)
    expect(page.locator("#verdict")).to_contain_text(verdict)
    expect(page.locator("#errors [data-turning]")).to_have_attribute("aria-current", "true")
    assert "no mistakes" not in page.text_content("#grade")


def test_the_better_move_can_be_played_on(visit, server):
    moves = ["1a1", "1a2", "1b1", "1b2", "1a3", "1c2"]
    review = server.ask("/board/review", {"size": 3, "moves": moves}).json["review"]
    ply = review["turning"]
    better = next(error["better"][0] for error in review["errors"] if error["ply"] == ply)
    page = visit(f"/play?size=3#opponent=hard&as=white&moves={','.join(moves)}")
    expect(page.locator("#state")).to_have_text("Hard wins.")
    page.click("#analyse")
    expect(page.locator("#prompt")).to_have_text(f"Played: {moves[ply - 1]}, a mistake. Better: {better}.")
    expect(page.locator("#levels .ball")).to_have_count(ply - 1)
    for kind, move in (("played", moves[ply - 1]), ("better", better)):
        expect(page.locator(f"#{kind} .part")).to_have_attribute("data-cell", move)
    page.click("#errors a[data-ply='5']")
    expect(page.locator("#played code")).to_have_text("1a3")
    tried = page.text_content("#better code")
    page.click("#better")
    expect(page.locator("#back-to-game")).to_be_visible()
    assert moves_in_address(page) == [*moves[:4], tried]
    page.reload()
    page.click("#back-to-game")
    expect(page.locator("#played code")).to_have_text("1a3")
    assert moves_in_address(page) == moves
    page.click("#play-on")
    expect(page.locator("#state")).to_have_text("Your move.")
    assert (moves_in_address(page), page.input_value("#opponent")) == (moves[:4], "hard")


@pytest.mark.parametrize(("game", "kind", "better"), [(1, "mistake", "1d1"), (2, "blunder", "1a4")])
def test_a_stored_game_keeps_its_grade_or_is_graded_from_the_end_of_its_opening(visit, stored, game, kind, better):
    page = visit(f"{stored}#game={game}")
    expect(page.locator("#chances .own")).to_have_count(2)
    page.click("#to-review")
    expect(page.locator("#prompt")).to_have_text(f"Played: 1d4, a {kind}. Better: {better}.")
    expect(page.locator("#errors a")).to_have_text([f"7. 1d4 {kind}"])
    expect(page.locator("#chances .own")).to_have_count(2)


def test_a_game_with_no_turning_point_says_so_beside_the_board(visit):
    page = visit("/analyse?size=3#review=game&moves=1b2")
    expect(page.locator("#prompt")).to_contain_text("Graded: no mistakes.")
    expect(page.locator("#levels .ball")).to_have_count(1)


def test_the_server_lists_games_with_blunders_apart_from_those_with_mistakes(server, stored):
    def ids(query):
        return [game["id"] for game in server.ask(f"{stored}/games?{query}").json["games"]]

    assert [ids("result=blunder"), ids("result=blunder&engine=bee"), ids("result=mistake")] == [[2], [], []]
    assert [ids(f"result=blunder&engine=ant&opponent={name}") for name in ("bee", "ant")] == [[2], []]


def test_an_unfinished_game_is_reviewed_by_estimate_and_given_no_result(server):
    moves = ["1a1", "1d1", "1a2", "1d2", "1b1", "1d4"]
    review = server.ask("/board/review", {"game": "pylos", "moves": moves}).json["review"]
    assert review["proved"] > len(moves)
    assert all(0 < chance < 100 for chance in review["chances"])
    # Black has let White complete a square.
    assert (6, "blunder") in [(error["ply"], error["kind"]) for error in review["errors"]]
