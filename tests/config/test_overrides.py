"""`--set`, random openings, and configs as people bring them from elsewhere."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spline_arena.config.loader import load_config
from spline_arena.model.tournament import Limit
from spline_arena.support.errors import BadInput

ENGINES = "engines:\n  - {name: a, builtin: mcts}\n  - {name: a.1, command: ./bot}\n"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("overrides") / "a.yaml"

    def load(text, *overrides):
        path.write_text(text if "engines" in text else f"{text}\n{ENGINES}")
        return load_config(path, overrides)

    return load


def refusal(load, *arguments):
    with pytest.raises(BadInput) as error:
        load(*arguments)
    return re.sub(r"(?m)^/\S*/", "", str(error.value))


def test_any_key_can_be_set(load):
    tournament, _ = load(
        "games: 2\nrounds: 3\nformat: swiss\nopenings: none",
        *("games=200", "format=sprt", "rounds=null", "sprt.elo1=10", "timeouts={margin: 1s}", "name=no: #1"),
        *("a.options.Hash=64", "engines.a.1.options.Eval.File=a=b", "engines.1.command={python} bot.py"),
    )
    first, second = tournament.engines
    assert (tournament.games, tournament.format, tournament.rounds, tournament.name) == (200, "sprt", None, "no: #1")
    assert (tournament.sprt.elo1, tournament.timeouts.margin_ms) == (10, 1000)
    assert (first.options, second.options) == ({"Hash": "64"}, {"Eval.File": "a=b"})
    assert second.command == ("{python}", "bot.py")


@pytest.mark.parametrize(
    ("written", "overrides", "limit"),
    [
        ("{movetime: 20ms}", "limit.nodes=9", Limit(nodes=9)),
        ("{movetime: 20ms}", "limit.nodes=9 limit.depth=2", Limit(nodes=9, depth=2)),
        ("{movetime: 20ms}", "limit.clock=1s limit.increment=5ms", Limit(clock_ms=1000, increment_ms=5)),
        ("{movetime: 20ms}", "limit.increment=5ms limit.clock=1s", Limit(clock_ms=1000, increment_ms=5)),
        ("{movetime: 20ms, nodes: 5}", "limit.nodes=9", Limit(movetime_ms=20, nodes=9)),
        ("{clock: 1s}", "limit.increment=5ms", Limit(clock_ms=1000, increment_ms=5)),
    ],
)
def test_another_kind_of_limit_replaces_the_config_s(load, written, overrides, limit):
    tournament, _ = load(f"openings: none\nlimit: {written}", *overrides.split())
    assert tournament.engines[0].limit == limit


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("games", "write KEY=VALUE"),
        ("games=", "games: the value is missing"),
        ("games=3", "games: it must be even"),
        ("gmes=2", "unknown key 'gmes'; did you mean 'games'?"),
        ("limit={nodes: 1", "bad YAML"),
        ("limit={nodes: 1, nodes: 2}", "duplicate key 'nodes'; keep one"),
        ("limit.increment=1s", "limit: an increment needs a clock"),
        ("sprt.elo1=5", "sprt: it only applies with format: sprt"),
        ("b.options.Hash=1", "there is no engine 'b'; choose from a, a.1"),
        ("a.Hash=1", "an engine's option is set as a.options.Hash"),
        ("options.Hash=1", "say which engine's, as in a.options.Hash"),
        ("a.name=a.1", "duplicate engine name 'a.1'"),
        ("openings.random=30", "openings: random games of spline on size 4 are over by ply 30"),
        ("a.tc=1+0.01", "unknown key 'tc'; for 10+0.1, write limit: {clock: 10s, increment: 100ms}"),
    ],
)
def test_a_bad_override_is_named(load, override, cause):
    assert refusal(load, "openings: none", override).startswith(f"--set {override}: {cause}")


def test_a_mistake_in_the_file_is_not_blamed_on_an_override(load):
    assert refusal(load, "openings: none\ngames: 3", "a.options.Hash=1").startswith("a.yaml:2: games")


def test_a_book_that_is_set_is_relative_to_the_shell(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.txt").write_text("1a1 1b2\n")
    assert load("", "openings=book.txt")[1] == [("1a1", "1b2")]


WORDS = ["engines", "a", "0", "7", "limit", "nodes", "options", "files", "sprt", "openings", "random", "tc", "name", ""]
VALUES = ["", "null", "1", "10+0.1", "[]", "[1, [2]]", "{}", "{a: {b: c}}", "{", "'", "[{builtin: mcts}]", "\0"]


@given(st.lists(st.tuples(st.lists(st.sampled_from(WORDS), max_size=4), st.sampled_from(VALUES)), max_size=3))
def test_no_override_is_a_crash(load, overrides):
    try:
        load("openings: none\ngames: 2", *(f"{'.'.join(key)}={value}" for key, value in overrides))
    except BadInput as error:
        assert "--set" in str(error) or "a.yaml" in str(error)


# Up to symmetry, there are three first moves.
@pytest.mark.parametrize(("plies", "fewest"), [(1, 3), (8, 16), (16, 16)])
def test_random_openings_have_the_plies_that_were_asked_for(load, plies, fewest):
    tournament, openings = load(f"openings: {{random: {plies}}}\ngames: 32")
    assert {len(opening) for opening in openings} == {plies} and len(set(openings)) == len(openings) >= fewest
    assert not any(tournament.rules.start().after(opening).outcome for opening in openings)


@pytest.mark.parametrize(("before", "after"), [("```yaml", "```"), ("\n~~~", "~~~\n"), ("", "```"), ("``` yml", "")])
def test_a_markdown_fence_is_no_part_of_a_config(load, before, after):
    assert load(f"{before}\nopenings: none\n{ENGINES}{after}")[0] == load(f"openings: none\n{ENGINES}")[0]


def test_lines_keep_their_numbers_inside_a_fence(load):
    assert refusal(load, f"```yaml\ngames: 3\nopenings: none\n{ENGINES}```").startswith("a.yaml:2: games")


@pytest.mark.parametrize(
    ("setting", "line"),
    [
        ("tc: 10+0.1", "limit: {clock: 10s, increment: 100ms}"),
        ("limit: {clock: 8.0+0.08}", "limit: {clock: 10s, increment: 100ms}"),
        ("limit: {st: 1}", "limit: {movetime: 1s}"),
        ("plies: 6", "limit: {depth: 6}"),
        ("timemargin: 50", "timeouts: {margin: 50ms}"),
        ("tournament: gauntlet", "format: gauntlet"),
        ("openings: {plies: 8}", "openings: {random: 8}"),
    ],
)
def test_a_chess_runner_s_setting_gets_a_line_that_works(load, setting, line):
    problem = refusal(load, setting)
    assert "\n" not in problem and line in problem
    load(line)


@pytest.mark.parametrize("bounds", ["sprt: elo0=0 elo1=5", "sprt: [0, 5]", "elo1: 5", "sprt: {elo0=0 elo1=5}"])
def test_fastchess_s_bounds_are_not_passed_off_as_ours(load, bounds):
    problem = refusal(load, f"format: sprt\n{bounds}")
    assert "sprt: {elo0: 0, elo1: 5}" in problem and "fastchess's are normalised Elo" in problem


def test_a_chess_runner_s_settings_for_an_engine(load):
    engine = "{name: b, cmd: ./bot, option.Hash: 64, proto: uci, tc=8+0.08, restart: on}"
    problems = refusal(load, f"engines:\n  - builtin: mcts\n  - {engine}")
    for advice in ("command: ./bot", "options: {Hash: 64}", "'proto'; remove it", "{clock: 10s", "only after it fails"):
        assert advice in problems


def test_rounds_that_a_swiss_may_have_are_not_turned_into_games(load):
    assert refusal(load, "format: swiss\nrounds: 5000").endswith("it must be at most 1,000, not 5000")
