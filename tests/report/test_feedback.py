"""An entrant's feedback page, in a browser."""

from playwright.sync_api import expect

from spline_arena.model.records import GameRecord
from spline_arena.model.tournament import EngineSpec
from spline_arena.report.feedback import write_feedback
from spline_arena.store import RunReader
from support.browser import covered_controls
from support.cli import arena
from support.runs import store_games

# Black wins, as ply 13 leaves three in a row open.
LEFT_OPEN = ["1a3", "1c2", "1b3", "1a1", "1c3", "1d3", "1b1", "1d4", "1c4", "2c3", "1c1", "1d2", "1a4", "1d1"]


def test_it_opens_on_the_turning_point_of_the_entrants_own_last_loss(open_report, tmp_path):
    seats = enumerate([("ant", "bee"), ("ant", "bee"), ("bee", "ant")], start=1)
    games = [GameRecord(n, 1, *pair, LEFT_OPEN, 8, "black", "line", [1] * 6, [None] * 6) for n, pair in seats]
    folder = store_games(tmp_path, [EngineSpec(name, ("./bot",)) for name in ("ant", "bee")], games)
    arena("grade", folder)
    with RunReader.open(folder) as run:
        write_feedback(run, folder / "feedback")
    (folder / "feedback/ant.html").rename(folder / "report.html")
    page = open_report(folder)
    expect(page.locator("#game-title")).to_have_text("Game 2")
    expect(page.locator("#permalink")).to_have_text("Ply 13 of 14")
    expect(page.locator("#verdict")).to_contain_text("1d1 holds out until ply 20")
    expect(page.locator("#levels .better")).to_have_attribute("data-cell", "1d1")
    expect(page.locator("#game-list [aria-current] b")).to_have_text("▾0–1")
    assert covered_controls(page) == []
