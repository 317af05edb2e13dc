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
names = st.sampled_from(["Hash", "Move Overhead", "Use min max", "Eval type", "name", "type of default var"])
decimals = st.floats(allow_nan=False, allow_infinity=False)
values = st.sampled_from(["", "a", "b c", "max", "min", "var", "default", "type", "type spin", "name"])
commands = st.one_of(
    st.sampled_from(m.Signal),
    st.builds(m.SetOption, names, st.sampled_from([None, "", "1", "a b", "value"])),
    st.builds(m.SetPosition, lines, st.none() | st.just("w../. b")),
    st.builds(m.Go, st.builds(m.Limits, *[maybe] * 7, st.booleans())),
    st.builds(m.GoPerft, numbers),
    st.builds(m.GoSolve, maybe, st.booleans(), st.booleans()),
    st.builds(m.Query, st.sampled_from(["p1turn", "gameover", "result"])),
)
scores = st.builds(m.Score, st.sampled_from(["cp", "mate"]), st.integers(-999, 999))
replies = st.one_of(
    st.builds(m.Info, maybe, st.none() | scores, *[maybe] * 4, st.none() | moves, lines, st.none() | st.just("a pv")),
    st.builds(m.Info, maybe, scores, pv=lines, multipv=maybe, bound=st.sampled_from([None, "lower", "upper"])),
    st.builds(m.Option, names, st.just("spin"), numbers, maybe, maybe),
    st.builds(m.Option, names, st.just("spin"), decimals, maybe | decimals, maybe | decimals),
    st.builds(m.Option, names, st.just("button")),
    st.builds(m.Option, names, st.just("check"), st.booleans()),
    st.builds(m.Option, names, st.just("string"), values),
    st.builds(m.Option, names, st.just("combo"), values, choices=st.lists(values, min_size=1, max_size=4).map(tuple)),
    st.sampled_from(m.Ok),
    st.builds(m.BestMove, moves),
    st.builds(m.Solved, st.just("win"), moves, lines),
    st.builds(m.NodeCount, numbers),
)
WORDS = """go position fen startpos moves setoption name value info score cp pv lowerbound option type spin combo string
    button default var min perft solve -1 7 1.5 nan ²"""
noise = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=8).map(" ".join)


@given(commands)
def test_commands_round_trip(command):
    assert parse_command(format_command(command)) == command


@given(replies)
def test_replies_round_trip(reply):
    assert repr(parse_reply(format_reply(reply))) == repr(reply)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=9), st.sampled_from(["spin", "combo", "string", "check"]))
def test_whatever_follows_its_type_an_option_is_read(words, kind):
    option = parse_reply(f"option name A type {kind} {' '.join(words)}")
    assert (option.name, option.type) == ("A", kind)


@given(noise)
def test_noise_is_a_message_nothing_or_a_named_error(line):
    assert isinstance(parse_reply(line), m.Reply | None)
    try:
        assert isinstance(parse_command(line), m.Command | None)
    except BadCommand as error:
        assert str(error)


def test_uci_spellings():
    assert parse_command("ucinewgame") == m.Signal.NEW_GAME
    assert parse_command("go wtime 9 btime -3 winc 1 binc 2") == m.Go(m.Limits(p1time=9, p2time=0, p1inc=1, p2inc=2))


@pytest.mark.parametrize("line", ["go depth", "go nodes x", "go depth -1", "go perft", "position", "query x", "hi"])
def test_bad_commands(line):
    with pytest.raises(BadCommand):
        parse_command(line)


@given(st.permutations(["nodes 10", "depth 3", "searchmoves 1a1 1b2", "mate 3", "ponder", "movestogo 9"]))
def test_unknown_words_in_go_are_skipped(phrases):
    assert parse_command(f"go {' '.join(phrases)}") == m.Go(m.Limits(depth=3, nodes=10))


@pytest.mark.parametrize(
    ("line", "info"),
    [
        ("seldepth 9 depth 3 pv 1a1 1b1 tbhits 0 nodes 5\r", m.Info(depth=3, nodes=5, pv=("1a1", "1b1"))),
        ("multipv 2 score cp -200", m.Info(score=m.Score("cp", -200), multipv=2)),
        ("score mate -2 lowerbound", m.Info(score=m.Score("mate", -2), bound="lower")),
        ("score upperbound cp 50", m.Info(score=m.Score("cp", 50), bound="upper")),
        ("depth 3.0 nodes 1e3 score cp 6.67", m.Info(depth=3, nodes=1000, score=m.Score("cp", 7))),
        ("string my score cp 9", m.Info(string="my score cp 9")),
    ],
)
def test_info_as_engines_write_it(line, info):
    assert parse_reply(f"info {line}") == info


@pytest.mark.parametrize(
    ("line", "option"),
    [
        (
            "Eval type type combo default max var max var min",
            m.Option("Eval type", "combo", "max", choices=("max", "min")),
        ),
        ("A type combo default var a var b", m.Option("A", "combo", "", choices=("a", "b"))),
        ("A type combo var a var b default b", m.Option("A", "combo", "b", choices=("a", "b"))),
        ("Clear Hash type button", m.Option("Clear Hash", "button")),
        ("A type spin default 1.4 min 0.1 max 5.0", m.Option("A", "spin", 1.4, 0.1, 5.0)),
        ("A type string default <empty>", m.Option("A", "string", "")),
        ("A type string default", m.Option("A", "string", "")),
        ("A type string default min max", m.Option("A", "string", "min max")),
    ],
)
def test_options_as_engines_write_them(line, option):
    assert parse_reply(f"option name {line}") == option


def test_a_spin_takes_decimals_only_if_it_was_declared_with_one():
    decimal, whole = (parse_reply(f"option name A type spin default 1 min 0 max {most}") for most in ("5.0", "5"))
    assert (decimal.read("2.5"), whole.read("2")) == (2.5, 2)
    for option, text in ((whole, "2.5"), (decimal, "5.1"), (decimal, "nan"), (decimal, "")):
        with pytest.raises(ValueError, match="A must be"):
            option.read(text)
