"""What a page shows when an engine, the server or the network fails."""

import re
import shlex
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from support.runs import store_games
from support.server import serving

from .test_board import expect_game, pick, study
from .test_watch import NAMES, game

RAISING_BOT = """
from spline_protocol import run

def choose_move(position, search):
    raise ValueError("out of cheese")

run(choose_move)
"""


@contextmanager
def offline(page, troubles):
    page.context.set_offline(True)
    try:
        yield
    finally:
        page.context.set_offline(False)
    page.evaluate("0")
    troubles[:] = [trouble for trouble in troubles if "ERR_INTERNET_DISCONNECTED" not in trouble]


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


def test_an_engines_own_error_is_in_view_beside_try_again(tab, tmp_path):
    (bot := tmp_path / "bot.py").write_text(RAISING_BOT)
    with serving(tmp_path, "--engine", shlex.join([sys.executable, str(bot)])) as server:
        tab.goto(f"{server.url}/play#moves=1a1")
        expect(tab.locator("#trouble span")).to_have_text(re.compile(r"ValueError: out of cheese$"))
        for width, height in ((390, 720), (1366, 657)):
            tab.set_viewport_size({"width": width, "height": height})
            for part in ("#trouble span", "#retry"):
                expect(tab.locator(part)).to_be_in_viewport(ratio=0.99)
        tab.click("#trouble summary")
        expect(tab.locator("#trouble pre")).to_contain_text("To reproduce")
        tab.goto("about:blank")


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


def test_a_game_that_did_not_load_is_not_stood_in_for_and_comes_when_it_can(visit, results, troubles):
    store_games(results / "offline", NAMES, [*map(game, range(1, 9))])
    page = visit("/runs/offline#game=2")
    expect(page.locator("#game-title")).to_have_text("Game 2")
    with offline(page, troubles):
        page.click("[data-game='5']")
        expect(page.locator("#missing-game")).to_have_text("Game 5 did not load.")
        expect(page.locator("#replay")).to_be_hidden()
        page.select_option("[name=result]", "white")
        expect(page.locator("#game-count")).to_have_text("The list did not load")
        page.go_back()
        expect(page.locator("#trouble")).to_contain_text("Trying again")
    expect(page.locator("#game-title:visible")).to_have_text("Game 5")
    expect(page.locator("#trouble")).to_be_hidden()
    troubles[:] = [trouble for trouble in troubles if "ERR_INTERNET_DISCONNECTED" not in trouble]


def test_the_notice_of_one_failure_goes_with_the_next_success(visit, results):
    store_games(results / "hiccup", NAMES, [*map(game, range(1, 9))])
    page = visit("/runs/hiccup#game=2")
    page.route("**/games/5", lambda route: route.fulfill(json={"error": "A hiccup."}), times=1)
    page.click("[data-game='5']")
    expect(page.locator("#trouble")).to_have_text("A hiccup.")
    page.click("[data-game='6']")
    expect(page.locator("#trouble")).to_be_hidden()


def test_a_server_that_hangs_is_noticed(visit, results):
    page = visit("/")
    page.evaluate(
        "() => { const real = AbortSignal.timeout.bind(AbortSignal); AbortSignal.timeout = (ms) => real(ms / 4); }"
    )
    page.route("**/news?*", lambda route: None, times=1)
    expect(page.locator("#trouble")).to_contain_text("The server does not answer.")
    expect(page.locator("#trouble")).to_be_hidden()
