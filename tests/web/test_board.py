"""Entering moves on the board, and analysing them, in a browser."""

import re
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from playwright.sync_api import expect

from support.data import load


def moves_in_address(page):
    return "".join(parse_qs(urlsplit(page.evaluate("location.href")).fragment).get("moves", [])).split(",")


def targets(page, view="#levels"):
    return sorted(page.eval_on_selector_all(f"{view} .target", "all => all.map(node => node.dataset.target)"))


def pick(page, *cells):
    for cell in cells:
        page.click(f"#levels [data-target='{cell}']")


def expect_game(page, moves, state):
    expect(page.locator("#state")).to_have_text(state)
    expect(page.locator("#levels .ball")).to_have_count(len(moves))
    expect(page.locator("#moves a")).to_have_count(len(moves))
    assert moves_in_address(page) == moves


def study(visit, game, moves):
    page = visit(f"/analyse?game={game}#moves={quote(','.join(moves))}")
    expect(page.locator("#state")).to_contain_text("to move")
    return page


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
