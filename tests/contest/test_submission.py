"""`submit` when something stands between the entrant and the host."""

import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from spline_arena.contest.submission import submit
from spline_arena.model.events import ignore
from spline_arena.support.errors import ArenaError
from support.hosting import hosting_with_no_games, needs_a_sandbox, new_contest, pages_of
from support.leagues import bot_files, zipped

pytestmark = needs_a_sandbox


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """The host's address, an entrant's page, and a file to send."""
    folder = tmp_path_factory.mktemp("hosted")
    contest = new_contest(folder, "id,name\ns1,First Label\n")
    (folder / "bot.zip").write_bytes(zipped(bot_files()))
    page = pages_of(contest)["s1"]
    with hosting_with_no_games(contest) as server:
        yield server.url.rstrip("/"), page, str(folder / "bot.zip")


@pytest.mark.parametrize("status", [301, 308])
def test_an_upload_goes_where_the_link_redirects(hosted, status):
    host, page, file = hosted

    class Redirect(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Location", host + self.path)
            self.end_headers()

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Redirect) as front:
        Thread(target=front.serve_forever, args=[0.01], daemon=True).start()
        try:
            assert submit(file, f"http://127.0.0.1:{front.server_port}{page}", ignore)["number"]
        finally:
            front.shutdown()


def test_a_dead_proxy_is_named(hosted, monkeypatch):
    host, page, file = hosted
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(ArenaError, match=r"by the proxy in http_proxy; to go direct, set no_proxy=127\.0\.0\.1"):
            submit(file, host + page, ignore)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert submit(file, host + page, ignore)["number"]
