"""Runs that grow while a browser shows them."""

import re
import shutil
from contextlib import ExitStack, closing

from playwright.sync_api import expect

from spline_arena.formats import format_of
from spline_arena.model.engine_record import EngineRecord
from spline_arena.model.failure import Failure
from spline_arena.model.tournament import TunedOption
from spline_arena.store import RunWriter
from spline_rules import get_game
from support.browser import fits_its_window
from support.cli import arena
from support.processes import wait_until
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


def test_more_tabs_than_a_browser_has_connections_all_follow(visit, results, server):
    with RunWriter.create(results / "popular", tournament_of(NAMES), [()]) as run, ExitStack() as tabs:
        run.add([game(1)])
        pages = [visit("/runs/popular")]
        for _ in range(6):
            pages.append(tabs.enter_context(closing(pages[0].context.new_page())))
            pages[-1].goto(f"{server.url}/runs/popular")
        # Where nothing has changed, the reader is told to come back, and keeps no connection meanwhile.
        with pages[-1].expect_response(lambda answer: "/news" in answer.url and "wait" in answer.json()):
            pass
        run.add([game(2)])
        for page in pages:
            expect(page.locator("#game-count")).to_have_text("1–2 of 2")


def test_a_tuning_counts_its_self_play_and_says_what_is_rated(visit, results):
    option = TunedOption("Aim", "float", 0.5, 0, 1)
    tuning = tournament_of(["tuned", "start"], format="tuning", tune=(option,), games=60, check=4)

    def play(run, pairs):
        for _ in range(pairs):
            run.add_matches(matches := format_of(run).next_matches())
            for match in matches:
                one, other = match.first_id, match.first_id + 1
                crash = "crash" if one in (5, 61) else None
                # The higher Aim wins, as a tuning that moves nothing has no check.
                aims = [float(dict(options).get("Aim", 0.5)) for options in (match.first_options, match.second_options)]
                winners = ("white", "black") if aims[0] > aims[1] else ("black", "white")
                run.add([made_up_game(one, match.first, match.second, winners[0], forfeit=crash, seed=1)])
                run.add([made_up_game(other, match.second, match.first, winners[1], seed=2)])

    with RunWriter.create(results / "tuning", tuning, [random_opening(number) for number in range(2)]) as run:
        play(run, 2)
        page = visit("/runs/tuning")
        expect(page.locator("#game-count")).to_have_text("1–4 of 4")
        play(run, 1)
        expect(page.locator(".facts")).to_contain_text(re.compile(r"Games6 0 rated\s*Forfeits1"))
        play(run, 28)
        run.set_finished(True)
    expect(page.locator(".facts")).to_contain_text(re.compile(r"Games64 4 rated\s*Forfeits2"))
    expect(page.locator("#forfeits .lead")).to_contain_text("2 games ended in a forfeit")
    expect(page.locator("#ratings .lead")).to_contain_text("4 of the 64 games")
    page.click("#later")
    expect(page.locator("#game-count")).to_have_text("51–64 of 64")
    expect(page.locator("#trouble")).to_be_hidden()


def test_the_open_game_follows_its_grade(visit, results):
    rules = get_game(size=3)
    games = [made_up_game(number, "ant", "bee", "white", rules=rules) for number in (1, 2)]
    folder = store_games(results / "graded", ["ant", "bee"], games, size=3)
    page = visit("/runs/graded#game=2&ply=3")
    expect(page.locator("#grade")).to_have_text("Not graded.")
    arena("grade", folder)
    expect(page.locator("#grade")).not_to_have_text("Not graded.")
    expect(page.locator("#game-list b span")).to_have_count(2)
    expect(page.locator("#mistakes")).to_be_visible()
    assert page.text_content("#permalink").startswith("Ply 3 of")


def test_new_games_do_not_undo_a_turn_of_the_lists_page(visit, results):
    with RunWriter.create(results / "turning", tournament_of(NAMES), [()]) as run:
        run.add([*map(game, range(2, 60))])
        page, held = visit("/runs/turning#game=2"), []
        expect(page.locator("#game-count")).to_have_text("1–50 of 58")
        page.route("**/games?offset=50", lambda route: held.append(route), times=1)
        page.click("#later")
        run.add([game(60)])
        expect(page.locator(".facts")).to_contain_text("Games59")
        held[0].continue_()
        expect(page.locator("#game-count")).to_have_text("51–59 of 59")


def test_the_list_keeps_the_open_game_in_place_as_earlier_games_arrive(visit, results):
    with RunWriter.create(results / "drifting", tournament_of(NAMES), [()]) as run:
        run.add([*map(game, range(101, 131))])
        page = visit("/runs/drifting#game=120")
        row = page.locator("#game-list [aria-current]")
        height = row.bounding_box()["y"] - page.locator("#game-list").bounding_box()["y"]
        run.add([*map(game, range(1, 61))])
        expect(page.locator("#game-count")).to_have_text("51–90 of 90")
        expect(row).to_have_attribute("data-game", "120")
        assert abs(row.bounding_box()["y"] - page.locator("#game-list").bounding_box()["y"] - height) < 2


def test_a_run_that_stops_says_so_until_it_is_resumed(visit, results, server):
    def listed_as_playing():
        return [run["playing"] for run in server.ask("/api/runs").json["runs"] if run["name"] == "halting"]

    with RunWriter.create(results / "halting", tournament_of(NAMES), [()]) as run:
        run.add([game(1)])
        page = visit("/runs/halting")
        expect(page.locator("#stopped")).to_have_count(0)
        wait_until(lambda: listed_as_playing() == [True])
    expect(page.locator("#stopped")).to_contain_text("arena resume")
    wait_until(lambda: listed_as_playing() == [False], 20)
    with RunWriter.reopen(results / "halting"):
        expect(page.locator("#stopped")).to_have_count(0)


def test_a_voided_game_leaves_the_page(visit, results):
    with RunWriter.create(results / "voiding", tournament_of(NAMES), [()]) as run:
        run.add([game(1), game(2), game(3, forfeit="time")])
        page = visit("/runs/voiding#game=3")
        expect(page.locator("#game-title")).to_have_text("Game 3")
        run.void_games([3], "the machine was busy")
    expect(page.locator("#missing-game")).to_have_text("Game 3 has been voided.")
    expect(page.locator("#game-count")).to_have_text("1–2 of 2")
    expect(page.locator("#forfeits")).to_have_count(0)


def test_a_run_that_takes_anothers_name_takes_its_page(visit, results, troubles, tmp_path):
    folder = store_games(results / "again", NAMES, [*map(game, range(1, 9)), game(9, forfeit="time")])
    page = visit("/runs/again#game=7&engine=ant")
    expect(page.locator("#game-title")).to_have_text("Game 7")
    other = [made_up_game(1, "dog", "elk", "white", rules=get_game(size=3))]
    store_games(tmp_path / "other", ["dog", "elk"], other, size=3)
    shutil.rmtree(folder)
    expect(page.locator("#trouble")).to_contain_text("There is no run of that name")
    (tmp_path / "other").rename(folder)
    expect(page.locator("#white-player")).to_contain_text("dog")
    expect(page.locator("#game-count")).to_have_text("1–1 of 1")
    expect(page.locator("#levels figure")).to_have_count(3)
    expect(page.locator("#forfeits, #trouble:visible")).to_have_count(0)
    troubles[:] = [trouble for trouble in troubles if "status of" not in trouble]


def test_a_build_error_stays_open_and_in_place_as_entries_arrive(visit, results):
    def arrive(run, family, version, admitted=True):
        [spec] = tournament_of([name := f"{family}-v{version}"]).engines
        details = {"arrived": "2030-01-01T10:00:00+00:00", "family": family, "version": version}
        failure = {"failure": Failure("build", "the build failed", f"error in {name}\n" * 8)}
        run.add_engine(
            EngineRecord(name, spec, **details) if admitted else EngineRecord(name, None, **details, **failure)
        )
        if admitted:
            run.add([made_up_game(run.last_id() + 1, name, "ant", "white")])

    with RunWriter.create(results / "arrivals", tournament_of(["ant"]), [()]) as run:
        arrive(run, "bee", 1, admitted=False)
        page = visit("/runs/arrivals")
        page.click("#versions summary")
        report = page.locator("#versions details[open] pre")
        height = report.bounding_box()["y"]
        # First rows come above it, and then its family gets a chart, with a table of its own.
        for family, versions in (("cat", (1, 2)), ("bee", (2, 3))):
            for version in versions:
                arrive(run, family, version)
            expect(page.locator("#versions figcaption", has_text=family)).to_be_visible()
            expect(report).to_contain_text("error in bee-v1")
            assert abs(report.bounding_box()["y"] - height) < 2
        expect(page.locator("#versions summary")).to_be_focused()
