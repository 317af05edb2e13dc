"""A host's promises: what is sent in time is in time, nothing is thrown away, and an entrant chooses what counts."""

import io
import os
import resource
import socket
import sqlite3
import tarfile
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil
import pytest

from spline_arena.process.group import reserve_descriptors
from spline_arena.store import RunEditor
from support.cli import arena
from support.hosting import (
    documented_proxy_settings,
    hosting_with_no_games,
    links_of,
    needs_a_sandbox,
    new_contest,
    outcome,
    pages_of,
    upload,
)
from support.leagues import bot_files, statuses, submission, zipped
from support.processes import wait_until
from support.server import behind_nginx, serving

pytestmark = needs_a_sandbox

ROSTER = "id,name,alias,deadline\n" + "".join(
    f"s{n},Person {n},p{n},{'2999' if n < 5 else '2001'}-01-01\n" for n in range(1, 9)
)


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    return new_contest(tmp_path_factory.mktemp("receipts"), ROSTER)


@pytest.fixture(scope="module")
def pages(contest):
    return pages_of(contest)


@pytest.fixture(scope="module")
def server(contest, pages):
    with hosting_with_no_games(contest, "--disk", "5MB") as running:
        wait_until(lambda: running.ask("/api/runs").status == 200)
        yield running


def end_soon(contest, *people):
    """Give these people a deadline a little from now, and return a function that waits until it is well past."""
    deadline = int(time.time()) + 2
    with RunEditor.reopen(contest) as run:
        run.decide("extend", map(str, people), datetime.fromtimestamp(deadline, UTC).isoformat())
    return lambda: wait_until(lambda: time.time() > deadline + 1.5)


def test_a_late_upload_is_told_so_and_kept_and_an_extension_makes_it_count(tmp_path, contest, server, pages):
    done = arena("submit", submission(tmp_path / "bot"), server.url + pages["s5"], "--no-wait", code=1)
    assert "hand-in 1 does not count" in done.stderr and "is kept" in done.stderr
    assert outcome(server, pages["s5"], 1)["status"] == "refused"
    arena("league", "extend", contest, "2999-01-01", "s5")
    wait_until(lambda: statuses(contest).get("p5-v1") == "active")


def test_what_is_sent_in_time_to_a_server_that_is_held_up_is_in_time(contest, server, pages):
    web = next(each for each in psutil.Process(server.process.pid).children() if "host_process" in str(each.cmdline()))
    pass_the_deadline, content = end_soon(contest, 6, 7), zipped(bot_files())
    web.suspend()
    try:
        sent = server.send(f"{pages['s6']}/hand-ins?name=bot.zip", content)
        asked = server.send(f"{pages['s7']}/check?name=bot.zip&size={len(content)}")
        pass_the_deadline()
    finally:
        web.resume()
    with closing(sent), closing(asked):
        assert (sent.getresponse().status, asked.getresponse().status) == (201, 200)
    assert upload(server, pages["s7"], content).status == 201
    wait_until(lambda: upload(server, pages["s7"], b"x").status == 403)
    assert [outcome(server, pages[person], 1)["status"] for person in ("s6", "s7")] == ["accepted"] * 2


def test_a_locked_database_makes_no_upload_late(contest, server, pages):
    pass_the_deadline = end_soon(contest, 8)
    with closing(sqlite3.connect(contest / "run.sqlite", timeout=60)) as database:
        database.execute("BEGIN EXCLUSIVE")
        sent = [server.send(f"{pages['s8']}/hand-ins?name=bot.zip", b"x") for _ in range(2)]
        pass_the_deadline()
        assert server.ask(f"{pages['s8']}/check?name=bot.zip&size=1").status == 200
    for connection in sent:
        with closing(connection):
            assert connection.getresponse().status == 201


def test_uploads_that_have_receipts_are_not_refused_later_for_their_size(server, pages):
    contents = [zipped(bot_files() | {"net": os.urandom(500_000).hex()}) for _ in range(4)]
    assert [upload(server, pages["s4"], content).status for content in contents[:3]] == [201] * 3
    assert outcome(server, pages["s4"], 3)["status"] == "accepted"
    assert upload(server, pages["s4"], contents[3] * 6).status == 413


def test_an_entrant_downloads_its_own_versions_and_chooses_among_them(tmp_path, contest, server, pages):
    def choose(number, page=pages["s1"]):
        return server.ask(f"{page}/hand-ins/{number}/choose", {})

    def download(number):
        with urlopen(f"{server.url}{pages['s1']}/hand-ins/{number}/files") as response:
            return response.read()

    links_out = ["sh", "-c", "ln -s ../../links.json"]
    arena("league", "add", contest, submission(tmp_path / "bot", build=links_out), "--name", "s1")
    for number, content in enumerate([second := zipped(bot_files(remark="second")), b"no zip"], start=2):
        upload(server, pages["s1"], content)
        outcome(server, pages["s1"], number)
    with tarfile.open(fileobj=io.BytesIO(download(1))) as first:
        assert first.getmember("bot/bot.py").isfile() and first.getmember("bot/links.json").issym()
    assert download(2) == second
    assert server.ask(f"{pages['s2']}/hand-ins/1/files").status == choose(1, pages["s2"]).status == 404
    assert (choose(3).status, choose(1).status, statuses(contest)["p1-v1"]) == (403, 200, "active")
    upload(server, pages["s1"], zipped(bot_files(remark="third")))
    assert "the version that counts" in outcome(server, pages["s1"], 4)["summary"]
    arena("league", "choose", contest, "p1-v2")
    assert "The organiser has chosen p1-v2" in choose(1).json["error"]
    upload(server, late := pages["s5"], b"x")
    with RunEditor.reopen(contest) as run:
        run.undo("extend", ["5"])
    assert "The deadline has passed" in choose(1, late).json["error"]


def test_submit_works_behind_nginx_with_tls_and_serve_shows_that_proxy_nothing(tmp_path, contest, server):
    bot = submission(tmp_path / "bot", files={"net": os.urandom(1_100_000).hex()})
    with behind_nginx(server, tmp_path, "/ai", documented_proxy_settings(), tls=True) as url:
        link = links_of(contest, url)["s3"]
        assert "certificate" in arena("submit", bot, link, code=1).stderr
        assert "p3-v1" in arena("submit", bot, link, env={"SSL_CERT_FILE": str(tmp_path / "cert.pem")}).stdout
    for number, settings in enumerate((documented_proxy_settings(), "")):
        (folder := tmp_path / str(number)).mkdir()
        with serving(contest) as private, behind_nginx(private, folder, "/ai", settings) as url:
            assert private.ask("/api/runs").status == 200
            with pytest.raises(OSError, match="403") as refusal:
                urlopen(f"{url}/api/runs")
            refusal.value.close()


def test_an_upload_gets_past_more_silent_connections_than_the_server_can_hold(tmp_path):
    contest = new_contest(tmp_path, ROSTER)
    page = pages_of(contest)["s1"]
    reserve_descriptors(1500)
    few_files = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))}
    with serving(contest, command=("league", "host"), **few_files) as server, ExitStack() as silent:
        for count in range(1100):
            if count % 100 == 0:
                assert server.ask("/api/runs").status == 200
            silent.enter_context(socket.create_connection(("127.0.0.1", urlsplit(server.url).port)))
        assert upload(server, page, b"x").status == 201
