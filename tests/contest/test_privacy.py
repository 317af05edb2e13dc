"""What other users of the machine, and the public, can see of a contest under default settings."""

import os
import shlex
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from support.cli import ARENA, arena
from support.hosting import new_contest
from support.leagues import submission
from support.server import serving

ROSTER = "id,name,alias\ns1,First Label,ant\ns2,Second Label,bee\n"


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    folder, usual = tmp_path_factory.mktemp("private"), os.umask(0o022)
    contest = new_contest(folder, ROSTER, sandbox=False, games=2)
    assert is_private(contest)
    for person in ("s1", "s2"):
        arena("league", "add", contest, submission(folder / person), "--name", person)
    arena("league", "play", contest, "--games", 12)
    yield contest
    os.umask(usual)


def is_private(*paths):
    return not any(path.stat().st_mode & 0o077 for path in paths)


def test_the_contest_its_links_and_its_feedback_are_their_owners_alone(contest, tmp_path):
    contest.chmod(0o755)
    with (tmp_path / "links.csv").open("w") as links:
        subprocess.run([*ARENA, "league", "roster", contest, "--links", "http://127.0.0.1"], stdout=links, check=True)
    secret = (tmp_path / "links.csv").read_text().split("/")[-1].strip()
    assert len(secret) == 40 and secret.encode() not in (contest / "run.sqlite").read_bytes()
    arena("league", "feedback", contest, "--output", pages := tmp_path / "feedback")
    arena("league", "init", tmp_path / "again", "--from", contest)
    assert is_private(contest, tmp_path / "links.csv", pages, *pages.iterdir(), tmp_path / "again")


def test_feedback_that_is_killed_leaves_no_draft_among_its_pages(contest, tmp_path):
    killed_at_a_rename = """
import os, runpy, sys
sys.addaudithook(lambda event, _: event == "os.rename" and os.kill(os.getpid(), 9))
runpy.run_module("spline_arena", run_name="__main__")
"""
    command = [sys.executable, "-B", "-c", killed_at_a_rename, "league", "feedback", contest, "--output", tmp_path]
    assert subprocess.run(command).returncode == -9
    assert not list(tmp_path.iterdir()) and list(contest.glob(".*/s?.html"))


def test_a_final_is_hidden_until_it_is_published(contest):
    assert "holds no final" in arena("league", "publish", contest, code=2).stderr
    with serving(contest, "--public") as server:

        def shown():
            paths = (f"/runs/contest/finals/{name}/games/1" for name in ("final", "final-2"))
            return [server.ask(path).status == 200 for path in paths]

        for _ in range(2):
            arena("league", "final", contest)
        assert shown() == [False, False]
        assert server.ask("/api/runs/contest/final/ratings").status == 404
        assert not [path for path in ("/api/runs", "/runs/contest") if "contest/final" in server.ask(path).text]
        assert "final-2 is public" in arena("league", "publish", contest).stdout
        assert shown() == [False, True]
        arena("league", "publish", contest, "--undo")
        arena("league", "publish", contest, "final")
        assert shown() == [True, False]


def test_a_final_that_is_played_elsewhere_is_hidden_too_and_opens_on_its_reveal(contest, tmp_path):
    said = arena("league", "final", contest, "knockout", "--out", tmp_path / "cup").stderr
    reveal, publish = (shlex.split(line.partition(": arena ")[2]) for line in said.splitlines()[-2:])
    assert is_private(tmp_path / "cup")
    with serving(command=reveal) as server, urlopen(server.url) as page:
        assert page.url.endswith("/runs/cup/reveal")
    with serving(tmp_path, "--public") as server, serving(tmp_path / "cup", "--public") as alone:
        assert server.ask("/runs/cup").status == alone.ask("/runs/cup").status == 404
        assert alone.ask("/").status == 200
        arena(*publish)
        assert server.ask("/runs/cup").status == 200


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="only root can act as another user")
def test_the_private_view_is_not_for_another_user(contest):
    script = """
import os, socket, sys
os.setuid(65534)
with socket.socket() as connection:
    connection.connect((b"127.0.0.1", int(sys.argv[1])))
    connection.sendall(b"GET /api/runs HTTP/1.1\\r\\nHost: localhost\\r\\n\\r\\n")
    print(connection.recv(12))
"""
    with serving(contest) as server:
        assert b" 403" in subprocess.check_output([sys.executable, "-c", script, str(urlsplit(server.url).port)])
