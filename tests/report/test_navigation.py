"""The address, the history and the keyboard, in a browser."""

import pytest
from playwright.sync_api import expect

from support.runs import made_up_game, random_opening, store_games

NAMES = ["alphabeta-depth-2", "alphabeta-depth-3", "a&b=c #1"]
LAST_CELL = "#crosstable tbody tr:first-child td:last-child"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pairings = [(white, black) for white in NAMES for black in NAMES if white != black]
    games = [
        made_up_game(
            number,
            *pairings[number % 6],
            "white" if number % 5 < 3 else "black",
            opening=random_opening(number),
            forfeit="crash" if number == 9 else None,
        )
        for number in range(1, 25)
    ]
    return store_games(tmp_path_factory.mktemp("run"), NAMES, games)


def entries(page):
    return page.evaluate("navigation.currentEntry.index")


def on_show(page):
    return [page.text_content(part) for part in ("#game-title", "#permalink", "#game-count")]


def test_back_returns_from_a_cell_to_the_same_place_and_forward_goes_again(open_report, folder):
    page = open_report(folder)
    page.locator(LAST_CELL).scroll_into_view_if_needed()
    before, height = on_show(page), page.evaluate("scrollY")
    page.click(LAST_CELL)
    expect(page.locator("#game-count")).to_have_text("1–8 of 8")
    after = on_show(page)
    page.go_back()
    expect(page.locator(LAST_CELL)).to_be_focused()
    assert (on_show(page), page.evaluate("scrollY")) == (before, height)
    page.go_forward()
    expect(page.locator("#game-count")).to_have_text("1–8 of 8")
    page.reload()
    assert on_show(page) == after


def test_an_arrow_after_forward_steps_the_game_and_moves_nothing(open_report, folder):
    page = open_report(folder)
    page.click(LAST_CELL)
    page.go_back()
    expect(page.locator(LAST_CELL)).to_be_focused()
    page.go_forward()
    expect(page.locator("#replay")).to_be_focused()
    height, ply = page.evaluate("scrollY"), page.text_content("#permalink")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#permalink")).not_to_have_text(ply)
    assert page.evaluate("scrollY") == height


def test_a_double_click_opens_the_game_that_it_began_on(open_report, folder):
    page = open_report(folder)
    page.evaluate("scrollTo(0, document.getElementById('games').offsetTop - 100)")
    page.eval_on_selector("#game-list", "list => list.scrollTop = 0")
    page.dblclick("[data-game='2']", delay=60)
    assert page.text_content("#game-title") == "Game 2"


def test_a_replays_verdict_is_in_a_small_laptops_window(open_report, folder):
    page = open_report(folder)
    page.set_viewport_size({"width": 1366, "height": 657})
    for link in ("nav >> text=Games", "[data-game='2']"):
        page.click(link)
        for part in ("#pyramid", "#result"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_phone_shows_the_chance_of_being_stronger(open_report, folder):
    page = open_report(folder, "#ratings", width=390)
    expect(page.locator("#ratings td[data-column=better_than_next]").first).to_be_in_viewport(ratio=0.99)


def test_every_jump_adds_an_entry_and_no_step_does(open_report, folder):
    page = open_report(folder)
    # Chromium keeps only 50 entries, which earlier tests may have used.
    page.context.new_cdp_session(page).send("Page.resetNavigationHistory")
    page.reload()
    first, featured = entries(page), on_show(page)
    page.click("nav >> text=Games")
    page.click("[data-game='7']")
    page.select_option("[name=result]", "white")
    assert entries(page) == first + 3
    for key in ("ArrowLeft", "Home", "ArrowDown", "ArrowLeft"):
        page.press("#game-list", key)
    page.click("#back")
    assert entries(page) == first + 3
    stepped = on_show(page)
    page.reload()
    assert on_show(page) == stepped
    page.go_back()
    expect(page.locator("[name=result]")).to_have_value("any")
    expect(page.locator("#game-title")).to_have_text("Game 7")
    page.go_back()
    expect(page.locator("#game-title")).to_have_text(featured[0])


def test_the_crosstable_and_its_games_are_reached_by_keyboard(open_report, folder):
    page = open_report(folder)
    for _ in range(12):
        page.keyboard.press("Tab")
        if page.locator("#crosstable td:focus").count():
            break
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    _, second, third = page.locator("#crosstable tbody .name").all_text_contents()
    expect(page.locator("#pairing")).to_contain_text(f"{second} against {third}")
    page.keyboard.press("Enter")
    expect(page.locator("[name=opponent]")).to_have_value(third)
    height, first = page.evaluate("scrollY"), page.text_content("#game-title")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#game-title")).not_to_have_text(first)
    page.keyboard.press("Home")
    expect(page.locator("#pyramid .ball")).to_have_count(0)
    assert page.evaluate("scrollY") == height


def test_the_arrows_leave_a_replay_that_is_off_screen_alone(open_report, folder):
    page = open_report(folder, "#game=1&ply=3")
    page.evaluate("scrollTo(0, 0)")
    page.keyboard.press("ArrowLeft")
    assert page.text_content("#permalink").startswith("Ply 3 of")


def test_a_line_of_the_history_is_chosen_by_keyboard(open_report, folder):
    page = open_report(folder)
    page.press("#history .chart", "ArrowDown")
    page.keyboard.press("ArrowDown")
    assert page.text_content("#highlighted") == page.locator("#ratings tbody .name").all_text_contents()[1]


def test_a_filter_that_nothing_passes_shows_no_game(open_report, folder):
    page = open_report(folder)
    for field in ("engine", "opponent"):
        page.select_option(f"[name={field}]", label=NAMES[0])
    expect(page.locator("#game-count")).to_have_text("No game matches")
    expect(page.locator("#replay")).to_be_hidden()
    page.go_back()
    expect(page.locator("#replay")).to_be_visible()


@pytest.mark.parametrize("fragment", ["#game=x&ply=-1", "#result=constructor", "#engine=%E0&result=won", "#%"])
def test_a_mangled_address_breaks_nothing(open_report, folder, fragment):
    page = open_report(folder, fragment)
    page.select_option("[name=engine]", label=NAMES[2])
    expect(page.locator("#replay")).to_be_visible()


@pytest.mark.parametrize("width", [360, 820])
def test_a_narrow_window_cuts_no_name_and_hides_no_figure(open_report, folder, width):
    page = open_report(folder, f"#engine={NAMES[0]}&opponent={NAMES[1]}", width=width)
    cut = "all => all.filter(node => node.scrollWidth > node.clientWidth).map(node => node.textContent)"
    hidden = "all => all.filter(node => !node.checkVisibility()).map(node => node.textContent)"
    assert page.eval_on_selector_all(".name, #filters bdi", cut) == []
    assert page.eval_on_selector_all("th, td, td small, #game-list small", hidden) == []
    assert page.locator("#filters bdi").all_text_contents() == [*NAMES[:2], "Any"]
    too_wide = page.eval_on_selector_all(".scrolls", cut)
    assert page.locator(".scroll-hint").count() == len(too_wide)
    assert too_wide or width == 820


def test_going_to_another_section_keeps_the_game_and_the_filter(open_report, folder):
    page = open_report(folder, f"#game=9&ply=3&engine={NAMES[1]}")
    expect(page.locator("#game-title")).to_have_text("Game 9")
    chosen = on_show(page)
    for link, place in [
        ("nav >> text=Crosstable", "#crosstable"),
        ("nav >> text=Games", "#games"),
        ("#forfeit-report a", "#forfeit-9"),
    ]:
        page.click(link)
        expect(page.locator(place)).to_be_focused()
        expect(page.locator(place)).to_be_in_viewport()
        assert on_show(page) == chosen
    page.reload()
    assert on_show(page) == chosen


def test_a_run_with_no_rated_game_still_shows_its_games(open_report, tmp_path):
    page = open_report(store_games(tmp_path / "run", NAMES, [made_up_game(1, NAMES[0], NAMES[0], "white")]))
    expect(page.locator("#game-count")).to_have_text("1–1 of 1")
