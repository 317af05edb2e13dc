"""The pages of stored runs, as the server and a proxy give them."""

import json
import re
import shutil
from contextlib import closing
from datetime import datetime
from itertools import combinations

from playwright.sync_api import expect

from spline_arena.contest.marks import entrant_results
from spline_arena.model.engine_record import EngineRecord
from spline_arena.ratings.table import rate
from spline_arena.store import RunWriter
from support.browser import troubles_of
from support.cli import arena
from support.hosting import needs_a_sandbox, new_contest
from support.leagues import submission
from support.runs import made_up_game, random_opening, simulate_run, store_games, tournament_of
from support.server import behind_nginx, serving

from .test_watch import NAMES, game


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


def test_no_link_or_request_leaves_a_proxys_prefix(tab, results, tmp_path):
    league = store_games(results / "50% proxied?#", NAMES, [game(1), game(2)])
    simulate_run(league / "final", dict.fromkeys("abc", 25), format="knockout", games=2)
    with (
        serving(results, "--public", "--allow-engines") as server,
        behind_nginx(server, tmp_path) as url,
        troubles_of(tab, f"{url}/") as troubles,
    ):

        def arrive(landmark):
            expect(tab.locator(landmark).first).to_be_visible()
            links = tab.eval_on_selector_all("a[href]", "all => all.map(link => link.href)")
            assert [link for link in links if not link.startswith(f"{url}/")] == []

        tab.goto(f"{url}/")
        with RunWriter.reopen(league) as run:
            tab.get_by_role("link", name=league.name, exact=True).click()
            arrive("#game-list a")
            run.add([game(3)])
            expect(tab.locator("#game-count")).to_have_text("1–3 of 3")
        for link, landmark in [
            ("#finals li div > a", ".bracket"),
            ("nav >> text=Projector", "#standings"),
            ("nav >> text=Reveal", ".upcoming"),
            ("nav >> text=The whole page", "#analyse[href]"),
            ("#analyse", "#moves a"),
            ("nav >> text=Play", "#levels .ball"),
            ("nav >> text=Runs", ".runs li"),
        ]:
            tab.click(link)
            arrive(landmark)
        tab.goto(f"{url}/runs/no/such/thing/")
        arrive(".refusal")
        tab.goto("about:blank")
        assert "404" in troubles.pop()


def test_every_time_is_in_the_readers_zone(tab, server, results):
    ended = datetime.fromisoformat("2030-01-01T10:00:00+00:00")
    with RunWriter.create(results / "zones", tournament_of(NAMES), [()]) as run:
        [spec] = tournament_of(["bee-v1"]).engines
        run.add_engine(EngineRecord(spec.name, spec, arrived="2030-01-01T05:00:00-05:00", family="bee", version=1))
        run.add([game(1, forfeit="time")._replace(ended=ended.timestamp())])
    with closing(tab.context.browser.new_context(timezone_id="Asia/Tokyo")) as context:
        page = context.new_page()
        page.goto(f"{server.url}/runs/zones")
        for place in ("#versions", "#forfeits"):
            expect(page.locator(f"{place} time")).to_contain_text("Jan 1, 2030, 7:00")


@needs_a_sandbox
def test_a_contests_tables_give_each_entrant_the_rank_that_it_is_told(visit, results, tmp_path):
    contest = new_contest(tmp_path, "id,name,alias\ns1,First Label,ant\ns2,Second Label,bee\n")
    for person, version in (("s1", "old"), ("s1", "new"), ("s2", "only")):
        arena("league", "add", contest, submission(tmp_path / version, files={"v": version}), "--name", person)
    ladder = ["random", "ant-v1", "bee-v1", "ant-v2"]
    with RunWriter.reopen(contest) as run:
        pairs = [*combinations(ladder, 2)] * 4
        run.add([made_up_game(n, *pair, "white", opening=random_opening(n)) for n, pair in enumerate(pairs, start=1)])
        assert [(result.name, result.rank) for result in entrant_results(run, rate([run]), {})] == [
            ("bee", 1),
            ("ant", 2),
        ]
    shutil.copytree(contest, results / "ranked", symlinks=True)
    page = visit("/runs/ranked")
    assert page.locator("#ratings tbody .name").all_text_contents() == ladder
    for numbers in ("#ratings tbody .rank", "#crosstable tbody th small"):
        assert page.locator(numbers).all_text_contents() == ["–", "–", "1", "2"]
    assert visit("/runs/ranked/projector").locator("#standings .counted + th").all_text_contents() == ladder[2:]
    assert re.search(r"^ *1  bee-v1", arena("ratings", contest).stdout, re.M)


def test_the_list_gives_a_tests_verdict_and_note_as_the_command_does(visit, server, results):
    simulate_run(results / "idea", {"new": 40, "old": 10}, format="sprt", games=1000, note="<b>deeper</b>")
    row = visit("/", width=360).locator(".runs li", has_text="idea")
    expect(row).to_contain_text("new v old: H1, stronger")
    expect(row).to_contain_text("<b>deeper</b>")
    [listed] = json.loads(arena("list", results / "idea", "--format", "json").stdout)["runs"]
    assert listed["verdict"] == "H1" and listed in server.ask("/api/runs").json["runs"]
