"""The JSON, and what the server refuses."""

import json
import shlex
import shutil
import signal
import socket
import sys
from contextlib import ExitStack, closing
from urllib.parse import quote

import pytest

from spline_arena.model.records import Fault
from spline_arena.web.access import Access
from support.cli import arena, games_of, write_config
from support.processes import BOT, wait_until
from support.runs import HOSTILE_NAMES, made_up_game, simulate_run, store_games
from support.server import serving

HANGING = shlex.join([sys.executable, "-IS", str(BOT), "silent"])
THINK = {"opponent": "engine:bot.py"}


@pytest.fixture(scope="module")
def odd(results):
    folder = simulate_run(results / "50% <b>?#", dict.fromkeys(HOSTILE_NAMES[:3], 25), games=4, variety=2)
    return folder, f"/api/runs/{quote(folder.name)}"


def test_the_json_is_the_command_lines_and_reading_changes_nothing(server, odd):
    folder, path = odd
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert server.ask(f"{path}/ratings").json == json.loads(arena("ratings", folder, "--format", "json").stdout)
    pages = [server.ask(f"{path}/games?limit=5").json]
    while pages[-1]["next"]:
        pages.append(server.ask(f"{path}/games?limit=5&after={pages[-1]['next']}").json)
    assert [len(page["games"]) for page in pages] == [5, 5, 2]
    assert [game for page in pages for game in page["games"]] == games_of(folder)
    listed = wait_until(lambda: [run for run in server.ask("/api/runs").json["runs"] if run["name"] == folder.name])
    assert {"games": 12, "finished": True, "engines": 3}.items() <= listed[0].items()
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_a_damaged_run_is_named_and_hides_no_other(server, results, odd):
    (results / "broken").mkdir()
    (results / "broken" / "run.sqlite").write_text("not a database, though long enough to be taken for one" * 9)
    runs = wait_until(lambda: [run for run in server.ask("/api/runs").json["runs"] if run["name"] == "broken"])
    assert "run.sqlite" in runs[0]["error"]
    assert "run.sqlite" in server.ask("/api/runs/broken/ratings").json["error"]
    assert odd[0].name.replace("<b>", "&lt;b&gt;") in server.ask("/").text


@pytest.mark.parametrize(
    ("status", "path", "body", "headers"),
    [
        (403, "/api/runs", None, {"Host": "other.example"}),
        (403, "/api/runs", None, {"Host": "127.0.0.1.other.example"}),
        (403, "/api/runs", None, {"Origin": "http://other.example"}),
        (403, "/board/hint", {}, {"Origin": "null"}),
        (403, "/board/hint", {}, {"Origin": "http://127.0.0.1:1"}),
        (404, "/api/runs/../ratings", None, None),
        (404, "/api/runs/%2e%2e%2fresults/ratings", None, None),
        (404, "/runs/%00", None, None),
        (404, "/board/reply", {"opponent": "/bin/true"}, None),
        (405, "/api/runs", {}, None),
        (400, "/board/reply", {"command": "/bin/true"}, None),
        (400, "/board/position", "[" * 5000, None),
        (400, "/board/hint", {"moves": ["1a1", "1a1"]}, None),
        (400, "/board/position", {"game": "chess"}, None),
        (400, "/board/position", {"size": 9}, None),
        (400, "/board/hint", {"size": 3, "moves": ["1a1", "1a2", "1b1", "1b2", "1c1"]}, None),
        (400, "RUN/games?limit=0", None, None),
        (400, "RUN/games?after=" + "9" * 30, None, None),
        (413, "/board/position", "", {"Content-Length": "100000000"}),
        (414, "/api/runs?" + "x" * 5000, None, None),
        (415, "/board/hint", "{}", {"Content-Type": "text/plain"}),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_requests_are_refused(server, odd, status, path, body, headers):
    assert server.ask(path.replace("RUN", odd[1]), body, headers).status == status


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "arena.example"])
def test_any_address_but_loopback_is_public_and_starts_engines_only_if_asked(host):
    access = Access.for_address(host)
    assert (access.public, access.starts_engines) == (True, False)
    assert Access.for_address(host, engines_asked_for=True).starts_engines
    assert access.answers_to("192.0.2.7", own_address="192.0.2.7")
    assert not access.answers_to("other.example", own_address="192.0.2.7")


def test_a_public_server_tells_no_secret_and_starts_no_engine(tmp_path):
    fault = Fault("b", "cannot open /SECRET/net", "exit code 1", "SECRET", ("< SECRET",), "SECRET=1 ./b")
    games = [made_up_game(n, "a", "b", "white", forfeit="crash")._replace(fault=fault, worker="SECRET") for n in (1, 2)]
    store_games(tmp_path / "SECRET" / "cup", ["a", "b"], games)
    (tmp_path / "SECRET" / "broken").mkdir()
    (tmp_path / "SECRET" / "broken" / "run.sqlite").write_text("rubbish" * 99)
    pages = ["", "/news", "/projector", "/projector/news", "/games", "/games/1"]
    paths = ["/", "/news", "/api/runs", "/api/runs/cup/ratings", "/api/runs/cup/games"]
    with serving(tmp_path / "SECRET", "--allow-host", "class.example") as server:
        for path in [*paths, *(f"/runs/cup{page}" for page in pages)]:
            answer = server.ask(path, headers={"Host": "class.example"})
            assert (answer.status, "SECRET" in answer.text) == (200, False), path
        assert "SECRET" not in server.ask("/runs/broken").text
        assert server.ask("/runs/cup/games/1").json["game"]["fault"] == "b crashed"
        assert [server.ask(f"/board/{question}", {}).status for question in ("reply", "hint", "analysis")] == [403] * 3


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bwrap is not on PATH")
def test_a_public_server_that_is_asked_to_plays_a_leagues_entry_in_its_sandbox(tmp_path):
    entry, league, marker = tmp_path / "bot", tmp_path / "class", tmp_path / "marker"
    entry.mkdir()
    shutil.copy(BOT, entry)
    outside_it_fails = f'test ! -e {marker} && exec "$0" -IS bot.py plain'
    write_config(entry, engines=[{"command": ["sh", "-c", outside_it_fails, "{python}"]}])
    arena("league", "init", league, write_config(tmp_path, engines=[], sandbox=True))
    arena("league", "add", league, entry, "--note", "Faster. See /SECRET/notes.")
    marker.touch()
    with serving(league, "--public", "--allow-engines") as server:
        assert 'value="class/bot-v1"' in server.ask("/play").text
        assert "move" in server.ask("/board/reply", {"opponent": "class/bot-v1"}).json
        assert server.ask("/board/reply", {"opponent": "class/bot-v1", "size": 5}).status == 404
        page = server.ask("/runs/class").text
        assert ("Faster." in page, "SECRET" in page) == (True, False)


def test_engines_are_capped_and_end_when_their_reader_leaves_or_the_server_stops(tmp_path):
    with serving("--engine", HANGING, cwd=tmp_path) as server, ExitStack() as readers:

        def engines():
            return [process for process in server.family.alive("bot.py silent") if process.pid != server.process.pid]

        assert server.ask("/api/runs").json == {"runs": []}
        waiting = [readers.enter_context(closing(server.send("/board/reply", THINK))) for _ in range(80)]
        assert waiting[-1].getresponse().status == 429
        assert 0 < len(wait_until(engines)) <= 8
        readers.close()
        wait_until(lambda: not engines(), seconds=20)
        wait_until(lambda: server.ask("/board/reply", {"opponent": "novice"}).status == 200)
        readers.enter_context(closing(server.send("/board/reply", THINK)))
        wait_until(engines)
        server.process.send_signal(signal.SIGTERM)
        server.process.wait(20)
        assert server.family.alive() == []
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port 0" in arena("serve", "--port", taken.getsockname()[1], cwd=tmp_path, code=2).stderr


def test_an_engine_in_a_folder_keeps_its_timeouts(tmp_path):
    (folder := tmp_path / "slow").mkdir()
    silent = {"command": ["{python}", "-c", "import time; time.sleep(60)"]}
    write_config(folder, engines=[silent], timeouts={"startup": "200ms"})
    with serving("--engine", folder, cwd=tmp_path) as server:
        assert "no ugiok within 200 ms" in server.ask("/board/reply", {"opponent": "engine:slow"}).json["error"]


def test_an_engine_plays_to_the_limit_that_is_set_for_it(tmp_path):
    settings = "--set", "bot.py.limit.nodes=7", "--set", f"bot.py.env.BOT_LOG={tmp_path / 'log'}"
    with serving(
        "--engine", shlex.join([sys.executable, "-IS", str(BOT), "random"]), *settings, cwd=tmp_path
    ) as server:
        assert "move" in server.ask("/board/reply", THINK).json
    assert "go nodes 7" in (tmp_path / "log").read_text()
