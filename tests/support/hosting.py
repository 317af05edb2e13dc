"""A contest that is hosted, and its entrants' requests."""

import csv
import io
import re
import shutil
from contextlib import contextmanager
from urllib.parse import quote, urlsplit

import pytest

from spline_arena.store import RunWriter

from .cli import arena, write_config
from .data import ROOT
from .processes import wait_until
from .server import serving

needs_a_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="bwrap is not on PATH")


def new_contest(folder, roster, **settings):
    """`roster` is the text of its class list. Its one yardstick is `random`."""
    (folder / "class.csv").write_text(roster)
    usual = {"roster": "class.csv", "limit": {"movetime": "5s"}, "openings": "none", "concurrency": 1}
    config = write_config(folder, **(usual | {"engines": [{"builtin": "random"}]} | settings))
    arena("league", "init", folder / "contest", config)
    return folder / "contest"


def hosting(contest, *arguments):
    return serving(contest, *arguments, command=("league", "host"))


@contextmanager
def hosting_with_no_games(contest, *arguments):
    """A host that only builds, as it leaves the games to whoever holds the run."""
    with RunWriter.reopen(contest), hosting(contest, *arguments) as server:
        yield server


def documented_proxy_settings():
    manual = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    return re.search(r"proxy_pass [^\n]*\n(.*?)\n *}", manual, re.S)[1]


def links_of(contest, url="http://127.0.0.1", *arguments):
    rows = csv.DictReader(io.StringIO(arena("league", "roster", contest, "--links", url, *arguments).stdout))
    return {row["id"]: row["link"] for row in rows}


def pages_of(contest):
    """The path of each person's private page."""
    return {key: urlsplit(link).path for key, link in links_of(contest).items()}


def upload(server, page, content, name="bot.zip"):
    return server.ask(f"{page}/hand-ins?name={quote(name)}", content)


def outcome(server, page, number):
    def finished():
        hand_in = server.ask(f"{page}/hand-ins/{number}").json
        return hand_in["status"] not in ("waiting", "building") and hand_in

    return wait_until(finished)
