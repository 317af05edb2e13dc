"""The examples in the pages for engine authors are run as they stand."""

import doctest
import json
import re
import shutil
import subprocess
import sys

import pytest

from spline_rules import draw, get_game, perft
from spline_rules.catalogue import BUNDLED, game_class
from support.cli import arena
from support.data import ROOT, TESTS


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, kind):
    found = re.findall(rf"^```{kind} ?(\w*)\n(.*?)^```", page(name), re.M | re.S)
    assert found
    return [pytest.param(label, text, id=str(number)) for number, (label, text) in enumerate(found)]


@pytest.mark.parametrize(("engine", "transcript"), blocks("protocol", "transcript"))
def test_transcript(engine, transcript):
    command = [sys.executable, "-P", "-m", "spline_engine", engine or "greedy"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as process:
        skipping = False
        for line in transcript.splitlines():
            direction, text = line[0], line[2:].split("#")[0].rstrip()
            if direction == ">":
                process.stdin.write(f"{text}\n")
            elif text == "...":
                skipping = True
            else:
                while (answer := process.stdout.readline()).split()[0] != text.split()[0] and skipping:
                    pass
                assert answer.rstrip() == text
                skipping = False
        process.stdin.close()
        assert process.stdout.read() == ""


@pytest.mark.parametrize(("_", "diagram"), blocks("rules", "diagram"))
def test_diagram(_, diagram):
    heading, picture = diagram.rstrip().split("\n", 1)
    name, moves = heading.split(":")
    assert draw(get_game(name).start().after(moves.split())) == picture


def test_perft_counts():
    rows = re.findall(r"^\| ([a-z-]+) \| (\d) \| (?:none|`(.*)`) \| (.*) \|$", page("rules"), re.M)
    assert [(name, int(size)) for name, size, _, _ in rows] == [
        (name, size) for name in BUNDLED for size in game_class(name).sizes
    ] * 2
    for name, size, moves, counts in rows:
        position, expected = get_game(name, int(size)).start().after(moves.split()), json.loads(f"[{counts}]")
        assert [perft(position, depth + 1) for depth in range(len(expected))] == expected


@pytest.mark.parametrize(("_", "source"), blocks("sdk", "python"))
def test_sdk_example_answers_in_time_with_a_legal_move(_, source):
    moves = ["1a1", "1a2", "1b1", "1b2", "1c1"]
    script = f"position startpos moves {' '.join(moves)}\ngo nodes 3000\nposition startpos\ngo movetime 20\n"
    done = subprocess.run([sys.executable, "-c", source], input=script, capture_output=True, text=True, check=True)
    reply, opening = re.findall(r"bestmove (.*)", done.stdout)
    assert reply in (["1d1"] if "negamax" in source else get_game().start().after(moves).legal_moves())
    assert opening in get_game().start().legal_moves()


def test_the_sdk_pages_single_search(monkeypatch):
    monkeypatch.setattr("spline_protocol.run", lambda *_, **__: None)
    names = {}
    exec(re.findall(r"```python\n(.*?)```", page("sdk"), re.S)[-1], names)
    [session] = re.findall(r"```pycon\n(.*?)```", page("sdk"), re.S)
    assert doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, names, "sdk", None, 0)) == (0, 3)


@pytest.mark.skipif(not shutil.which("perl"), reason="perl is not installed")
def test_an_engine_written_from_the_protocol_page_is_compliant_and_rated(tmp_path):
    shutil.copy(TESTS / "authors" / "engines" / "from_the_manual.pl", tmp_path / "bot")
    output = arena("check", "--strict", "--", "./bot", cwd=tmp_path).stdout
    assert re.findall(r"absent +(\w+)", output) == ["stop"]
    [config] = re.findall(r"```yaml\n(.*?)```", page("protocol"), re.S)
    (tmp_path / "bot.yaml").write_text(f"{config}timeouts: {{margin: 5s}}\n")
    arena("run", "bot.yaml", "--out", "run", cwd=tmp_path)
    ratings = json.loads(arena("ratings", tmp_path / "run", "--format", "json").stdout)["engines"]
    assert [(engine["games"], engine["forfeits"]) for engine in ratings] == [(40, 0), (40, 0)]
