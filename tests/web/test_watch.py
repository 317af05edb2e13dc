"""Runs that grow while a browser shows them."""

from playwright.sync_api import expect

from spline_arena.store import RunWriter
from support.browser import fits_its_window
from support.runs import made_up_game, random_opening, store_games, tournament_of

NAMES = ["ant", "<img src=x onerror=alert(1)>", "c&t"]


def game(number, **more):
    white, black = NAMES[number % 3], NAMES[(number + 1) % 3]
    winner = "white" if number % 5 < 3 else "black"
    return made_up_game(number, white, black, winner, opening=random_opening(number % 9), seed=number % 4, **more)


def test_a_run_is_listed_and_fills_in_as_its_first_games_arrive(visit, results):
    page = visit("/", width=360)
    with RunWriter.create(results / "fresh", tournament_of(NAMES), [()]) as run:
        page.click(".runs >> text=fresh")
        expect(page.locator("#ratings")).to_be_visible()
        expect(page.locator("#games")).to_have_count(0)
        run.add([game(1), game(2, forfeit="time")])
        expect(page.locator("#game-count")).to_have_text("1–2 of 2")
        expect(page.locator("#forfeits details")).to_have_count(1)
        expect(page.locator("#time")).to_be_visible()
    assert (page.locator("img").count(), fits_its_window(page)) == (0, True)
    page.go_back()
    expect(page.locator(".runs li", has_text="fresh")).to_contain_text("2")


def test_new_games_leave_the_reader_in_place(visit, results):
    with RunWriter.create(results / "growing", tournament_of(NAMES), [()]) as run:
        run.add([*map(game, range(1, 30)), game(30, forfeit="crash")])
        page = visit("/runs/growing#game=7&ply=5&engine=ant")
        expect(page.locator("#game-count")).to_have_text("1–20 of 20")
        page.press("#forfeit-30 summary", "Enter")
        page.locator("#replay").scroll_into_view_if_needed()
        height = page.locator("#replay").bounding_box()["y"]
        run.add([*map(game, range(31, 60)), game(60, forfeit="time")])
        expect(page.locator("#game-count")).to_have_text("1–40 of 40")
    expect(page.locator(".facts")).to_contain_text("Games60")
    expect(page.locator("#forfeits details")).to_have_count(2)
    expect(page.locator("#forfeit-30[open] summary")).to_be_focused()
    assert page.text_content("#game-title") == "Game 7"
    assert page.text_content("#permalink").startswith("Ply 5 of")
    assert abs(page.locator("#replay").bounding_box()["y"] - height) < 2


def test_every_game_of_a_large_run_can_be_reached_filtered_and_analysed(visit, results):
    kinds = [game(number) for number in range(1, 16)]
    games = [kinds[number % 15]._replace(id=number + 1) for number in range(5000)]
    store_games(results / "large", NAMES, games)
    page = visit("/runs/large#game=4950&ply=6")
    expect(page.locator("#game-count")).to_have_text("4,901–4,950 of 5,000")
    expect(page.locator("#replay")).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#game-title")).to_have_text("Game 4951")
    for field, value in (("engine", NAMES[1]), ("opponent", NAMES[2]), ("result", "lost")):
        page.select_option(f"[name={field}]", value)
    lost = [
        game for game in games if {game.white, game.black} == {*NAMES[1:]} and getattr(game, game.winner) != NAMES[1]
    ]
    expect(page.locator("#game-count")).to_contain_text(f"of {len(lost):,}")
    page.evaluate("location.hash = '#game=5001'")
    expect(page.locator("#missing-game")).to_contain_text("no game 5001")
    page.evaluate("location.hash = '#game=12&ply=9'")
    expect(page.locator("#game-title")).to_have_text("Game 12")
    page.click("#analyse")
    expect(page.locator("#moves [aria-current]")).to_have_text(f"9{games[11].moves[8]}")
    expect(page.locator("#pyramid .ball")).to_have_count(9)


def test_the_projector_plays_the_newest_game_beside_the_table(visit, results):
    with RunWriter.create(results / "projected", tournament_of(NAMES), [()]) as run:
        page = visit("/runs/projected/projector")
        run.add([game(1), game(2)])
        expect(page.locator("#game-title")).to_have_text("Game 2")
        expect(page.locator(".kicker")).to_contain_text("2 games")
        page.wait_for_selector("#pyramid .ball >> nth=4")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
