"""Playing and analysing, in a browser."""

import re
import shlex
import sys
from contextlib import contextmanager
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from playwright.sync_api import expect

from spline_arena.report.steps import move_data
from spline_rules import get_game
from support.browser import fits_its_window
from support.data import load
from support.server import serving

RAISING_BOT = """
from spline_protocol import run

def choose_move(position, search):
    raise ValueError("out of cheese")

run(choose_move)
"""


def moves_in_address(page):
    return "".join(parse_qs(urlsplit(page.evaluate("location.href")).fragment).get("moves", [])).split(",")


def targets(page, view="#levels"):
    return sorted(page.eval_on_selector_all(f"{view} .target", "all => all.map(node => node.dataset.target)"))


def pick(page, *cells):
    for cell in cells:
        page.click(f"#levels [data-target='{cell}']")


def study(visit, game, moves):
    page = visit(f"/analyse?game={game}#moves={quote(','.join(moves))}")
    expect(page.locator("#state")).to_contain_text("to move")
    return page


def test_a_newcomer_finishes_a_game_by_tapping_the_pyramid_of_a_phone(visit):
    page = visit("/play?size=3#opponent=novice", width=360)
    expect(page.locator("#rules")).to_contain_text("You win by")
    assert fits_its_window(page)
    while True:
        expect(page.locator("#state")).to_have_text(re.compile("Your move|win"))
        position = get_game("spline", 3).start().after(filter(None, moves_in_address(page)))
        if position.outcome:
            break
        assert targets(page) == targets(page, "#pyramid") == sorted(position.legal_moves())
        page.tap("#pyramid .target .spot")
        page.wait_for_selector(f"#moves a >> nth={position.ply}", state="attached")
    assert page.text_content("#state") == ("You win!" if position.outcome.winner == "white" else "Novice wins.")
    page.tap("#again")
    expect(page.locator("#pyramid .ball")).to_have_count(0)
    page.go_back()
    expect(page.locator("#pyramid .ball")).to_have_count(position.ply)


def test_black_plays_by_keyboard_reloads_and_takes_back(visit):
    page = visit("/play#opponent=easy&as=black&moves=1d4")
    page.press("#levels [tabindex='0']", "ArrowRight")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("#moves a")).to_have_count(3)
    expect(page.locator("#levels .target:focus")).to_have_count(1)
    moves = moves_in_address(page)
    assert moves[:2] == ["1d4", "1b2"]
    page.reload()
    expect(page.locator("#pyramid .ball")).to_have_count(3)
    assert (moves_in_address(page), page.input_value("#side")) == (moves, "black")
    page.press("#undo", "Enter")
    expect(page.locator("#pyramid .ball")).to_have_count(1)
    expect(page.locator("#undo")).to_be_disabled()


def test_a_hint_shows_the_move_that_wins(visit):
    page = visit("/play#opponent=easy&moves=1a1,1a2,1b1,1b2,1c1,1c2")
    expect(page.locator("#state")).to_have_text("Your move.")
    page.click("#hint")
    expect(page.locator("#levels .better")).to_have_attribute("data-cell", "1d1")
    page.click("#levels .better")
    expect(page.locator("#state")).to_have_text("You win!")


def test_a_failing_engine_is_reported_and_the_game_kept(visit, troubles):
    page = visit("/play#moves=1a1")
    expect(page.locator("#trouble")).to_contain_text("crashed")
    assert "502" in troubles.pop()
    page.click("#trouble button")
    expect(page.locator("#trouble")).to_be_hidden()
    page.click("#retry")
    expect(page.locator("#trouble")).to_contain_text("crashed")
    assert "502" in troubles.pop()
    page.select_option("#opponent", "novice")
    expect(page.locator("#moves a")).to_have_count(2)
    expect(page.locator("#trouble")).to_be_hidden()


@pytest.mark.parametrize("size", [(390, 720), (1366, 657)])
def test_an_engines_own_error_is_in_view_beside_try_again(tab, tmp_path, size):
    (bot := tmp_path / "bot.py").write_text(RAISING_BOT)
    with serving(tmp_path, "--engine", shlex.join([sys.executable, str(bot)])) as server:
        tab.set_viewport_size({"width": size[0], "height": size[1]})
        tab.goto(f"{server.url}/play#moves=1a1")
        expect(tab.locator("#trouble span")).to_have_text(re.compile(r"ValueError: out of cheese$"))
        for part in ("#trouble span", "#retry"):
            expect(tab.locator(part)).to_be_in_viewport(ratio=0.99)
        tab.click("#trouble summary")
        expect(tab.locator("#trouble pre")).to_contain_text("To reproduce")
        tab.goto("about:blank")


def test_an_engine_is_offered_only_in_the_games_that_it_plays(server):
    offered = ["engine:bot.py" in server.ask(f"/play?game={game}").text for game in ("spline", "pylos")]
    assert offered == [True, False]


def test_undo_takes_back_a_part_of_a_turn_and_then_a_move(visit):
    moves = ["1a1", "1d1", "1a2", "1d2", "1b1", "1d4"]
    page = visit(f"/play?game=pylos#opponent=novice&moves={','.join(moves)}")
    pick(page, "1b2")
    expect(page.locator("#levels .ball")).to_have_count(7)
    for left in (moves, moves[:4]):
        page.click("#undo")
        expect_game(page, left, "Your move.")


def test_undo_brings_back_the_game_that_new_game_cleared(visit):
    moves = ["1a1", "1a2", "1b1", "1b2"]
    page = visit(f"/play#opponent=novice&moves={','.join(moves)}")
    expect_game(page, moves, "Your move.")
    page.click("#new-game")
    expect(page.locator("#levels .ball")).to_have_count(0)
    page.click("#undo")
    expect_game(page, moves, "Your move.")


@pytest.mark.parametrize("way", [(0, 40), (40, 0)])
def test_a_drag_plays_no_ball(visit, way):
    page = study(visit, "spline", ["1a1"])
    box = page.locator("#pyramid [data-target='1c3'] .spot").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + way[0], y + way[1], steps=4)
    page.mouse.up()
    pick(page, "1b1")
    expect_game(page, ["1a1", "1b1"], "White to move.")


def test_the_arrows_reach_every_marked_cell(visit):
    page = study(visit, "spline", ["1c1", "1d2", "1c4", "1c3", "1b2", "1a4", "1a2"])
    expect(page.locator("#values button").first).to_be_visible()
    page.press("#levels [tabindex='0']", "ArrowLeft")
    reached = set()
    for _ in targets(page):
        reached.add(page.get_attribute("#levels .target:focus", "data-target"))
        page.keyboard.press("ArrowRight")
    assert sorted(reached) == targets(page)


def test_a_lift_is_guided_and_can_be_cancelled(visit):
    page = study(visit, "spline-plus", ["1a1", "1b1", "1a2", "1b2", "1d4", "2a1"])
    at_first = targets(page)
    pick(page, "1a1")
    expect(page.locator("#prompt")).to_have_text("Now put it down.")
    page.keyboard.press("Escape")
    assert targets(page) == at_first
    pick(page, "1a1", "1d1")
    expect(page.locator("#last-move")).to_have_text("White plays 1a1-1d1 · 1 ball drops")


def test_a_red_ball_comes_before_ones_own(visit):
    page = study(visit, "spire", [])
    page.get_by_label("Place a red ball", exact=True).click()
    pick(page, "1b2")
    expect(page.locator("#prompt")).to_have_text("Now place a white ball.")
    pick(page, "1c3")
    expect(page.locator("#pyramid .ball")).to_have_count(2)
    page.reload()
    expect(page.locator("#moves a")).to_have_text("1r1b2+1c3")


@pytest.mark.parametrize(("picks", "move"), [(["1a1"], "1b2x1a1"), (["1a1", "1b2"], "1b2x1b2x1a1")])
def test_one_ball_or_two_are_taken_back(visit, picks, move):
    page = study(visit, "pylos", ["1a1", "1d1", "1a2", "1d2", "1b1", "1d4"])
    pick(page, "1b2")
    expect(page.locator("#prompt")).to_have_text("Now take back a white ball.")
    pick(page, *picks)
    if len(picks) == 1:
        page.click("#choices >> text=Done")
    expect(page.locator("#last-move")).to_contain_text(f"plays {move} ")


def test_the_solver_marks_each_move_and_the_reader_tries_one_and_plays_on(visit):
    solved = next(row for row in load("spline4_solved") if len(row["moves"]) >= 12 and row["winning"])
    moves, winning = solved["moves"], sorted(solved["winning"])
    page = study(visit, "spline", moves)
    expect(page.locator("#value")).to_contain_text("wins with best play")
    marked = page.eval_on_selector_all("#levels .target.win", "all => all.map(node => node.dataset.target).sort()")
    assert marked == winning
    assert page.locator("#levels .target.loss").count() == len(targets(page)) - len(winning)
    page.click("#values .loss")
    expect(page.locator("#moves a")).to_have_count(len(moves) + 1)
    page.go_back()
    expect(page.locator("#moves a")).to_have_count(len(moves))
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#pyramid .ball")).to_have_count(len(moves) - 1)
    page.click("#play-on")
    expect(page.locator("#state")).to_have_text("Your move.")
    assert moves_in_address(page) == moves[:-1]


def test_moves_that_are_reflections_of_each_other_get_the_same_estimate_in_plain_words(server):
    answer = server.ask("/board/analysis", {"game": "spargo", "size": 6}).json
    assert not answer["proven"]
    assert "White's chances" in answer["summary"]
    shown = {value["move"]: (value["sign"], value["words"], value["merit"]) for value in answer["moves"]}
    assert len(shown) == 36
    for twins in (["1a1", "1a6", "1f1", "1f6"], ["1b1", "1a2", "1e6", "1f2"], ["1c3", "1d4", "1c4"]):
        assert len({shown[move] for move in twins}) == 1
    for sign, words, _ in shown.values():
        assert re.fullmatch(r"\d?[05]% (about even|(well )?(ahead|behind))", f"{sign} {words}")


BLACK_LOSES = "1a1,1a2,1b1,1b2,1c1,1c2,1d1"


def settings(page):
    return page.input_value("#side"), page.input_value("#opponent")


def test_colour_and_opponent_are_kept_through_analysis_and_a_change_of_game(visit):
    page = visit(f"/play#opponent=hard&as=black&moves={BLACK_LOSES}")
    expect(page.locator("#state")).to_have_text("Hard wins.")
    page.click("#to-analyse")
    expect(page.locator("#moves a")).to_have_count(7)
    page.click("#moves a:nth-child(5)")
    expect(page.locator("#state")).to_have_text("Black to move.")
    pick(page, "1d1")
    expect(page.locator("#state")).to_have_text("White to move.")
    page.click("#play-on")
    expect(page.locator("#state")).to_have_text("Your move.")
    assert (settings(page), moves_in_address(page)[5], len(moves_in_address(page))) == (("black", "hard"), "1d1", 7)
    page.select_option("#board-choice", label="Pylos 4×4")
    expect(page.locator("#rules h2")).to_contain_text("Pylos")
    expect(page.locator("#moves a")).to_have_count(1)
    assert settings(page) == ("black", "hard")


def test_an_opponent_who_is_not_on_offer_is_not_replaced_in_silence(visit):
    page = visit("/play#opponent=class/bot-v1")
    expect(page.locator("#state")).to_have_text("Your move.")
    expect(page.locator("#trouble")).to_contain_text("There is no opponent class/bot-v1")


@pytest.mark.parametrize(("menu", "choice"), [("#side", "white"), ("#opponent", "novice")])
def test_other_settings_after_a_loss_start_another_game(visit, menu, choice):
    page = visit(f"/play#opponent=hard&as=black&moves={BLACK_LOSES}")
    expect(page.locator("#state")).to_have_text("Hard wins.")
    page.select_option(menu, choice)
    expect(page.locator("#state")).to_have_text("Your move.")
    assert page.locator("#moves a").count() <= 1
    page.go_back()
    expect(page.locator("#state")).to_have_text("Hard wins.")


@pytest.mark.parametrize(
    ("game", "moves", "move", "parts", "words"),
    [
        ("spire", "", "r1b2+1c3", ["1b2", "1c3"], "place a red ball on 1b2, then place a white ball on 1c3"),
        ("pylos", "1a1,1d1,1a2,1d2,1b1,1d4", "1b2x1a1", ["1b2", "1a1"], "then take back the white ball on 1a1"),
    ],
)
def test_a_hint_numbers_the_parts_of_a_turn_and_leads_through_them(visit, game, moves, move, parts, words):
    page = visit(f"/play?game={game}#opponent=novice&moves={moves}")
    expect(page.locator("#state")).to_have_text("Your move.")
    # The adviser's choice varies, so the test makes it.
    hint = move_data(get_game(game).start().after(filter(None, moves.split(","))), move)
    page.route("**/board/hint", lambda route: route.fulfill(json=hint), times=1)
    page.click("#hint")
    expect(page.locator("#last-move")).to_contain_text(words)
    for number, cell in enumerate(parts, start=1):
        expect(page.locator("#prompt")).to_contain_text(f"ball on {cell}.")
        for view in ("#levels", "#pyramid"):
            expect(page.locator(f"{view} .better[data-cell='{cell}'] text")).to_have_text(str(number))
        page.click(f"#pyramid .better[data-cell='{cell}']")
    if game == "pylos":
        expect(page.locator("#prompt")).to_have_text("Hint: end your turn here.")
        page.click("#choices >> text=Done")
    expect(page.locator("#moves")).to_contain_text(move)


@contextmanager
def offline(page, troubles):
    page.context.set_offline(True)
    try:
        yield
    finally:
        page.context.set_offline(False)
    page.evaluate("0")
    troubles[:] = [trouble for trouble in troubles if "ERR_INTERNET_DISCONNECTED" not in trouble]


def expect_game(page, moves, state):
    expect(page.locator("#state")).to_have_text(state)
    expect(page.locator("#levels .ball")).to_have_count(len(moves))
    expect(page.locator("#moves a")).to_have_count(len(moves))
    assert moves_in_address(page) == moves


def test_a_move_or_a_hint_that_fails_changes_nothing(visit, troubles):
    moves = ["1a1", "1a2", "1b1", "1b2"]
    page = visit(f"/play#opponent=novice&moves={','.join(moves)}")
    expect_game(page, moves, "Your move.")
    with offline(page, troubles):
        for selector in ("#hint", "#levels [data-target='1d4']", "#undo"):
            page.click(selector)
            expect(page.locator("#trouble")).to_have_text("The server does not answer.")
            expect_game(page, moves, "Your move.")
            expect(page.locator("#last-move")).to_have_text("Black plays 1b2")
    page.click("#undo")
    expect_game(page, moves[:2], "Your move.")
    expect(page.locator("#trouble")).to_be_hidden()
    expect(page.locator("#retry")).to_be_hidden()


def test_a_move_that_fails_in_analysis_leaves_the_turn_with_the_same_side(visit, troubles):
    page = study(visit, "spline", ["1a1"])
    with offline(page, troubles):
        pick(page, "1b1")
        expect(page.locator("#trouble")).to_be_visible()
        expect_game(page, ["1a1"], "Black to move.")
    pick(page, "1c1")
    expect_game(page, ["1a1", "1c1"], "White to move.")


def test_an_address_that_cannot_be_loaded_shows_no_other_position(visit, troubles):
    page = study(visit, "spline", ["1a1"])
    with offline(page, troubles):
        page.evaluate("location.hash = '#moves=1b1,1b2'")
        expect(page.locator("#state")).to_have_text("This position did not load.")
        assert page.locator("#levels .ball, #levels .target, #moves a").count() == 0
    page.click("#retry")
    expect_game(page, ["1b1", "1b2"], "White to move.")


@pytest.mark.parametrize(("place", "rest"), [("play", "1b"), ("play", "1c%2"), ("analyse", "1a1,1c1")])
def test_a_link_with_a_bad_move_shows_the_game_before_it(visit, place, rest):
    page = visit(f"/{place}#opponent=novice&moves=1A1,1b1,{rest}")
    expect(page.locator("#trouble")).to_contain_text("Move 3 of this link cannot be played")
    expect_game(page, ["1a1", "1b1"], re.compile("Your move|White to move"))


def test_moves_are_read_as_they_are_typed(visit):
    page = visit("/analyse?game=spire#moves=r1b2+1c3, 1a1 1d4,")
    expect(page.locator("#moves a")).to_have_count(3)
    assert moves_in_address(page) == ["r1b2+1c3", "1a1", "1d4"]
    expect(page.locator("#trouble")).to_be_hidden()


def test_the_arrows_still_step_after_a_click_on_a_cell(visit):
    page = study(visit, "spline", ["1a1"])
    pick(page, "1b1")
    expect(page.locator("#levels .ball")).to_have_count(2)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#levels .ball")).to_have_count(1)
