"""The game list and the replay, in a browser."""

import pytest
from playwright.sync_api import expect

from spline_arena.model.grades import GameGrade, Mistake
from spline_arena.model.records import GameRecord, SearchFigures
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
        run.add_grades([GameGrade(1, "ant", "bee", 1, 9, 0, None, [9], [Mistake(9, moves[-1], ["1d2", "1a1-1d2"])])])
    page = open_report(folder, "#game=1&ply=9")
    for view in ("#pyramid", "#levels"):
        marked = [cells(page, f"{view} .{mark}") for mark in ("lifted", "better-lift", "better")]
        assert marked == [["1b2"], ["1a1"], ["1d2"]]
    expect(page.locator("#pyramid .better-journey")).to_have_count(1)


def test_a_game_says_whether_it_is_graded_and_who_was_lost_from_the_opening(open_report, tmp_path):
    moves = ["1a1", "1a2", "1b1", "1b2", "1c1", "1c2", "1d4", "1d2"]
    folder = store_games(tmp_path, NAMES, [record_of(get_game(), moves, game_id) for game_id in (1, 2, 3, 4)])
    graded = [(2, 0, [8], []), (3, 0, [7, 8], [Mistake(7, "1d4", ["1d1"])]), (4, 7, [8], [])]
    with RunEditor.reopen(folder) as run:
        run.add_grades([GameGrade(n, "ant", "bee", 1, 8, unsolved, None, *found) for n, unsolved, *found in graded])
    page = open_report(folder, "#game=1")
    assert page.locator("#game-list b").all_text_contents() == ["0–1", "✓0–1", "?0–1", "✓0–1"]
    for words in (
        "Not graded.",
        "Graded: no mistakes. White was lost from the opening.",
        "Graded: 1 mistake. Black was lost from the opening.",
        "Graded from ply 8: no mistakes. The earlier moves were beyond the solver.",
    ):
        expect(page.locator("#grade")).to_have_text(words)
        page.keyboard.press("ArrowDown")


def test_each_move_shows_the_depth_nodes_and_pv_of_its_search(open_report, tmp_path):
    game = made_up_game(1, "ant", "bee", "white", opening=("1a1",))
    searches = [SearchFigures(7, 12345, ("1b2", "<b>")), None, SearchFigures(0, None, ())]
    game = game._replace(searches=searches + [None] * (len(game.scores) - 3))
    page = open_report(store_games(tmp_path, NAMES, [game]), "#game=1&ply=1")
    for words in ("", "depth 7 · 12,345 nodes · pv 1b2 <b>", "", "depth 0"):
        assert page.text_content("#search") == words
        page.keyboard.press("ArrowRight")
