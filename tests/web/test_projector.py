"""The projector, a league's finals, and their reveal."""

import re

import pytest
from playwright.sync_api import expect

from spline_arena.model.engine_record import EngineRecord
from spline_arena.store import RunWriter
from support.browser import fits_its_window
from support.runs import made_up_game, simulate_run, store_games, tournament_of

LONG_NAMES = [f"{'averylongsurname' * 3}_{number}_submission_file-v12" for number in range(8)]
SEEDS = ["ant", "bee", "cat", "dog", "elk"]


def names(page):
    return page.locator("#standings tbody .name:visible").all_text_contents()


def is_whole(page, selector):
    """Whether all of it can be seen without scrolling."""
    overflow = "box => Math.max(box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight)"
    return page.eval_on_selector(selector, overflow) <= 1 and fits_its_window(page)


def worst_seed_wins(game_id, white, black):
    """White wins the first pair of games, so the first match needs a tie-break."""
    return "white" if game_id <= 2 or white > black else "black"


@pytest.fixture(scope="module")
def contest(results):
    league = store_games(results / "contest", SEEDS, [made_up_game(1, "ant", "bee", "white")])
    for name, kind in (("final", "knockout"), ("games", "round-robin"), ("swiss", "swiss")):
        simulate_run(league / name, dict.fromkeys(SEEDS, 25), worst_seed_wins, format=kind, games=2)
    simulate_run(league / "begun", dict.fromkeys(SEEDS, 25), format="knockout", games=2, stop_after=3)
    return "/runs/contest"


def test_the_newest_game_plays_beside_the_table(visit, results):
    with RunWriter.create(results / "projected", tournament_of(SEEDS), [()]) as run:
        page = visit("/runs/projected/projector")
        run.add([made_up_game(number, "ant", "bee", "white") for number in (1, 2)])
        expect(page.locator("#game-title")).to_have_text("Game 2")
        expect(page.locator(".kicker")).to_contain_text("2 games")
        page.wait_for_selector("#pyramid .ball >> nth=2")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_a_swiss_is_shown_by_its_points(visit, results, server):
    simulate_run(results / "swiss", dict.fromkeys("abcdefghi", 25), format="swiss", games=4, variety=2)
    table = server.ask("/api/runs/swiss/ratings").json
    by_points = [row["name"] for row in table["swiss"]]
    assert by_points != [row["name"] for row in table["engines"]]
    assert names(visit("/runs/swiss/projector")) == by_points


@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout"])
def test_long_names_push_nothing_out_of_sight(visit, results, kind):
    field = LONG_NAMES if kind == "knockout" else LONG_NAMES[:4]
    simulate_run(results / f"long-{kind}", dict.fromkeys(field, 25), format=kind, games=2, variety=2)
    for width in (1240, 390):
        page = visit(f"/runs/long-{kind}/projector", width=width)
        assert {*page.locator("#standings .name").all_text_contents()} == {*field}
        assert is_whole(page, "#standings .scrolls")


def test_a_leagues_retired_entries_have_no_place(visit, results):
    with RunWriter.create(results / "retiring", tournament_of(["ant"], format="league"), [()]) as run:
        for version, spec in enumerate(tournament_of(["bee-v1", "bee-v2"]).engines, start=1):
            run.add_engine(EngineRecord(spec.name, spec, arrived=run.started, family="bee", version=version))
        run.add([made_up_game(1, "bee-v1", "bee-v2", "white"), made_up_game(3, "bee-v2", "ant", "white")])
        page = visit("/runs/retiring/projector")
        assert names(page) == ["bee-v1", "bee-v2", "ant"]
        run.decide("retire", ["bee-v1"])
        expect(page.locator("#standings")).to_contain_text("Not shown: 1 retired")
    assert names(page) == ["bee-v2", "ant"]


def test_finals_are_listed_with_their_league(visit, contest, server):
    page = visit("/")
    expect(page.locator("[id='runs/contest'] + .final")).to_contain_text("contest/begun")
    page = visit(contest)
    finals = page.locator("#finals li")
    assert finals.locator(".name").all_text_contents() == [f"contest/{n}" for n in ("begun", "final", "games", "swiss")]
    assert [final.get_by_text("Reveal").count() for final in finals.all()] == [0, 1, 1, 1]
    page.click("text=contest/games")
    expect(page.locator("#game-count")).to_have_text("1–20 of 20")
    page.click("text=The league")
    expect(page.locator("#game-count")).to_have_text("1–1 of 1")
    assert server.ask("/api/runs/contest/games/games").json["total"] == 20
    refused = [server.ask(f"{contest}/finals/{path}").status for path in ("begun/reveal", "begun/reveal/1", "%2e%2e")]
    assert refused == [409, 409, 404]


def test_a_knockout_is_revealed_a_match_at_a_time(visit, contest):
    page = visit(f"{contest}/finals/final/reveal")
    title, rounds = page.title(), page.locator(".round")

    def seated():
        return [each.locator(".name").all_text_contents() for each in rounds.all()][1:]

    expect(page.locator(".headline")).to_have_text("Next: dog against elk")
    assert seated() == [["ant", "bee", "cat"], []]
    assert not re.search("won the|tie-break", page.inner_html("body > main") + page.text_content("#run"))
    page.keyboard.press("Space")
    expect(page.locator("#commentary")).to_contain_text("Ply")
    assert (seated(), page.locator("#replay .badge").count()) == ([["ant", "bee", "cat"], []], 0)
    page.keyboard.press("Space")
    expect(page.locator("#last-match")).to_have_text("Last: dog 1–3 elk")
    expect(page.locator("#replay .player:has(.badge)")).to_contain_text("elk")
    assert seated() == [["ant", "elk", "bee", "cat"], []]
    page.reload()
    expect(page.locator(".headline")).to_have_text("Next: ant against elk")
    for _ in range(4):
        page.keyboard.press("PageDown")
    expect(page.locator(".headline")).to_have_text("Next: elk against cat")
    assert (page.title(), page.evaluate("location.hash")) == (title, "#shown=3")
    # Left alone, the game plays to its end, and only then is the result shown.
    page.evaluate("() => { const wait = setTimeout; window.setTimeout = (wake) => wait(wake, 10); }")
    page.click("#next")
    expect(page.locator(".headline")).to_have_text("elk won the knockout.")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".headline")).to_have_text("Next: elk against cat")
    expect(rounds.last.locator(".through")).to_have_count(0)


@pytest.mark.parametrize(("final", "matches"), [("games", 10), ("swiss", 6)])
def test_a_table_is_revealed_from_its_seeding_to_its_standings(visit, contest, final, matches):
    standings = names(visit(f"{contest}/finals/{final}/projector"))
    page = visit(f"{contest}/finals/{final}/reveal", width=390)
    expect(page.locator(".kicker")).to_contain_text(f"0 of {matches} matches")
    assert names(page) == SEEDS != standings
    assert {*page.locator("#standings td:not(.rank)").all_text_contents()} == {"0"}
    page.evaluate(f"location.hash = '#shown={matches - 1}'")
    expect(page.locator(".kicker")).to_contain_text(f"{matches - 1} of")
    page.tap("#next")
    page.tap("text=Skip to the result")
    expect(page.locator(".champion b")).to_have_text(standings[0])
    assert (names(page), fits_its_window(page)) == (standings, True)


def test_a_swiss_counts_each_bye_with_its_round(visit, contest):
    page = visit(f"{contest}/finals/swiss/reveal")
    for shown, points in enumerate([0, 1, 3, 4, 6, 7, 9]):
        page.evaluate(f"location.hash = '#shown={shown}'")
        expect(page.locator(".kicker")).to_contain_text(f"{shown} of 6")
        assert sum(map(float, page.locator("#standings td b").all_text_contents())) == points
        assert sum(map(int, page.locator("#standings td:last-child").all_text_contents())) == shown // 2


def test_space_goes_on_after_a_click_on_back(visit, contest):
    page = visit(f"{contest}/finals/games/reveal#shown=3")
    page.click("#previous")
    expect(page.locator(".kicker")).to_contain_text("2 of")
    page.keyboard.press("Space")
    expect(page.locator("#next")).to_have_text("Skip to the result")


def test_the_deciding_game_is_the_one_that_put_the_winner_out_of_reach(results, server):
    winners = dict(enumerate(["bee", "ant", "ant", "ant", "ant", "bee"], start=1))

    def judge(game_id, white, _):
        return "white" if winners[game_id] == white else "black"

    simulate_run(results / "decided", {"ant": 25, "bee": 25}, judge, format="knockout", games=6)
    assert server.ask("/runs/decided/reveal/0").json["next_game"] == 5
