import csv
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from spline_arena.config.overrides import read_override
from spline_arena.store import RunReader
from spline_arena.support.errors import ArenaError, BadInput
from support.browser import browser_tab, troubles_of
from support.cli import arena
from support.leagues import add, final_of, new_league, records, statuses, submission
from support.processes import BOT, stored_games

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="bwrap is not on PATH")

CONFIG = """
limit: {nodes: 1}
sandbox: true
memory: 512MB
newest_only: true
games: 2
engines: [{builtin: greedy}, {name: mcts-1k, builtin: mcts, limit: {nodes: 1000}}]
"""
COMMANDS = """
arena league init contest contest.yaml
arena league add contest submissions/*
arena league play contest --games 60
arena grade contest
arena report contest --public --output standings.html
arena league feedback contest --output feedback
arena league final contest knockout --top 8
arena report contest/final --public --output final.html
"""
# In every third game it says something of its own, and dies.
FLAKY = """
games = 0
def answer(sound=answer):
    global games
    games += len(moves) == 12 or len(moves) == 13
    if games == 3:
        sys.exit("secret of {}")
    return sound()
"""


def flaky(folder):
    source = BOT.read_text().replace("\nsignal.pthread_sigmask", FLAKY.format(folder.name) + "signal.pthread_sigmask")
    return submission(folder, files={"bot.py": source})


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """A league with no roster, in the sandbox."""
    home = tmp_path_factory.mktemp("teacher")
    (home / "contest.yaml").write_text(CONFIG)

    flaky(home / "submissions/alice")
    shutil.make_archive(home / "submissions/bob", "zip", flaky(home / "bob"))
    submission(home / "submissions/=carol", build=["sh", "-c", "echo secret of carol; false"])
    peek = f"touch {home}/escaped; test -e {home}/contest.yaml && exit 9; "
    command = ["sh", "-c", peek + 'exec "$0" -IS bot.py', "{python}"]
    submission(
        home / "submissions/dave", settings={"sandbox": False}, build=["sh", "-c", peek + "true"], command=command
    )

    hand_ins = shlex.join(sorted(str(path.relative_to(home)) for path in home.glob("submissions/*")))
    for line in COMMANDS.replace("submissions/*", hand_ins).strip().splitlines():
        arena(*shlex.split(line)[1:], cwd=home)
    return home


def test_builds_trials_games_and_the_final_are_all_in_the_sandbox(contest):
    assert not (contest / "escaped").exists()
    assert statuses(contest / "contest")["dave-v1"] == "active"
    for run in ("contest", "contest/final"):
        games = [game for game in stored_games(contest / run) if "dave-v1" in (game.white, game.black)]
        assert games and not any(game.fault and game.fault.engine == "dave-v1" for game in games)


def test_the_final_is_seeded_as_the_marks_are_ranked(contest):
    with (contest / "feedback/marks.csv").open(encoding="utf-8-sig") as file:
        marks = list(csv.DictReader(file))
    assert [(mark["rank"], mark["status"]) for mark in marks] == [
        *((rank, "active") for rank in "123"),
        ("", "disqualified"),
    ]
    assert marks[-1]["name"] == "'=carol" and "build failed" in marks[-1]["reason"]
    assert sorted(os.listdir(contest / "feedback")) == sorted(["marks.csv", *(mark["page"] for mark in marks)])
    with RunReader.open(contest / "contest/final") as final:
        assert (final.tournament.format, final.finished) == ("knockout", True)
        assert final.tournament.names == [mark["entry"] for mark in marks[:3]]


def test_only_an_entrant_s_own_page_has_its_stderr(contest):
    for page in [*(contest / "feedback").glob("*.html"), contest / "standings.html", contest / "final.html"]:
        text = page.read_text(encoding="utf-8")
        assert set(re.findall(r"secret of (\w+)", text)) == {page.stem} & {"alice", "bob", "carol"}
        assert str(contest) not in text


def test_a_feedback_page_works_with_games_or_without(contest):
    with browser_tab(offline=True) as tab, troubles_of(tab, "/feedback/"):
        tab.goto((contest / "feedback/carol.html").as_uri())
        assert "was turned away" in tab.inner_text(".headline")
        tab.goto((contest / "feedback/alice.html").as_uri())
        assert re.search(r"has rank \d of 3 entrants", tab.inner_text(".headline"))
        assert tab.locator("#mistakes .name").all_inner_texts() == ["alice-v1"]
        tab.click("#forfeits summary")
        assert "secret of alice" in tab.inner_text("#forfeits details[open] pre")
        tab.click("#forfeits details a")
        tab.wait_for_selector("#forfeit-report a")


def test_a_final_may_change_its_format_and_length_but_not_its_terms(contest):
    def plan(*settings, top=None):
        overrides = [*map(read_override, settings)]
        return final_of(contest / "contest", overrides, top=top)

    swiss = plan("format=swiss", "rounds=2", "games=6", top=4)
    assert (swiss.format, swiss.rounds, swiss.games, len(swiss.engines), swiss.sandbox) == ("swiss", 2, 6, 4, True)
    with pytest.raises(BadInput, match="keeps that as the league has it"):
        plan("sandbox=false")


def test_a_build_cannot_link_the_arena_to_another_s_file(tmp_path):
    league = new_league(tmp_path / "league", sandbox=True)
    [record] = add(league, submission(tmp_path / "sly", files={"a": ""}, build=["sh", "-c", f"ln -sf {BOT} a"]))
    assert (league / "entries/sly-v1/a").is_symlink()
    assert sorted(record.program.fingerprint) == ["arena.yaml", "bot.py"]


def test_a_lone_script_cannot_bring_a_neighbour_s_source_or_repository(tmp_path):
    league, neighbour = new_league(tmp_path / "league", sandbox=True), submission(tmp_path / "class/ann")
    (script := tmp_path / "class/sly.sh").write_text(f"#!/bin/sh\nexec {sys.executable} -IS ann/bot.py\n")
    for arguments in ("init", "add .", "-c user.name=a -c user.email=a@example.com commit -m first"):
        subprocess.run(["git", *arguments.split()], cwd=neighbour, check=True, capture_output=True)
    (submission(tmp_path / "class/bo") / ".git").write_text("gitdir: ../ann/.git")
    lone, borrowed = add(league, script, tmp_path / "class/bo@HEAD")
    assert "No such file" in lone.reason and ".git leads out" in borrowed.reason


def test_without_a_sandbox_nobody_is_run_or_blamed(contest, tmp_path, monkeypatch):
    before = records(contest / "contest")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ArenaError, match="bubblewrap"):
        add(contest / "contest", submission(tmp_path / "eve"))
    assert records(contest / "contest") == before
