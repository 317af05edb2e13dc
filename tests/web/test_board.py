"""Playing and analysing, in a browser."""

import re
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from playwright.sync_api import expect

from spline_rules import get_game
from support.browser import fits_its_window
from support.data import load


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
        in_view = page.eval_on_selector_all("#pyramid .target .reach", "all => all.map(n => n.getBoundingClientRect())")
        spots = [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in in_view]
        free = "([x, y]) => Boolean(document.elementFromPoint(x, y).closest('.target'))"
        if spot := next((spot for spot in spots if page.evaluate(free, spot)), None):
            page.touchscreen.tap(*spot)
        else:
            page.tap("#levels .target")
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
    pick(page, "1d1")
    expect(page.locator("#state")).to_have_text("You win!")


def test_a_failing_engine_is_reported_and_the_game_kept(visit, troubles):
    page = visit("/play#moves=1a1")
    expect(page.locator("#trouble")).to_contain_text("crashed")
    assert "502" in troubles.pop()
    page.select_option("#opponent", "novice")
    expect(page.locator("#moves a")).to_have_count(2)
    expect(page.locator("#trouble")).to_be_hidden()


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
    page.click("text=Place a red ball")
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
    page.click("#appraisals .loss")
    expect(page.locator("#moves a")).to_have_count(len(moves) + 1)
    page.go_back()
    expect(page.locator("#moves a")).to_have_count(len(moves))
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#pyramid .ball")).to_have_count(len(moves) - 1)
    page.click("#play-on")
    expect(page.locator("#state")).to_have_text("Your move.")
    assert moves_in_address(page) == moves[:-1]


def test_moves_with_no_proof_get_an_estimate(server):
    answer = server.ask("/board/analysis", {"game": "spargo", "moves": ["1b2"]}).json
    assert not answer["proven"]
    assert len(answer["moves"]) == 15
    assert all(move["words"].startswith("estimate") for move in answer["moves"])
