"""The referee's quick path, and the quick reading of `info` lines, against the client's careful ones."""

import re
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from spline_arena.client.client import EngineClient
from spline_arena.model.records import Batch, GameTask, Match
from spline_arena.model.searches import InfoLines, read_report
from spline_arena.model.tournament import Limit, Tournament
from spline_arena.running.referee import plies, referee
from spline_arena.running.referee.match_player import MatchPlayer
from spline_arena.running.referee.plies import is_a_lone_report, report_in
from support.engines import PATIENT, scripted

NUMBERS = st.integers(-9, 10**5).map(str) | st.sampled_from(["0", "-0", "007", "+3", "2.5", "1e3", "x", "٣", "9" * 19])
PVS = st.lists(st.sampled_from(["1a1", "2B1", "r1a1+1b1", "pass", "é"]), max_size=3) | st.just(["1b2"] * 65)
FIELDS = st.one_of(
    st.tuples(st.sampled_from(["depth", "nodes", "score cp", "score mate", "time", "seldepth"]), NUMBERS).map(" ".join),
    st.sampled_from(["depth 3", "nodes 40", "score cp -7", "score mate 2", "multipv 1", "multipv 2", "nps 5"]),
    st.sampled_from(["lowerbound", "upperbound", "string nodes 9", "score", "depth", "currmove 1a1", "", "\t"]),
    PVS.map(lambda moves: " ".join(["pv", *moves])),
)
INFO_LINES = st.builds(
    lambda start, fields, end: " ".join([start, *fields]) + end,
    st.sampled_from(["info", "info depth 2 score cp 1", "info score cp 8 nodes 5", " info", "information"]),
    st.lists(FIELDS, max_size=4),
    st.sampled_from(["", "", " ", "\r"]),
) | st.sampled_from(["info score none", "info score none\r", "", "thinking"])
OTHER_LINES = st.sampled_from(
    ["info string warning: hot", "info depth 1 string warning: cold", "readyok", "my bestmove 1a3", "info readyok"]
)
ENDINGS = st.sampled_from(
    ["\nbestmove MOVE\n"] * 6
    + ["\nbestmove MOVE\r\n", "\nbestmove MOVE ponder 1a3\n", "\nbestmove MOVE\nbestmove MOVE\n"]
    + ["\nbestmove MOVE\ninfo string warning: late\n", "\nsaid bestmove 1d1\nbestmove MOVE\n"]
)
ANSWERS = st.tuples(st.lists(INFO_LINES | INFO_LINES | INFO_LINES | OTHER_LINES, max_size=3), ENDINGS)


def parsed_with_care(lines):
    said = InfoLines()
    for line in map(str.strip, lines):
        if line.startswith("info"):
            said.add(line)
    report, info = said.report(), said.best()
    if info is None:
        return report, (None, None, None, "")
    score = info.score and " ".join([str(info.score), *([f"{info.bound}bound"] if info.bound else [])])
    return report, (score, info.depth, info.nodes, " ".join(info.pv[:64]))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(INFO_LINES, min_size=1, max_size=4))
@example(["info nodes 5", *["info depth 1 score cp 2"] * 65])
@example(["info depth 1 score cp 2 nodes 5", "info depth 2 score cp 3"])
def test_a_kept_line_says_what_parsing_every_line_does(lines):
    report, expected = parsed_with_care(lines)
    assert read_report(report) == read_report(report_in(said := "\n".join(lines))) == expected
    assert not is_a_lone_report(said) or read_report(said) == expected


def test_the_usual_last_line_is_kept_as_it_came_and_free_text_is_not():
    last = "info depth 7 seldepth 9 score cp 35 time 20 nodes 48211 pv 1b2 1c3"
    assert report_in(last) == report_in(f"info depth 6\n{last}") == parsed_with_care([last])[0] == last
    assert report_in(chat := "info depth 6 string my secret") == "info depth 6"
    assert is_a_lone_report(last) and not is_a_lone_report(chat)


@pytest.fixture(params=["interpreted", "compiled"])
def either_loop(request, monkeypatch):
    """However busy the machine is, every answer is prompt enough for the quick path."""
    loop = plies if request.param == "interpreted" else referee.fastest_loop()
    if loop is plies and request.param == "compiled":
        pytest.skip("the loop has not been compiled since it was last edited")
    monkeypatch.setattr(referee, "fastest_loop", lambda: loop)
    monkeypatch.setattr(loop, "SECONDS_TO_FIRST_LOOK", 30)
    monkeypatch.setattr(loop, "QUICK_MS", 30_000)


def one_move_games(answers, pause=False):
    """White wins each game with its first move. Two plain games come first, in which the referee learns both moves."""
    script, tasks = [], []
    for number, (lines, ending) in enumerate([([], "\nbestmove MOVE\n")] * 2 + answers):
        ours, theirs = ("12", "32")[number % 2]
        writes = [f"{line}\n" for line in lines[:-1]] + ["".join(lines[-1:]) + ending.replace("MOVE", f"1d{ours}")]
        script.append(f"go=run [os.write(1, data) for data in {[text.lstrip(chr(10)).encode() for text in writes]}]")
        opening = tuple(f"1{file}{rank}" for file in "abc" for rank in (ours, theirs))
        tasks.append(GameTask(2 * number + 1, "w", "b", opening))
    engines = scripted(*script, name="w", pause=pause), scripted(name="b")
    games = []
    with MatchPlayer(Tournament(engines, timeouts=PATIENT), log=False) as player:
        for game in player.play(Batch(Match(1, "w", "b", 1, 100), tasks)):
            searches = list(map(read_report, game.reports))
            scores = [search[0] for search in searches]
            games.append((game.moves, game.reason, scores, searches, game.warnings, bool(game.fault)))
            if game.fault:
                break
    return games


@settings(max_examples=10, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(ANSWERS, min_size=6, max_size=12))
def test_games_come_out_as_they_do_for_a_paused_engine_which_never_takes_the_quick_path(either_loop, answers):
    assert one_move_games(answers) == one_move_games(answers, pause=True)


def test_ordinary_answers_do_not_reach_the_client(either_loop, monkeypatch):
    calls, play = [], EngineClient.play
    monkeypatch.setattr(EngineClient, "play", lambda *arguments: calls.append(1) or play(*arguments))
    lines = [f"info depth {depth} score cp {depth}" for depth in range(6)]
    games = one_move_games([(lines[:count], "\nbestmove MOVE\r\n") for count in (0, 1, 6)])
    assert ([game[2] for game in games[2:]], len(calls)) == ([[None], ["cp 0"], ["cp 5"]], 2)


@pytest.mark.parametrize(
    ("third_move", "reason", "said"),
    [
        ("bestmove 1c1", "line", None),
        ("sleep 0.1;run print('noise', file=sys.stderr, flush=True);bestmove 1c1", "line", None),
        ("run os.write(1, b'bestmove ');sleep 0.01;1C1", "line", None),
        ("bestmove 1b1;bestmove 1c1", "line", None),
        ("info depth 1;bestmove 1a1", "illegal", "played the illegal move 1a1"),
        ("bestmove 1c1\nbestmove 1a3", "illegal", "twice"),
        ("bestmove\t1a3\nbestmove 1c1", "illegal", "twice"),
        ("info depth 1;run os._exit(3)", "crash", "crashed"),
    ],
)
def test_an_answer_that_strays_is_judged_by_the_client(either_loop, third_move, reason, said):
    """The first game teaches the referee the moves."""
    white, black = ([f"bestmove 1{file}{rank}" for file in "abcd"] for rank in "12")
    script = {"w": [*white, *white[:2], third_move, white[3]], "b": black[:3] * 2}
    engines = [scripted(*(f"go={line}" for line in lines), name=name) for name, lines in script.items()]
    engines = tuple(replace(engine, limit=Limit(clock_ms=60_000, increment_ms=7)) for engine in engines)
    with MatchPlayer(Tournament(engines, timeouts=PATIENT), log=True) as player:
        first, second = player.play(Batch(Match(1, "w", "b", 1, 2), [GameTask(1, "w", "b", ())] * 2))
    assert (first.reason, second.reason) == ("line", reason)
    if said:
        assert said in second.fault.cause
        assert "position startpos moves 1a1 1a2 1b1 1b2" in second.fault.reproduce
    else:
        assert (second.moves, second.transcript.count(" > go p1time ")) == (first.moves, 7)
        shown = int(re.findall(r"p1time (\d+) p2time 60000 p1inc 7 p2inc 7", second.transcript)[1])
        assert shown == pytest.approx(60_007 - second.times_us[0] / 1000, abs=1.01)
