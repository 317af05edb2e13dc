"""The charts and tables, in a browser."""

import pytest
from playwright.sync_api import expect

from spline_arena.formats.knockout import bracket
from spline_arena.formats.sprt import Sprt
from spline_arena.formats.swiss import swiss_standings
from spline_arena.model.records import Fault
from spline_arena.ratings.table import rate
from spline_arena.store import RunReader
from spline_arena.support.text import printable
from support.browser import fits_its_window
from support.runs import HOSTILE_NAMES, made_up_game, simulate_run, store_games

SKILLS = {"weak": 18, "strong": 32, "middling": 25}
PHONE = 360
MARKUP = "</script></pre></title><!--<img src=x onerror=alert(1)>{{7*7}}"


def rows(page, section):
    script = "rows => rows.map(row => [...row.querySelectorAll(':scope > :not(.plot)')].map(c => c.textContent))"
    return page.eval_on_selector_all(f"{section} tbody tr", script)


def share(page, selector, attribute):
    return [float(node.get_attribute(attribute).rstrip("%")) for node in page.locator(selector).all()]


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    return simulate_run(tmp_path_factory.mktemp("league"), SKILLS, games=20)


def test_the_tables_agree_with_the_ratings(open_report, league):
    with RunReader.open(league) as run:
        ratings = rate([run])
    page, standings = open_report(league), ratings.standings
    assert [[row[1], row[2], *row[4:7]] for row in rows(page, "#ratings")] == [
        [s.name, f"{s.mu:.1f} ± {2 * s.sigma:.1f}", "40", str(s.total.wins), str(s.total.losses)] for s in standings
    ]
    score = ratings.crosstable["strong", "middling"]
    assert rows(page, "#crosstable")[0][2] == f"{score.share:.0%}{score.wins}–{score.losses}"
    assert rows(page, "#colours") == [
        [s.name, *(f"{side.share:.0%} {side.wins}–{side.losses}" for side in (s.as_white, s.as_black))]
        for s in standings
    ]
    expect(page.locator(".headline")).to_contain_text("strong is rated highest, with")
    expect(page.locator("#history polyline")).to_have_count(3)
    expect(page.locator("#unfinished, #forfeits, #mistakes, #outcome")).to_have_count(0)


def test_the_error_bars_stand_where_the_axis_says(open_report, league):
    with RunReader.open(league) as run:
        standings = rate([run]).standings
    page = open_report(league)
    low, *_, high = map(float, page.locator("#ratings thead text").all_text_contents())
    unit = (high - low) / 100
    starts = [low + x * unit for x in share(page, "#ratings .interval", "x")]
    widths = [width * unit for width in share(page, "#ratings .interval", "width")]
    assert starts == pytest.approx([s.mu - 2 * s.sigma for s in standings], abs=0.01)
    assert widths == pytest.approx([4 * s.sigma for s in standings], abs=0.01)


def test_time_goes_to_the_engine_that_moved_after_an_odd_opening(open_report, tmp_path):
    game = made_up_game(1, "slow", "quick", "white", opening=("1a1",))
    times = [2_000_000 if move % 2 else 30 for move in range(len(game.times_us))]
    page = open_report(store_games(tmp_path, ["slow", "quick"], [game._replace(times_us=times)]))
    assert [row[1:] for row in rows(page, "#time")] == [["2 s", "2 s"], ["30 µs", "30 µs"]]


@pytest.mark.parametrize("format", ["knockout", "swiss", "sprt"])
def test_hostile_and_long_text_stays_text_and_fits_a_phone(open_report, tmp_path, format):
    names = [MARKUP, "W" * 100, *HOSTILE_NAMES][: 2 if format == "sprt" else None]
    settings = {"name": MARKUP + "M" * 30, "format": format, "games": 2, "variety": 2}
    page = open_report(simulate_run(tmp_path, dict.fromkeys(names, 25), **settings), width=PHONE)
    expected = sorted(map(printable, names))
    assert sorted(page.locator("#ratings .name").all_text_contents()) == expected
    assert sorted(page.locator("[name=engine] option").all_text_contents()[1:]) == expected
    assert page.title().startswith(MARKUP)
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert fits_its_window(page)


def test_forfeits_are_counted_and_the_first_of_each_kind_reported(open_report, tmp_path):
    fault = Fault("bad", MARKUP, "signal 11", f"{MARKUP}\n\x1b[31m", ("< " + "x" * 900,), "printf 'go' | ./bad")
    crashes = [made_up_game(n, "good", "bad", "white", forfeit="crash")._replace(fault=fault) for n in range(1, 9)]
    late = made_up_game(9, "good", "bad", "black", forfeit="time")
    page = open_report(store_games(tmp_path, ["good", "bad"], [*crashes, late]), width=PHONE)
    assert rows(page, "#forfeits") == [["good", "1", "0", "0"], ["bad", "0", "0", "8"]]
    assert page.locator("summary small").all_text_contents() == ["Game 1", "Game 2", "Game 3", "Game 9"]
    report = page.locator("#forfeits pre").first.text_content()
    assert all(part in report for part in (MARKUP, "signal 11", "\\x1b[31m", fault.reproduce))
    page.press("summary", "Enter")
    assert fits_its_window(page)
    page.click("text=Replay game 1")
    expect(page.locator("#result")).to_contain_text(MARKUP)
    page.evaluate("location.hash = '#game=9'")
    expect(page.locator("#permalink")).to_have_text("Ply 0 of 0")
    page.click("#forfeit-report a")
    expect(page.locator("#forfeit-9 pre")).to_be_in_viewport()
    page.evaluate("location.hash = '#game=8'")
    expect(page.locator("#forfeit-report")).to_contain_text("arena show RUN 8")


@pytest.mark.parametrize("format", ["knockout", "swiss", "sprt"])
def test_a_run_with_no_games_says_so(open_report, tmp_path, format):
    page = open_report(simulate_run(tmp_path, {"a": 25, "b": 25}, format=format, stop_after=0))
    expect(page.locator("#unfinished")).to_be_visible()
    expect(page.locator("#ratings .notes")).to_contain_text("No games")
    expect(page.locator("#games")).to_have_count(0)


def test_an_sprt_shows_its_verdict_and_a_path_that_ends_beyond_the_bound(open_report, tmp_path):
    folder = simulate_run(tmp_path, {"new": 30, "old": 25}, format="sprt", games=2000)
    with RunReader.open(folder) as run:
        steps = len(Sprt(run).test.path)
    page = open_report(folder)
    expect(page.locator(".headline")).to_contain_text("H1 accepted")
    points = [point.split(",") for point in page.get_attribute("#outcome polyline", "points").split()]
    upper, lower = share(page, "#outcome line.bound", "y1")
    assert len(points) == steps
    assert float(points[-1][1]) <= upper < float(points[0][1]) < lower


def test_a_knockout_shows_its_bracket(open_report, tmp_path):
    folder = simulate_run(tmp_path, SKILLS, format="knockout", games=10)
    with RunReader.open(folder) as run:
        winners = [tie.winner for ties in bracket(run) for tie in ties]
    page = open_report(folder)
    assert page.locator(".round h3").all_text_contents() == ["Semi-finals", "Final"]
    assert page.locator(".through .name").all_text_contents() == winners
    assert page.locator(".tie i").all_text_contents() == ["bye"]
    expect(page.locator(".headline")).to_have_text("strong won the knockout.")


def test_a_large_swiss_shows_its_standings(open_report, tmp_path):
    skills = {f"engine-{number}": number / 4 for number in range(40)}
    folder = simulate_run(tmp_path, skills, format="swiss", games=2, rounds=2, variety=2)
    with RunReader.open(folder) as run:
        table = [[row.name, f"{row.points:g}"] for row in swiss_standings(run)]
    page = open_report(folder)
    assert [row[1:3] for row in rows(page, "#outcome")] == table
    expect(page.locator("#crosstable tbody tr")).to_have_count(40)
    assert fits_its_window(page)


def test_the_theme_follows_the_system_until_it_is_switched(open_report, league):
    def is_dark(page):
        return page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    assert not is_dark(open_report(league, scheme="light"))
    page = open_report(league, scheme="dark")
    assert is_dark(page)
    page.press("#theme", "Enter")
    assert not is_dark(page)
    page.reload()
    assert not is_dark(page)
    page.evaluate("localStorage.clear()")
