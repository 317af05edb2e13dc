import json
import socket
import time
from contextlib import closing
from urllib.parse import urlsplit

import psutil
import pytest

from spline_arena.contest.inbox import MOST_AN_HOUR, MOST_AT_ONCE, Inbox, Refused
from spline_arena.league.league import open_league
from spline_arena.store import RunEditor, RunReader
from support.cli import arena
from support.hosting import (
    hosting,
    hosting_with_no_games,
    links_of,
    needs_a_sandbox,
    new_contest,
    outcome,
    pages_of,
    upload,
)
from support.leagues import bot_files, new_league, statuses, submission, zipped
from support.processes import stored_count, wait_until
from support.server import serving

pytestmark = needs_a_sandbox

ROSTER = """id,name,team,alias,deadline
s1,First Label,,ant,
s2,Second Label,,bee,
s3,Third Label,pair,cat,
s4,Fourth Label,pair,cat,
s5,Fifth Label,,doe,2001-01-01 12:00
s6,Sixth Label,,eel,
s7,Seventh Label,,fox,
"""


def with_a_build(script, *mode):
    files = bot_files(*mode)
    config = json.loads(files["arena.yaml"])
    config["engines"][0]["build"] = ["sh", "-c", script]
    return zipped(files | {"arena.yaml": json.dumps(config)})


def waiting(contest):
    with RunReader.open(contest) as run:
        return [each for entrant in run.state().entrants.values() for each in entrant.to_build]


def begin_an_upload(server, page, size):
    connection = socket.create_connection(("127.0.0.1", urlsplit(server.url).port))
    connection.sendall(
        f"POST {page}/hand-ins?name=a.zip HTTP/1.1\r\nHost: x\r\nContent-Length: {size}\r\n\r\n".encode()
    )
    return connection


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    return new_contest(tmp_path_factory.mktemp("hosted"), ROSTER, openings="hard")


@pytest.fixture(scope="module")
def pages(contest):
    return pages_of(contest)


@pytest.fixture(scope="module")
def server(contest, pages):
    with hosting(contest) as running:
        yield running
    assert not [page for page in pages.values() if page.rpartition("/")[2] in running.printed]
    assert not running.family.alive()


def test_only_a_contest_with_a_sandbox_is_hosted_and_only_once(tmp_path, contest, server):
    assert "no roster" in arena("league", "host", new_league(tmp_path / "ladder"), code=2).stderr
    assert "no sandbox" in arena("league", "host", new_contest(tmp_path, ROSTER, sandbox=False), code=2).stderr
    assert "another arena is hosting" in arena("league", "host", contest, "--port", 0, code=1).stderr


def test_submit_prints_the_outcome_and_the_newcomer_is_played_and_graded(tmp_path, contest, server, pages):
    files = {".gitignore": "notes.txt\n", "notes.txt": "mine"}
    bot = submission(tmp_path / "bot", files=files, build=["sh", "-c", "echo compiled in $PWD/here; ls"])
    done = arena("submit", bot, server.url + pages["s1"])
    assert "Hand-in 1, bot.tar.gz, was received at" in done.stdout
    assert "compiled in here" in done.stdout and "Trial passed" in done.stdout and "ant-v1" in done.stdout
    assert "notes.txt" in done.stderr and "notes.txt" not in done.stdout
    again = arena("submit", bot, env={"ARENA_LINK": f"{server.url}{pages['s1']}/#games"})
    assert "the same as ant-v1" in again.stdout
    wait_until(lambda: 'id="mistakes"' in server.ask(pages["s1"]).text)


def test_a_refusal_is_for_its_entrant_alone(contest, server, pages, tmp_path):
    (broken := tmp_path / "Third_Label.zip").write_bytes(with_a_build("echo private-words; exit 3"))
    done = arena("submit", broken, server.url + pages["s3"], code=1)
    assert "cat-v1 was turned away: its build failed" in done.stdout and done.stdout.count("\nprivate-words") == 1
    wait_until(lambda: "private-words" in server.ask(pages["s4"]).text)
    public = ("/runs/contest", "/runs/contest/projector", "/api/runs", "/api/runs/contest/ratings")
    for path in (*public, pages["s1"], f"{pages['s1']}/news"):
        answer = server.ask(path)
        secrets = [page.rpartition("/")[2] for page in pages.values()]
        hidden = ("private-words", "Third", "cat-v1", str(contest), *secrets)
        assert answer.status == 200 and not [word for word in hidden if word in answer.text], path
    assert "First Label" not in server.ask("/runs/contest").text
    assert server.ask("/play").status == server.ask("/board/reply", {"moves": []}).status == 403


def test_a_forfeits_stderr_is_shown_to_its_entrant_alone(contest, server, pages):
    """It passes the trial, which asks for two moves."""
    source = """
from spline_protocol import run
moves = []
def choose_move(position, search):
    moves.append(position.legal_moves()[0])
    if len(moves) > 2:
        raise RuntimeError("own-" + "panic")
    return moves[-1]
run(choose_move)
"""
    upload(server, pages["s3"], source.encode(), "bot.py")
    wait_until(lambda: "own-panic" in server.ask(pages["s4"]).text)
    assert str(contest) not in server.ask(pages["s4"]).text
    assert not [path for path in (pages["s1"], "/runs/contest") if "own-panic" in server.ask(path).text]


def test_an_uploads_name_and_content_reach_nothing_else(contest, server, pages):
    source = "#!/usr/bin/env python3\n" + bot_files()["bot.py"]
    assert upload(server, pages["s2"], source.encode(), "../../<b>\x1b.py").json["name"] == "<b>\\x1b.py"
    assert outcome(server, pages["s2"], 1)["status"] == "accepted"
    frozen = [path.name for path in (contest / "entries").glob("bee-*/*")]
    assert frozen == ["bot.py"] and not list(contest.parent.rglob("*<b>*"))
    wait_until(lambda: "&lt;b&gt;" in server.ask(pages["s2"]).text)
    config = {"engines": [{"command": ["{python}", "bot.py"], "files": [str(contest / "hand-ins")]}]}
    for number, content in enumerate([zipped(bot_files() | {"arena.yaml": json.dumps(config)}), b"no zip"], start=2):
        upload(server, pages["s2"], content)
        assert outcome(server, pages["s2"], number)["status"] == "refused"


def test_what_is_not_taken_is_refused_at_once_with_its_cause(contest, server, pages):
    for person, name, content, status, words in [
        ("s6", "bot.rar", b"x" * 2**20, 415, "a .zip"),
        ("s6", "bot.zip", b"", 415, "is empty"),
    ]:
        answer = upload(server, pages[person], content, name)
        assert answer.status == status and words in answer.json["error"]
    with closing(begin_an_upload(server, pages["s6"], 10**12)) as connection:
        assert b" 413 " in connection.recv(1000)
    stalled = [begin_an_upload(server, pages["s6"], 1000) for _ in range(MOST_AT_ONCE)]
    wait_until(lambda: server.ask(f"{pages['s6']}/check?name=a.zip&size=1").status == 429)
    for connection in stalled:
        connection.close()
    wait_until(lambda: not list((contest / "hand-ins" / ".arriving").iterdir()))
    assert server.ask(f"{pages['s6']}/hand-ins/1").status == 404
    assert server.ask("/board/position", b"x" * 40_000).status == 413


def test_a_link_stays_until_it_is_replaced_and_is_never_echoed(contest, server, pages):
    assert pages_of(contest) == pages and len(set(pages.values())) == 7
    with closing(server.send(pages["s7"])) as connection:
        assert connection.getresponse().headers["Referrer-Policy"] == "no-referrer"
    [(key, link)] = links_of(contest, server.url, "--new-link", "s7").items()
    assert key == "s7" and pages_of(contest) == pages | {"s7": urlsplit(link).path}
    assert server.ask(urlsplit(link).path).status == 200
    old, secret = server.url + pages["s7"], pages["s7"].rpartition("/")[2]
    answer = server.ask(pages["s7"], headers={"Accept": "text/html"})
    assert answer.status == 404 and "not valid" in answer.text and secret not in answer.text
    (bot := contest.parent / "bot.py").write_text("pass")
    for arguments, code in [((bot, old), 1), ((old, bot), 2), ((bot, old[:-1]), 2)]:
        assert secret[:-1] not in arena("submit", *arguments, code=code).stderr
    assert "https://" in arena("league", "roster", contest, "--links", "example.org", code=2).stderr


def test_serve_takes_no_hand_in(contest, pages):
    with serving(contest) as reader:
        assert reader.ask(pages["s1"]).status == upload(reader, pages["s1"], b"x").status == 404


def test_a_receipt_survives_sigkill(tmp_path):
    contest = new_contest(tmp_path, ROSTER)
    pages = pages_of(contest)
    with hosting(contest) as server:
        assert upload(server, pages["s1"], with_a_build("sleep 300")).status == 201
        wait_until(lambda: "$ sh" in server.ask(f"{pages['s1']}/hand-ins/1").json["log"])
        with open_league(contest) as league, league.turn():
            assert upload(server, pages["s1"], zipped(bot_files(remark="second"))).status == 201
            server.process.kill()
        wait_until(lambda: not server.family.alive())
    assert len(waiting(contest)) == 2
    assert (
        "ant has a hand-in that is not built yet" in arena("league", "feedback", contest, "--output", tmp_path).stderr
    )
    with hosting_with_no_games(contest) as server:
        assert outcome(server, pages["s1"], 2)["entry"] == "ant-v1"
        assert outcome(server, pages["s1"], 1)["summary"] == "It is not built, as a newer hand-in plays."
    assert statuses(contest) == {"random": "active", "ant-v1": "active"}


def test_a_hanging_build_holds_nobody_up_and_never_runs_beside_a_game(tmp_path):
    contest = new_contest(tmp_path, ROSTER)
    pages = pages_of(contest)
    with hosting(contest) as server:
        for person in ("s1", "s2"):
            upload(server, pages[person], with_a_build("echo started; exec sleep 599"))
        upload(server, pages["s3"], zipped(bot_files()))
        assert outcome(server, pages["s3"], 1)["status"] == "accepted"
        hanging = server.ask(f"{pages['s1']}/hand-ins/1").json
        assert hanging["status"] == "building" and hanging["log"].endswith("started")
        builds = [each for each in psutil.Process(server.process.pid).children(True) if each.name() == "sleep"]
        with open_league(contest) as league, league.turn():
            # A process that has been told to stop shows it only once it gets a core.
            wait_until(lambda: [build.status() for build in builds] == [psutil.STATUS_STOPPED] * 2, 5)
        wait_until(lambda: stored_count(contest))
        arena("league", "retire", contest, "s1")
        assert "withdrawn" in upload(server, pages["s1"], b"x").json["error"]
    assert len(waiting(contest)) == 1 and not any(build.is_running() and build.status() != "zombie" for build in builds)


def test_an_entrant_who_is_withdrawn_during_a_build_stays_so_and_other_commands_work(contest, server, pages):
    upload(server, pages["s6"], with_a_build("sleep 2"))
    wait_until(lambda: server.ask(f"{pages['s6']}/hand-ins/1").json["status"] == "building")
    arena("league", "retire", contest, "s6")
    wait_until(lambda: statuses(contest).get("eel-v1") == "retired")
    arena("league", "add", contest, "greedy")
    arena("league", "play", contest, "--games", 4)


def test_the_limits_on_rate_and_disk_and_the_order_of_the_queue(tmp_path):
    contest = new_contest(tmp_path, ROSTER)
    first, second = (pages_of(contest)[key].rpartition("/")[2] for key in ("s1", "s2"))
    (contest / "hand-ins").mkdir()
    with RunEditor.reopen(contest) as run:
        inbox, now = Inbox(run, run, most_disk=2**20), time.time()

        def send(secret, moment, size=1):
            with inbox.receiving(upload := inbox.check(secret, "bot.c", size)):
                upload.draft.touch()
                inbox.keep(upload, moment)

        send(first, now - 3601)
        for _ in range(MOST_AN_HOUR):
            send(first, now)
        with pytest.raises(Refused, match=r"60 hand-ins in an hour\. Try again in 60 minutes"):
            send(first, now)
        send(second, now, 2**20)
        with pytest.raises(Refused, match=r"take 1\.1 MB, and the limit is 1 MB"):
            send(second, now)
        assert [each.number for each in run.state().queue] == [MOST_AN_HOUR + 1, MOST_AN_HOUR + 2]
        assert len(run.facts().hand_ins) == len(list((contest / "hand-ins").glob("*.c"))) == MOST_AN_HOUR + 2
