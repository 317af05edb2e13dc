import pytest
from hypothesis import given
from hypothesis import strategies as st

from spline_protocol import messages as m
from spline_protocol.commands import BadCommand, format_command, parse_command
from spline_protocol.replies import format_reply, parse_reply

numbers = st.integers(0, 10**12)
maybe = st.none() | numbers
moves = st.from_regex(r"[1-4][a-d][1-4]", fullmatch=True)
lines = st.lists(moves, max_size=5).map(tuple)
names = st.sampled_from(["Hash", "Move Overhead", "Use min max"])
commands = st.one_of(
    st.sampled_from([m.UGI, m.IS_READY, m.NEW_GAME, m.STOP, m.QUIT]),
    st.builds(m.SetOption, names, st.sampled_from(["1", "a b", "value"])),
    st.builds(m.SetPosition, lines, st.none() | st.just("w../. b")),
    st.builds(m.Go, st.builds(m.Limits, *[maybe] * 7, st.booleans())),
    st.builds(m.GoPerft, numbers),
    st.builds(m.GoSolve, maybe, st.booleans()),
    st.builds(m.Query, st.sampled_from(["p1turn", "gameover", "result"])),
)
scores = st.builds(m.Score, st.sampled_from(["cp", "mate"]), st.integers(-999, 999))
replies = st.one_of(
    st.builds(m.Info, maybe, st.none() | scores, *[maybe] * 4, st.none() | moves, lines, st.none() | st.just("a pv")),
    st.builds(m.Option, names, st.just("spin"), numbers, maybe, maybe),
    st.builds(m.Option, names, st.just("check"), st.booleans()),
    st.builds(m.Option, names, st.just("string"), st.sampled_from(["", "two words"])),
    st.builds(m.Option, names, st.just("combo"), st.just("a"), choices=st.just(("a", "b c"))),
    st.builds(m.BestMove, moves),
    st.builds(m.Solved, st.just("win"), moves),
    st.builds(m.NodeCount, numbers),
)
WORDS = "go position fen startpos moves setoption name value info score cp pv option type spin min perft solve -1 7 ²"
noise = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=8).map(" ".join)


@given(commands)
def test_commands_round_trip(command):
    assert parse_command(format_command(command)) == command


@given(replies)
def test_replies_round_trip(reply):
    assert parse_reply(format_reply(reply)) == reply


@given(noise)
def test_noise_is_a_message_nothing_or_a_named_error(line):
    assert isinstance(parse_reply(line), m.Reply | None)
    try:
        assert isinstance(parse_command(line), m.Command | None)
    except BadCommand as error:
        assert str(error)


def test_uci_spellings():
    assert parse_command("ucinewgame") == m.NEW_GAME
    assert parse_command("go wtime 9 btime -3 winc 1 binc 2") == m.Go(m.Limits(p1time=9, p2time=0, p1inc=1, p2inc=2))


@pytest.mark.parametrize("line", ["go depth", "go nodes x", "go depth -1", "go perft", "position", "query x", "hi"])
def test_bad_commands(line):
    with pytest.raises(BadCommand):
        parse_command(line)


def test_unknown_info_fields_are_passed_over():
    reply = parse_reply("info seldepth 9 depth 3 score mate -2 lowerbound pv 1a1 1b1 nodes 5\r")
    assert reply == m.Info(depth=3, score=m.Score("mate", -2), nodes=5, pv=("1a1", "1b1"))
