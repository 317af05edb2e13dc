"""A game against an engine, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from spline_arena.report.steps import move_data
from spline_rules import get_game
from support.browser import fits_its_window

from .test_board import expect_game, moves_in_address, pick, targets

BLACK_LOSES = "1a1,1a2,1b1,1b2,1c1,1c2,1d1"


def settings(page):
    return page.input_value("#side"), page.input_value("#opponent")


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


def test_an_engine_is_offered_only_in_the_games_that_it_plays(server):
    offered = ["engine:bot.py" in server.ask(f"/play?game={game}").text for game in ("spline", "pylos")]
    assert offered == [True, False]


def test_an_opponent_who_is_not_on_offer_is_not_replaced_in_silence(visit):
    page = visit("/play#opponent=class/bot-v1")
    expect(page.locator("#state")).to_have_text("Your move.")
    expect(page.locator("#trouble")).to_contain_text("There is no opponent class/bot-v1")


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


@pytest.mark.parametrize(("menu", "choice"), [("#side", "white"), ("#opponent", "novice")])
def test_other_settings_after_a_loss_start_another_game(visit, menu, choice):
    page = visit(f"/play#opponent=hard&as=black&moves={BLACK_LOSES}")
    expect(page.locator("#state")).to_have_text("Hard wins.")
    page.select_option(menu, choice)
    expect(page.locator("#state")).to_have_text("Your move.")
    assert page.locator("#moves a").count() <= 1
    page.go_back()
    expect(page.locator("#state")).to_have_text("Hard wins.")
