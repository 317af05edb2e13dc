"""The board on a phone, in Chromium and in Firefox. Every tap is a touch at the point where a thing is drawn."""

import random
from urllib.parse import parse_qs, quote

import pytest

from spline_rules import get_game
from support.firefox import firefox_tab
from support.processes import wait_until

WIDTH, HEIGHT = 390, 720
FINGER = 36

BOXES = "(selector) => [...document.querySelectorAll(selector)].map((node) => node.getBoundingClientRect().toJSON())"
TEXT = "(selector) => document.querySelector(selector)?.textContent ?? ''"
CELLS = """(selector) => [...document.querySelectorAll(selector)].map((node) => {
  const { target, cell } = node.closest("[data-target], [data-cell]").dataset;
  return target ?? cell;
})"""
# The cells that are on top at eight points near the edge of each mark.
COVERING = """(selector) => [...document.querySelectorAll(selector)].map((node) => {
  const { x, y, width, height } = node.getBoundingClientRect();
  const at = (turn) => [x + width * (0.5 + 0.4 * Math.cos(turn)), y + height * (0.5 + 0.4 * Math.sin(turn))];
  const top = (point) => document.elementsFromPoint(...point).find((one) => !one.matches(".reach"));
  const edge = [0, 1, 2, 3, 4, 5, 6, 7].map((step) => top(at((step * Math.PI) / 4)));
  return [...new Set(edge.map((one) => one.closest("[data-target]")?.dataset.target ?? "hidden"))];
})"""


class Phone:
    def __init__(self, tab, url):
        self.tab, self.url = tab, url
        tab.set_viewport_size({"width": WIDTH, "height": HEIGHT})

    def open(self, path, moves):
        self.tab.goto("about:blank")
        self.tab.goto(f"{self.url}{path}moves={quote(','.join(moves))}")
        self.wait_for("#state", "move")

    def boxes(self, selector):
        return self.tab.evaluate(BOXES, selector)

    def cells(self, selector):
        return self.tab.evaluate(CELLS, selector)

    def text(self, selector):
        return self.tab.evaluate(TEXT, selector)

    def wait_for(self, selector, words):
        wait_until(lambda: words in self.text(selector))

    def spot(self, selector, across=0.5, down=0.5):
        """A point of the first such thing, which must be on the screen without scrolling."""
        box = self.boxes(selector)[0]
        assert 0 <= box["left"] < box["right"] <= WIDTH
        assert 0 <= box["top"] < box["bottom"] <= HEIGHT
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def tap(self, selector, across=0.5, down=0.5):
        self.tab.touchscreen.tap(*self.spot(selector, across, down))

    def moves(self):
        fields = parse_qs(self.tab.evaluate("() => location.hash.slice(1)"))
        return fields["moves"][0].split(",") if "moves" in fields else []

    def layout(self):
        return self.boxes("#pyramid, #levels figure, .controls > *")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with firefox_tab(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture(params=["tab", "firefox"], ids=["chromium", "firefox"])
def phone(request, server, troubles):
    tab = request.getfixturevalue(request.param)
    yield Phone(tab, server.url)
    tab.goto("about:blank")


def unfinished_game(rules, plies, seed):
    dice, position, moves = random.Random(seed), rules.start(), []
    for _ in range(plies):
        moves.append(dice.choice([move for move in position.legal_moves() if not position.play(move).outcome]))
        position = position.play(moves[-1])
    return moves, position


def test_on_the_largest_board_every_cell_is_in_sight_and_as_wide_as_a_finger(phone):
    moves, position = unfinished_game(get_game("spline", 6), 56, seed=2)
    phone.open("/play?size=6#opponent=novice&", moves)
    cells = phone.cells("#pyramid .spot")
    assert sorted(cells) == sorted(position.legal_moves())
    assert len({cell[0] for cell in cells}) > 2
    assert phone.tab.evaluate(COVERING, "#pyramid .spot") == [[cell] for cell in cells]
    assert all(min(box["width"], box["height"]) >= FINGER for box in phone.boxes("#pyramid .reach"))
    phone.tap(f"#pyramid [data-target='{cells[0]}'] .spot")
    wait_until(lambda: phone.moves()[56:57] == cells[:1])


def test_the_ring_of_a_hint_plays_it_and_the_result_is_seen(phone):
    phone.open("/play?size=6#opponent=novice&", [f"1{file}{rank}" for file in "abcde" for rank in (3, 2)])
    phone.tap("#hint")
    phone.wait_for("#last-move", "Hint: 1f3")
    phone.tap("#pyramid .better .rim", 0.92, 0.5)
    phone.wait_for("#state", "You win!")
    phone.tab.evaluate("() => scrollBy(0, 300)")
    for selector in ("#state", "#prompt", "#again"):
        phone.spot(selector)


def test_nothing_moves_when_a_red_ball_opens_a_level(phone):
    phone.open("/play?game=spire#opponent=novice&", ["1a1", "1b1", "1d4", "1a2"])
    before = phone.layout()
    phone.tap("#choices [aria-label='Place a red ball']")
    phone.wait_for("#prompt", "red")
    assert phone.layout() == before
    phone.tap("#levels [data-target='1b2']")
    phone.wait_for("#prompt", "Now place a white ball")
    assert "2a1" in phone.cells("#levels .target")
    assert phone.layout() == before


def test_five_taps_on_one_spot_undo_five_turns(phone):
    moves, _ = unfinished_game(get_game("spline", 5), 30, seed=1)
    phone.open("/play?size=5#opponent=novice&", moves)
    before, undo = phone.layout(), phone.spot("#undo")
    for _ in range(5):
        phone.tab.touchscreen.tap(*undo)
    wait_until(lambda: phone.moves() == moves[:20])
    assert phone.layout() == before


def test_a_review_opens_at_the_turning_point_where_the_better_move_can_be_tapped(phone):
    moves = ["1a1", "1a2", "1b1", "1b2", "1a3", "1c2"]
    phone.tab.goto(f"{phone.url}/analyse?size=3#review=game&moves={','.join(moves)}")
    phone.wait_for("#prompt", "a mistake. Better")
    ply, [better] = len(phone.cells("#levels .ball")), phone.cells("#pyramid .better")
    phone.tap("#pyramid .better .rim", 0.5, 0.1)
    wait_until(lambda: phone.moves() == [*moves[:ply], better])
