"""The game list and the replay, in a browser."""

import pytest
from playwright.sync_api import expect

from spline_arena.model.grades import Blunder, GameGrade, Mistake
from spline_arena.model.records import GameRecord
from spline_arena.model.tournament import EngineSpec
from spline_arena.report.feedback import write_feedback
from spline_arena.store import RunEditor
from spline_rules import Effect, get_game
from support.data import load
from support.runs import made_up_game, random_opening, store_games

NAMES = ["ant", "bee", "cat"]
PLUS = get_game("spline-plus")

DRAWN_AT = """(plies) => {
  const slider = document.getElementById("slider");
  const cells = (selector) =>
    [...document.querySelectorAll(selector)].map((node) => node.closest("[data-cell]").dataset.cell).sort();
  return plies.map((ply) => {
    slider.value = ply;
    slider.dispatchEvent(new Event("input"));
    return ["#pyramid", "#levels"].map((view) =>
      [".white", ".black", ".red", ".last", ".winning", ".lifted", ".removed"].map((kind) => cells(`${view} ${kind}`)));
  });
}"""


def record_of(rules, moves, game_id=1):
    winner, reason, _ = rules.start().after(moves).outcome or ("white", "time", ())
    return GameRecord(game_id, 1, "ant", "bee", moves, 0, winner, reason, [5] * len(moves), [None] * len(moves))


def cells(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(node => node.closest('[data-cell]').dataset.cell)")


def listed(page):
    return [int(text) for text in page.locator("#game-list .id").all_text_contents()]


@pytest.fixture(scope="module")
def games():
    pairings = [("ant", "bee"), ("bee", "ant"), ("ant", "cat"), ("cat", "ant"), ("bee", "cat"), ("cat", "bee")]
    return [
        made_up_game(
            number,
            *pairings[(number - 1) % 6],
            "white" if number % 5 < 3 else "black",
            opening=random_opening(number),
            forfeit="crash" if number in (8, 9) else None,
        )
        for number in range(1, 61)
    ]


@pytest.fixture(scope="module")
def league(games, tmp_path_factory):
    return store_games(tmp_path_factory.mktemp("league"), NAMES, games)


@pytest.mark.parametrize(
    ("game", "size", "data"),
    [
        *(("spline", size, f"spline{size}_games") for size in (3, 6)),
        ("spline-plus", 4, "splineplus_games"),
        ("pylos", 4, "pylos_games"),
        ("spire", 4, "spire_games"),
        ("spargo", 4, "spargo4_games"),
    ],
)
def test_both_views_show_what_the_rules_say(open_report, tmp_path, game, size, data):
    rules = get_game(game, size)
    moves = max((line["moves"] for line in load(data)), key=len)
    page = open_report(store_games(tmp_path, NAMES, [record_of(rules, moves)], game=game, size=size))
    plies = sorted({*range(0, len(moves), len(moves) // 12 + 1), len(moves)})
    for ply, views in zip(plies, page.evaluate(DRAWN_AT, plies), strict=True):
        position = rules.start().after(moves[:ply])
        effect = rules.effect(rules.start().after(moves[: ply - 1]), moves[ply - 1]) if ply else Effect()
        board = rules.balls(position)
        balls = [[cell for cell in board if board[cell] == colour] for colour in ("white", "black", "red")]
        last = {*dict(effect.placed), *dict(effect.moved).values()} - {*effect.removed}
        line = position.outcome.line if position.outcome else ()
        expected = [sorted(some) for some in (*balls, last, line, dict(effect.moved), effect.removed)]
        assert views == [expected, expected], ply
    counts = rules.counts(position)
    assert page.locator("#counts dt").all_text_contents() == list(counts)
    assert page.locator("#counts dd").all_text_contents() == [str(count) for pair in counts.values() for count in pair]
    expect(page.locator("#result")).to_contain_text(rules.describe_ending(position))
    expect(page.locator("body > footer")).to_contain_text(f"{rules.title} is a game by {rules.credit}")


def test_a_lift_marks_its_origin_and_the_ball_that_dropped(open_report, tmp_path):
    moves = ["1a1", "1b1", "1a2", "1b2", "1d4", "2a1", "1a1-1d1"]
    page = open_report(store_games(tmp_path, NAMES, [record_of(PLUS, moves)], game="spline-plus"), "#game=1&ply=7")
    for view in ("#pyramid", "#levels"):
        assert cells(page, f"{view} .lifted") == cells(page, f"{view} .black .dropped") == ["1a1"]
    expect(page.locator("#last-move")).to_contain_text("White plays 1a1-1d1 · 1 ball drops")


def test_a_draw_is_named_and_can_be_filtered(open_report, tmp_path):
    played = [made_up_game(n, "ant", "bee", winner, rules=PLUS) for n, winner in enumerate(["white", None], 1)]
    page = open_report(store_games(tmp_path, NAMES, played, game="spline-plus"))
    page.select_option("[name=result]", "draw")
    assert listed(page) == [2]
    expect(page.locator("#result")).to_have_text("Drawn by repetition.")


def test_the_keys_move_through_plies_and_games_and_the_address_follows(open_report, league, games):
    page = open_report(league, "#game=50&ply=3")
    for key, game, ply in [
        ("ArrowRight", 50, 4),
        ("Home", 50, 0),
        ("ArrowLeft", 50, 0),
        ("End", 50, len(games[49].moves)),
        ("ArrowDown", 51, len(games[50].moves)),
        ("ArrowUp", 50, len(games[49].moves)),
    ]:
        page.keyboard.press(key)
        assert page.evaluate("location.hash") == page.get_attribute("#permalink", "href") == f"#game={game}&ply={ply}"
        assert page.locator("#pyramid .ball").count() == ply
        assert page.text_content("#game-list [aria-current] .id") == str(game)


def test_a_game_chosen_by_mouse_goes_on_by_keyboard_across_pages(open_report, league):
    page = open_report(league, "#game=1")
    page.click("[data-game='50']")
    expect(page.locator("#game-title")).to_have_text("Game 50")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#game-title")).to_have_text("Game 52")
    page.click("#moves a:nth-child(5)")
    expect(page.locator("#pyramid .ball")).to_have_count(5)


def test_play_runs_to_the_end_and_stops(open_report, league, games):
    last = len(games[0].moves)
    page = open_report(league, f"#game=1&ply={last - 1}", motion="no-preference")
    page.click("#play")
    expect(page.locator("#result")).to_contain_text("White wins with the line", timeout=30_000)
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")


def test_a_bad_link_is_explained_or_brought_into_range(open_report, league, games):
    page = open_report(league, "#game=999")
    expect(page.locator("#missing-game")).to_contain_text("arena show RUN 999")
    page.evaluate("location.hash = '#game=2&ply=9999'")
    expect(page.locator("#missing-game")).to_be_hidden()
    expect(page.locator("#pyramid .ball")).to_have_count(len(games[1].moves))


def test_the_filters_choose_by_engine_opponent_and_result(open_report, league, games):
    page = open_report(league)
    page.select_option("[name=result]", "forfeit")
    assert listed(page) == [8, 9]
    expect(page.locator("#result")).to_have_text("Black wins: bee exited during its move.")
    page.select_option("[name=engine]", label="cat")
    page.select_option("[name=result]", "lost")
    lost = [game for game in games if (game.black if game.winner == "white" else game.white) == "cat"]
    assert listed(page) == [game.id for game in lost]
    page.select_option("[name=opponent]", label="bee")
    assert listed(page) == [game.id for game in lost if "bee" in (game.white, game.black)]
    page.select_option("[name=engine]", "")
    assert page.input_value("[name=result]") == "any"


def test_a_cell_of_the_crosstable_lists_its_games(open_report, league, games):
    page = open_report(league)
    first, _, third = page.locator("#crosstable tbody .name").all_text_contents()
    page.click("#crosstable tbody tr:first-child td:last-child")
    assert listed(page) == [game.id for game in games if {game.white, game.black} == {first, third}]


def test_mistakes_are_marked_once_the_run_is_graded(open_report, tmp_path):
    moves = ["1a1", "1a2", "1b1", "1b2", "1c1", "1c2", "1d4", "1d2"]
    folder = store_games(tmp_path, NAMES, [record_of(get_game(), moves, game_id) for game_id in (1, 2)])
    with RunEditor.reopen(folder) as run:
        run.add_grades([GameGrade(2, "ant", "bee", 1, 8, 0, None, [7, 8], [Mistake(7, "1d4", ["1d1"])])])
    page = open_report(folder, "#game=2&ply=7")
    for view in ("#pyramid", "#levels"):
        assert (cells(page, f"{view} .mistake"), cells(page, f"{view} .better")) == (["1d4"], ["1d1"])
    expect(page.locator("#verdict")).to_contain_text("1d1")
    expect(page.locator("#moves .mistake")).to_contain_text("1d4")
    expect(page.locator("#mistakes .lead")).to_contain_text("1 of 2 games")
    assert page.locator("#mistakes tbody b").all_text_contents() == ["0.0%", "100.0%", "-"]
    page.select_option("[name=result]", "mistake")
    assert listed(page) == [2]
    page.select_option("[name=engine]", label="bee")
    assert listed(page) == []


def test_a_better_move_that_lifts_a_ball_is_drawn_apart_from_the_lift_that_was_played(open_report, tmp_path):
    moves = ["1a1", "1b1", "1a2", "1c1", "1b2", "1d1", "1c2", "2a1", "1b2-1d4"]
    folder = store_games(tmp_path, NAMES, [record_of(PLUS, moves)], game="spline-plus")
    with RunEditor.reopen(folder) as run:
        run.add_grades([GameGrade(1, "ant", "bee", 1, 9, 0, None, [9], [Mistake(9, moves[-1], ["1a1-1d2", "1d2"])])])
    page = open_report(folder, "#game=1&ply=9")
    for view in ("#pyramid", "#levels"):
        marked = [cells(page, f"{view} .{mark}") for mark in ("lifted", "better .lift")]
        assert marked == [["1b2"], ["1a1"]]
        assert [page.text_content(f"{view} .better[data-cell='{cell}']") for cell in ("1a1", "1d2")] == ["1", "2"]
    expect(page.locator("#verdict")).to_contain_text("1a1-1d2, 1d2")


def test_a_game_says_whether_it_is_graded_and_who_wins_from_the_opening(open_report, tmp_path):
    moves = ["1a1", "1a2", "1b1", "1b2", "1c1", "1c2", "1d4", "1d2"]
    folder = store_games(tmp_path, NAMES, [record_of(get_game(), moves, game_id) for game_id in (1, 2, 3, 4)])
    graded = [(2, 0, [8], []), (3, 0, [7, 8], [Mistake(7, "1d4", ["1d1"])]), (4, 7, [8], [])]
    with RunEditor.reopen(folder) as run:
        run.add_grades([GameGrade(n, "ant", "bee", 1, 8, unsolved, None, *found) for n, unsolved, *found in graded])
    page = open_report(folder, "#game=1")
    assert page.locator("#game-list b").all_text_contents() == ["0–1", "✓0–1", "?0–1", "✓0–1"]
    for words in (
        "Not graded.",
        "Graded: no mistakes. With best play, Black wins from the start.",
        "Graded: 1 mistake. With best play, White wins from the start.",
        "Graded from ply 8: no mistakes. The earlier moves were beyond the solver.",
    ):
        expect(page.locator("#grade")).to_have_text(words)
        page.keyboard.press("ArrowDown")


def test_each_move_shows_the_depth_nodes_and_pv_of_its_search(open_report, tmp_path):
    game = made_up_game(1, "ant", "bee", "white", opening=("1a1",))
    reports = ["info depth 7 nodes 12345 pv 1b2 <b>", None, "info depth 0"]
    game = game._replace(reports=reports + [None] * (len(game.reports) - 3))
    page = open_report(store_games(tmp_path, NAMES, [game]), "#game=1&ply=1")
    for words in ("", "depth 7 · 12,345 nodes · pv 1b2 <b>", "", "depth 0"):
        assert page.text_content("#search") == words
        page.keyboard.press("ArrowRight")


TURNED = ["1a1", "1a2", "1b1", "1b2", "1c1", "1c2", "1d4", "1d2"]
# Where the point at each share of a path's length is, as a ply and White's chances.
ALONG = """(path, shares) => shares.map((share) => {
  const { x, y } = path.getPointAtLength(share * path.getTotalLength());
  return [Math.round(x), Math.round(100 - y)];
})"""


def graded_run(folder, *grades):
    engines = [EngineSpec(name, ("./bot",)) for name in NAMES]
    store_games(folder, engines, [record_of(get_game(), TURNED, game_id) for game_id in (1, 2)])
    with RunEditor.reopen(folder) as run:
        run.add_grades(grades)
    return folder


def estimated_grade(game_id, unsolved, decisions=(), mistakes=()):
    """Black blunders on ply 2."""
    chances = [0.5, 0.45, *[0.9] * (unsolved - 1)]
    found = [*decisions], [*mistakes], [Blunder(2, "1a2", "1b2", 0.55, 0.1)]
    return GameGrade(game_id, "ant", "bee", 1, 8, unsolved, 100, *found, chances, "<b>owl</b> at 9 nodes")


def test_an_ungraded_game_charts_each_engines_own_scores_from_whites_side(open_report, tmp_path):
    scores = ["cp 400", "cp 400 lowerbound", None, None, "cp 0", "mate 1"]
    reports = [score and f"info score {score}" for score in scores]
    scored = record_of(get_game(), TURNED)._replace(opening_plies=2, reports=reports, times_us=[5] * 6)
    page = open_report(store_games(tmp_path, NAMES, [scored, record_of(get_game(), TURNED, 2)]), "#game=1")
    assert page.eval_on_selector("#chances .of-white", ALONG, [0, 1]) == [[3, 91], [7, 50]]
    assert page.eval_on_selector("#chances .of-black", ALONG, [0, 1]) == [[4, 9], [8, 0]]
    assert page.locator("#chances-key li:visible").all_text_contents() == ["White's own score", "Black's own score"]
    page.click("#chances")
    expect(page.locator("#permalink")).to_have_text("Ply 5 of 8")
    page.click("[data-game='2']")
    expect(page.locator("#review-chart")).to_be_hidden()


def test_a_mistake_and_a_blunder_are_each_one_click_away_and_never_mixed(open_report, tmp_path):
    both = estimated_grade(1, 4, [7, 8], [Mistake(7, "1d4", ["1d1"])])
    page = open_report(graded_run(tmp_path, both, estimated_grade(2, 8)), "#game=1")
    assert page.locator("#errors a").all_text_contents() == ["2. 1a2 blunder", "7. 1d4 mistake"]
    page.click("#chances .blunder")
    expect(page.locator("#verdict")).to_contain_text("Black's chances fall from 55% to 10%. Better: 1b2.")
    assert page.text_content("#chances-now") == "Estimate: White 90%, Black 10%"
    assert [cells(page, f"#levels .{mark}") for mark in ("blunder", "mistake", "better")] == [["1a2"], [], ["1b2"]]
    page.click("#errors .mistake")
    expect(page.locator("#verdict")).to_have_text("Mistake: White throws away a proved win. To keep it: 1d1.")
    assert page.text_content("#chances-now") == "Proved: Black wins"
    stretches = "all => all.map((part) => [part.getBBox().x, part.getBBox().width])"
    assert page.eval_on_selector_all("#chances :is(.estimated, .proved)", stretches) == [[0, 4], [4, 4]]
    assert page.locator("#moves :is(.blunder, .mistake)").all_text_contents() == ["21a2?!", "71d4?"]
    assert page.text_content("#grade") == (
        "Proved from ply 5: 1 mistake. Before that: 1 blunder, as estimated by <b>owl</b> at 9 nodes."
    )
    assert page.locator("#game-list b").all_text_contents() == ["?0–1", "?!0–1"]
    assert page.text_content("#mistakes h2") == "Mistakes and blunders"
    assert page.locator("#mistakes > .scrolls b").all_text_contents() == ["0.0%", "100.0%", "-"]
    page.select_option("[name=result]", "mistake")
    assert listed(page) == [1]


def test_where_nothing_is_proved_the_report_counts_blunders_and_says_that_they_are_estimates(open_report, tmp_path):
    page = open_report(graded_run(tmp_path, estimated_grade(2, 8)))
    assert page.text_content("#mistakes h2") == page.text_content("nav [href='#mistakes']") == "Blunders"
    expect(page.locator("#mistakes .lead")).to_contain_text(
        "no proof for any of the 8 moves, so these figures are estimates"
    )
    assert page.locator("#mistakes tbody :is(th, td)").all_text_contents() == [
        *("ant", "0.0", "0", "4"),
        *("bee", "25.0", "1", "4"),
    ]
    page.click("#blunders a")
    assert listed(page) == [2]


def test_an_entrant_s_feedback_shows_its_own_blunders_as_estimates(open_report, tmp_path):
    folder = graded_run(tmp_path, estimated_grade(2, 8))
    with RunEditor.reopen(folder) as run:
        run.decide("retire", ["cat"])
        write_feedback(run, folder / "feedback")
    (folder / "feedback/bee.html").rename(folder / "report.html")
    page = open_report(folder)
    expect(page.locator("#blunders .lead")).to_contain_text("these figures are estimates")
    assert page.locator("#blunders tbody :is(th, td)").all_text_contents() == ["bee", "25.0", "1", "4"]
    page.click("#blunders a")
    page.click("#errors a")
    expect(page.locator("#verdict")).to_contain_text("Blunder, by estimate")
