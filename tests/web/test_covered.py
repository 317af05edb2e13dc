"""On every page, each button and link is what a tap at its centre hits."""

import pytest

from spline_arena.model.engine_record import EngineRecord
from spline_arena.store import RunWriter
from support.browser import covered_controls
from support.cli import arena
from support.runs import made_up_game, simulate_run, tournament_of

from .test_review import LEFT_OPEN

LOST = ",".join(LEFT_OPEN)
SKILLS = {"ant": 30, "bee": 27, "a-name-that-is-much-longer-than-the-others": 25, "dog": 22, "elk": 20}
# Each page, and what it has once it has settled.
PAGES = {
    "/": ".runs li",
    "/runs/covered#game=3&ply=2": "#game-list [aria-current]",
    "/runs/covered#game=1": "#errors a",
    "/runs/covered/projector": "#standings",
    "/runs/covered/finals/knockout": "#game-list a",
    "/runs/covered/finals/knockout/reveal#shown=2": ".upcoming",
    "/runs/covered/finals/swiss/reveal": "#standings",
    "/runs/no-such-run": ".refusal",
    "/play#opponent=easy": ".target",
    f"/play#opponent=easy&moves={LOST}": "#again:visible",
    "/play#moves=1a1": "#retry:visible",
    "/play?game=spire#opponent=easy": "#choices button",
    "/analyse?size=3#moves=1a1,1b1": "#values button",
    f"/analyse#review=game&moves={LOST}": "body:has(#values button) #better:visible",
}


@pytest.fixture(scope="module")
def league(results):
    folder = results / "covered"
    with RunWriter.create(folder, tournament_of(["ant"], format="league", size=3), [()]) as run:
        for version, spec in enumerate(tournament_of(["bee-v1", "bee-v2"]).engines, start=1):
            run.add_engine(EngineRecord(spec.name, spec, arrived=run.started, family="bee", version=version))
        rules = run.tournament.rules
        run.add([made_up_game(n, f"bee-v{n}", "ant", "white", rules=rules) for n in (1, 2)])
        run.add([made_up_game(3, "ant", "bee-v2", "white", rules=rules, forfeit="crash", opening=("1a1",))])
    arena("grade", folder)
    for kind in ("knockout", "swiss"):
        simulate_run(folder / kind, SKILLS, format=kind, games=2, variety=2)
    return folder


@pytest.mark.parametrize("path", PAGES)
def test_no_control_of_a_served_page_is_covered(visit, league, troubles, path):
    page = visit(path)
    page.wait_for_selector(PAGES[path])
    assert covered_controls(page) == []
    troubles[:] = [trouble for trouble in troubles if "status of" not in trouble]


def test_no_control_of_a_report_is_covered(tab, league, tmp_path):
    arena("report", league, "--output", tmp_path / "report.html")
    tab.goto((tmp_path / "report.html").as_uri())
    tab.wait_for_selector("#game-list a")
    assert covered_controls(tab) == []


def test_a_control_that_is_covered_is_found(visit):
    page = visit("/play")
    page.add_style_tag(content="#state { z-index: 2; }")
    assert covered_controls(page) == ["390×720: #to-rules under #state"]
