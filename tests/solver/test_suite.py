import json

import pytest

from support.cli import arena, write_config
from support.data import load

KNOWN = load("spline4_solved")[:30]
WON = {tuple(known["moves"]): known["winning"] for known in KNOWN if known["winning"]}


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "book.txt"
    path.write_text("".join(f"{' '.join(known['moves'])}\n" for known in KNOWN))
    return path


def suite(*arguments):
    return json.loads(arena("suite", *arguments, "--format", "json").stdout)


def test_failures_agree_with_the_solved_positions(book):
    result = suite("random", "--book", book)
    assert (result["positions"], result["skipped"]) == (len(WON), len(KNOWN) - len(WON))
    assert 0 < result["solved"] == len(WON) - len(result["failures"]) < len(WON)
    for failure in result["failures"]:
        assert sorted(failure["winning"]) == sorted(WON[tuple(failure["moves"])])
        assert failure["played"] not in failure["winning"]


def test_two_engines_are_compared_on_the_bundled_book():
    result = suite("greedy", "mcts", "--count", 30, "--nodes", 500)
    own, others = ({tuple(f["moves"]) for f in side["failures"]} for side in (result, result["baseline"]))
    assert result["positions"] == 30 and own & others
    assert {tuple(failure["moves"]) for failure in result["newly_failed"]} == own - others != set()
    assert {tuple(failure["moves"]) for failure in result["newly_solved"]} == others - own != set()


def test_the_table_says_that_it_is_no_rating():
    output = arena("suite", "perfect", "--count", 5, "--time", "30s").stdout
    assert "perfect throws the win away in 0 positions." in output and "100%" in output
    assert "a regression check, not a rating" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--size", 3], "give one with --book"),
        (["--book", "missing.txt"], "missing.txt: No such file"),
        (["--book", "lost.txt"], "it tests nothing"),
    ],
)
def test_a_bad_call_names_its_cause(tmp_path, arguments, message):
    (tmp_path / "lost.txt").write_text(next(" ".join(known["moves"]) for known in KNOWN if not known["winning"]))
    assert message in arena("suite", "random", *arguments, cwd=tmp_path, code=2).stderr


def test_an_engine_in_a_folder_keeps_its_timeouts(tmp_path):
    silent = {"command": ["{python}", "-c", "import time; time.sleep(60)"]}
    write_config(tmp_path, engines=[silent], timeouts={"startup": "200ms"})
    assert "no ugiok within 200 ms" in arena("suite", tmp_path, "--count", 1, code=1).stderr


def test_a_limit_that_is_set_for_one_engine_outranks_the_flags():
    settings = "--count", 1, "--nodes", 100, "--set", "mcts.limit.nodes=300", "--game", "Spline"
    rows = [line.split()[:3] for line in arena("suite", "greedy", "mcts", *settings).stdout.splitlines()]
    assert ["greedy", "100", "nodes"] in rows and ["mcts", "300", "nodes"] in rows
