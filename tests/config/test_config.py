import json
import re

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from spline_arena.config.loader import load_config
from spline_arena.model.tournament import Limit, Timeouts, builtin_command
from spline_arena.support.errors import BadInput
from spline_arena.support.quantities import read_milliseconds, read_whole_number
from support.cli import arena
from support.data import ROOT

ENGINES = "engines:\n  - {name: a, builtin: mcts}\n  - {name: b, command: ./bot --fast}\n"
CLEAN = f"name: Žofie\nopenings: none\n{ENGINES}"
BUNDLED = sorted((ROOT / "configs").glob("*.yaml"))


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("config")

    def load(text, book=None):
        for name, content in (("league.yaml", text), ("book.txt", book or "")):
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(folder / "league.yaml")

    return load


def problems(load, *arguments):
    with pytest.raises(BadInput) as refusal:
        load(*arguments)
    return [re.sub(r"^/\S*/", "", line) for line in str(refusal.value).splitlines()]


def test_defaults(load):
    tournament, openings = load(ENGINES)
    assert (tournament.name, tournament.game, tournament.size) == ("league", "spline", 4)
    assert (tournament.format, tournament.games, tournament.seed, tournament.openings) == ("round-robin", 40, 1, "hard")
    assert tournament.timeouts == Timeouts(10_000, 60_000, 100)
    assert [engine.limit for engine in tournament.engines] == [Limit(movetime_ms=100)] * 2
    assert [engine.command for engine in tournament.engines] == [builtin_command("mcts"), ("./bot", "--fast")]
    assert len(set(openings)) == len(openings) >= 20


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.rstrip(),
        f"---\n{CLEAN}...\n",
        CLEAN + "timeouts:\n",
        CLEAN.replace("mcts", "MCTS") + "format: Round Robin\ngames: '40'\n",
        CLEAN + "format: round_robin\ngames: 4e1\nsize: 04\n",
        CLEAN.replace("./bot --fast", "[./bot, --fast]"),
        CLEAN.replace("{name: a,", "&first {<<: {name: z, dir: .}, name: a,").replace("{name: b,", "{<<: [{name: b}],"),
        CLEAN.replace("mcts}", "mcts, limit: &l {movetime: 100}}").replace("--fast}", "--fast, limit: {<<: *l}}"),
    ],
)
def test_the_same_config_saved_or_typed_another_way(load, text):
    assert load(text) == load(CLEAN)


@pytest.mark.parametrize(
    ("limit", "meant"),
    [
        ("nodes: 1e4", Limit(nodes=10_000)),
        ("nodes: 10_000", Limit(nodes=10_000)),
        ("nodes: '10,000'", Limit(nodes=10_000)),
        ("depth: 010", Limit(depth=10)),
        ("movetime: 50", Limit(movetime_ms=50)),
        ("movetime: 50 ms", Limit(movetime_ms=50)),
        ("movetime: 0.5s", Limit(movetime_ms=500)),
        ("clock: 1:30, increment: 0", Limit(clock_ms=90_000)),
    ],
)
def test_limits_are_read_as_meant(load, limit, meant):
    assert load(f"limit: {{{limit}}}\n{ENGINES}")[0].engines[0].limit == meant


@pytest.mark.parametrize("name", ["no", "1.10", "2024-01-01", "null", "010"])
def test_a_name_stays_as_typed(load, name):
    tournament, _ = load(f"name: {name}\n" + ENGINES.replace("name: a", f"name: {name}"))
    assert tournament.name == tournament.engines[0].name == name


def test_unnamed_engines_and_python_in_a_list(load):
    tournament, _ = load("engines: [{builtin: mcts}, {command: [{python}, -u, bots/deep.py]}, {command: ./bot 0.5}]")
    assert tournament.names == ["mcts", "deep", "bot"]
    assert tournament.engines[1].command[0] == "{python}"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("gmes: 4", "unknown key 'gmes'; did you mean 'games'?"),
        ("nodes: 4", "write limit: {nodes: 5000}"),
        ("limit: {depth:3}", "did you mean 'depth: 3'"),
        ("limit: {movtime: 3}", "did you mean 'movetime'?"),
        ("limit: fast", "expected a mapping, such as {movetime: 100ms}"),
        ("limit: {clock: 2}", "2 needs a unit: write 2s or 2ms"),
        ("limit: {movetime: 0.5}", "write a unit"),
        ("limit: {increment: 2s}", "needs a clock"),
        ("limit: {}", "give movetime, nodes, depth or clock"),
        ("timeouts: {margin: 100}", "needs a unit"),
        ("format: swis", "did you mean 'swiss'?"),
        ("games: true", "'true' is not a whole number"),
        ("games: 0", "at least 2"),
        ("games: 41", "must be even"),
        ("games: 1e99", "too large"),
        ("games:", "the value is missing"),
        ("games:40", "put a space after the colon"),
        ("size: 7", "at most 6"),
        ("rounds: 3", "only applies with format: swiss"),
        ("openings: hrad", "did you mean 'hard'?"),
        ("\tgames: 4", "has a tab"),
        ("---\ngames: 2", "a second config"),
        ("name: a: b", "put this value in quotes"),
        ("name: !!python/name:os.system x", "tag"),
        ("name: \x07", "control character"),
        ("engines: []", "duplicate key 'engines', first on line 1"),
        ("  - {name: a, builtin: random}", "duplicate engine name 'a', first on line 2"),
        ("  - {name: c, builtin: mtcs}", "did you mean 'mcts'?"),
        ("  - {name: c}", "give either command, or builtin"),
        ("  - random", "such as {builtin: random}"),
        ("  - command: {python} bot.py", "needs quotes"),
        ("  - {name: c, command: x, build: make && make}", "no shell"),
        ("  - {name: c, command: x, options: {Size: 5}}", "the arena sets Size itself"),
        ('  - {name: c, command: x, options: {A: "1\\nquit"}}', "one line"),
        ("  - {name: c, command: x, memory: 512}", "a size with a unit"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, line, cause):
    [problem] = problems(load, f"{ENGINES}{line}\n")
    assert problem.startswith("league.yaml:4: ")
    assert cause in problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", ":1: the config is empty"),
        ("- a", ":1: the config is not a mapping"),
        ("games: 2", ":1: engines is missing"),
        ("engines: [{builtin: mcts}]", ":1: engines: list at least 2"),
        (f"format: sprt\n{ENGINES}  - builtin: random", ":2: engines: format sprt takes exactly 2"),
        (f"format: sprt\nsprt: {{elo0: 5, elo1: 5}}\n{ENGINES}", ":2: sprt: elo1 (5) must be greater"),
        (f"game: Spline+\nsize: 5\n{ENGINES}", ":2: size: spline-plus is played on size 4"),
        (f"{ENGINES}name: café".encode("cp1252"), ":4: byte 0xe9 is not UTF-8"),
        pytest.param("#" * 2**20 + "\n", "larger than the limit of 1 MiB", id="size"),
        pytest.param("a: " + "[" * 500_000, "deeper than the limit of 50", id="depth"),
        pytest.param("a: [" + "1," * 400_000 + "]", "100,000 nodes", id="length"),
        ("a: &a [*a]", "deeper than the limit of 50"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)), "100,000 nodes"),
        ("a0: &a0 {}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(30)), "100,000 nodes"),
    ],
)
def test_a_bad_file_is_refused(load, text, cause):
    [problem] = problems(load, text)
    assert cause in problem


def test_all_problems_are_reported_at_once(load):
    text = "gmes: 2\nopenings: book.txt\nseed: 1\nseed: 2\nengines:\n- {name: a, builtin: mcts, dri: x}\n- {name: a}\n"
    found = problems(load, text, "1a1\n1a1 1a1\n")
    assert [problem.partition(": ")[0] for problem in found[1:]] == [
        *(f"league.yaml:{line}" for line in (1, 4, 6, 7, 7)),
        "book.txt:2",
    ]


def test_a_book_as_people_type_it(load):
    book = "# mine\r\n1. 1A1 1b1 2.1c1\r\n\r\n1b2, 1c3;1d4  # sharp\r\n1) 1d1\t1d2 2... 1d3".encode("utf-16")
    _, openings = load(f"openings: book.txt\n{ENGINES}", book)
    assert openings == [("1a1", "1b1", "1c1"), ("1b2", "1c3", "1d4"), ("1d1", "1d2", "1d3")]


def test_bad_book_lines_are_refused_by_number(load):
    found = problems(load, f"openings: book.txt\n{ENGINES}", "1a1\n\n1a1 2a1\n1a1 1a2 1b1 1b2 1c1 1c2 1d1\n")
    assert found[1].startswith("book.txt:3: move 2 is illegal: a ball on 2a1 would float")
    assert found[2].startswith("book.txt:4: this line finishes the game")
    assert "holds no opening" in problems(load, f"openings: book.txt\n{ENGINES}", "# nothing")[0]


def test_random_openings_are_four_seeded_plies(load):
    first, again, other = (load(f"openings: random\nseed: {seed}\n{ENGINES}")[1] for seed in (1, 1, 2))
    assert first == again != other
    assert {len(opening) for opening in first} == {4}


def test_the_command_refuses_with_exit_code_2(tmp_path):
    assert "did you mean 'round-robin.yaml'?" in arena("run", "round-robbin.yaml", cwd=tmp_path, code=2).stderr
    (tmp_path / "a.yaml").write_text(f"{ENGINES}games: 3")
    assert "a.yaml:4: games: " in arena("run", "a.yaml", cwd=tmp_path, code=2).stderr


def test_the_shipped_schema_is_the_model_s():
    schema = json.loads((ROOT / "configs" / "schema.json").read_text())
    assert json.loads(arena("schema").stdout) == schema, "regenerate it: arena schema > configs/schema.json"
    for mistake in ("gmes: 2", "games: 3", "format: ladder", "openings: {random: 0}", "limit: {nodes: 0}"):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(yaml.safe_load(ENGINES + mistake), schema)


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.name)
def test_bundled_configs_load_and_fit_the_schema(path):
    assert load_config(path)[1]
    jsonschema.validate(yaml.safe_load(path.read_text()), json.loads((path.parent / "schema.json").read_text()))


@given(st.integers(1, 10**9))
def test_numbers_and_times_in_any_spelling(number):
    assert {read_whole_number(text) for text in (f"{number}", f"{number:,}", f"{number:_}", f"0{number}")} == {number}
    assert read_milliseconds(f"{number} MS") == read_milliseconds(f"{number // 1000}.{number % 1000:03}s") == number


@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.text("\n\t :-{}[],&*<!#'\"~?a0.", max_size=6))
def test_a_damaged_config_loads_or_is_refused_with_a_line(load, at, length, insert):
    try:
        assert len(load(CLEAN[:at] + insert + CLEAN[at + length :])[0].engines) >= 2
    except BadInput as error:
        assert "league.yaml:" in str(error)
