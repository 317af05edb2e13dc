import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from spline_arena.client import signature
from spline_arena.league.playing import play_league
from spline_arena.model.events import ignore
from spline_arena.model.tournament import Limit
from spline_arena.programs.limits import MOST_BYTES, MOST_FILES
from spline_arena.support.errors import BadInput
from support.cli import ARENA
from support.leagues import add, frozen_files, new_league, records, retire, statuses, submission
from support.processes import BOT, Family, bot, stored_games, wait_until
from support.repositories import commit, git


@pytest.fixture
def league(tmp_path):
    return new_league(tmp_path / "league")


def zipped(folder, extra=(), inside=""):
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.iterdir():
            archive.writestr(inside + file.name, file.read_bytes())
        for name, content in extra:
            archive.writestr(name, content)
    return path


def link_in_a_zip(name):
    item = zipfile.ZipInfo(name)
    item.external_attr = 0o120777 << 16
    return item


def test_versions_are_told_apart_by_content_less_clutter(league, tmp_path):
    folder = submission(tmp_path / "bot", files={".gitignore": "*.o\nbuild/\n", "lib/kept.o": "1", "lib/a.txt": "1"})
    git(folder, "init")
    git(folder, "add", "-f", "lib/kept.o")
    first = commit(folder)
    add(league, folder, note="first")
    submission(
        folder,
        files={"a.log": "", "target/CACHEDIR.TAG": "", "target/z": "", "__pycache__/c": "", "old/run.sqlite": ""},
    )
    assert [record.name for record in add(league, folder, f"{folder}@HEAD")] == ["bot-v1", "bot-v1"]
    (folder / "lib/a.txt").write_text("2")
    add(league, folder)

    assert [(e.name, e.note, e.revision) for e in records(league).values()] == [
        ("bot-v1", "first", first),
        ("bot-v2", None, f"{first}-dirty"),
    ]
    assert frozen_files(league, "bot-v2") == [".gitignore", "arena.yaml", "bot.py", "lib/a.txt", "lib/kept.o"]
    assert (league / "entries/bot-v1/lib/a.txt").read_text() == "1"


def test_a_folder_that_an_outer_repository_ignores_is_still_copied(league, tmp_path):
    (tmp_path / ".gitignore").write_text("/class/\n")
    git(tmp_path, "init")
    add(league, submission(tmp_path / "class/ann", files={".gitignore": "junk\n", "junk": "", "caf\udce9": ""}))
    assert frozen_files(league, "ann-v1") == [".gitignore", "arena.yaml", "bot.py", "caf\udce9", "junk"]
    assert statuses(league) == {"ann-v1": "active"}


def test_a_zip_is_the_same_entry_as_its_folder_and_gets_back_its_permission(league, tmp_path):
    script = f"#!/bin/sh\nexec {sys.executable} -IS bot.py\n"
    folder = submission(tmp_path / "Ann Lee", files={"run": script}, command="./run")
    archive = zipped(folder, [("__MACOSX/._x", "")], inside="project/")
    assert [(e.name, e.status) for e in (*add(league, archive), *add(league, folder))] == [("Ann Lee-v1", "active")] * 2


def test_commands_and_the_config_s_engines_are_frozen_too(tmp_path):
    home = submission(tmp_path / "source/mine", files={"data.txt": "1"})
    founder = {"name": "old", "dir": "source/mine", "command": "{python} -IS bot.py", "limit": {"depth": 3}}
    league = new_league(tmp_path / "league", engines=[founder, bot("lone")])
    add(league, f"{sys.executable} -IS {home / 'bot.py'}", "greedy")
    shutil.rmtree(tmp_path / "source")

    found = records(league)
    assert statuses(league) == dict.fromkeys(["old", "lone", "bot-v1", "greedy-v1"], "active")
    assert found["bot-v1"].spec.command == (sys.executable, "-IS", "./bot.py")
    assert "data.txt" in frozen_files(league, "old") and "data.txt" in frozen_files(league, "bot-v1")
    assert str(BOT) not in found["lone"].spec.command
    assert (found["old"].spec.limit, found["bot-v1"].spec.limit) == (Limit(depth=3), Limit(nodes=1))


def test_an_entry_s_config_cannot_change_the_league_s_terms(tmp_path):
    league = new_league(tmp_path / "league", memory="300MB", pause=True)
    settings = {"game": "pylos", "limit": {"movetime": "9s"}, "timeouts": {"move": "1h"}, "pause": False}
    [record] = add(league, submission(tmp_path / "sly", settings=settings, limit={"depth": 99}, memory="8GB"))
    assert (record.spec.limit, record.spec.memory_bytes, record.spec.pause) == (Limit(nodes=1), 300 << 20, True)


def with_link(folder, target):
    (submission(folder) / "link").symlink_to(target)
    return folder


def with_large_file(folder):
    with (submission(folder) / "net.bin").open("wb") as file:
        file.truncate(50 * MOST_BYTES)
    return folder


def without_config(folder):
    (submission(folder) / "arena.yaml").unlink()
    (folder / "bot.py").rename(folder / "bot.go")
    return folder


def cut_short(path):
    path.write_bytes(path.read_bytes()[:200])
    return path


BAD = {
    "no arena.yaml": without_config,
    "bad YAML": lambda f: submission(f, files={"arena.yaml": "engines: [\n"}),
    "its build failed": lambda f: submission(f, build="false"),
    "left out of its copy: cache/ (a cache)": lambda f: submission(
        f, files={"cache/CACHEDIR.TAG": "", "cache/net": ""}, build=["sh", "-c", "cat cache/net"]
    ),
    "last words": lambda f: submission(f, "exit"),
    "9z9": lambda f: submission(f, "say", "bestmove 9z9"),
    "over the limit of 100 MB; net.bin": with_large_file,
    "once the zip is expanded": lambda f: zipped(submission(f), [("zeros", bytes(MOST_BYTES + 1))]),
    "more files than the limit": lambda f: zipped(submission(f), [(f"{n}", "") for n in range(MOST_FILES)]),
    "zip file cannot be read": lambda f: cut_short(zipped(submission(f))),
    "path ../../escaped leads out": lambda f: zipped(submission(f), [("../../escaped", "")]),
    "link up leads out": lambda f: zipped(submission(f), [(link_in_a_zip("up"), "..")]),
    "two things at the path": lambda f: zipped(submission(f), [(link_in_a_zip("a"), str(f.parent)), ("a/escaped", "")]),
    "link link leads out": lambda f: with_link(f, BOT),
    "its dir .. leads out": lambda f: submission(f, dir=".."),
    "path ../other/bot.py leads out": lambda f: submission(f, command="{python} ../other/bot.py"),
    f"path {BOT} leads out": lambda f: submission(f, command=["{python}", str(BOT)]),
}


def test_each_bad_entry_is_listed_with_its_reason_and_stops_nobody(league, tmp_path):
    bad = [make(tmp_path / f"bad{number}") for number, make in enumerate(BAD.values())]
    *refused, good = add(league, *bad, submission(tmp_path / "good"))
    for record, reason in zip(refused, BAD, strict=True):
        assert record.status == "disqualified" and reason in records(league)[record.name].reason
    assert good.status == "active"
    assert sorted(os.listdir(league / "entries")) == [".lock", "good-v1"]
    assert not list(tmp_path.rglob("escaped"))


def test_a_long_reason_is_shown_by_its_first_and_last_lines(league, tmp_path):
    add(league, submission(tmp_path / "bot", build=["sh", "-c", "seq 101 115; exit 1"]))
    shown = subprocess.run([*ARENA, "league", "list", league], capture_output=True, text=True).stdout.split()
    assert [line in shown for line in ("101", "107", "115")] == [True, False, True]


def test_a_slip_is_not_listed_and_the_rest_are_added(league, tmp_path):
    with pytest.raises(BadInput, match="no-such-thing"):
        add(league, tmp_path / "no-such-thing", submission(tmp_path / "good"))
    assert statuses(league) == {"good-v1": "active"}


def test_one_that_was_turned_away_is_tried_again_under_its_name(league, tmp_path):
    folder = submission(tmp_path / "bot", build=["test", "-d", str(tmp_path / "compiler")])
    add(league, folder, folder)
    assert statuses(league) == {"bot-v1": "disqualified"}
    (tmp_path / "compiler").mkdir()
    add(league, folder)
    assert statuses(league) == {"bot-v1": "active"}


def test_newest_only_keeps_the_last_good_version(tmp_path):
    league, folder = new_league(tmp_path / "league", newest_only=True, engines=[{"builtin": "greedy"}]), tmp_path / "a"
    for mode in ("good", "other", "exit"):
        add(league, submission(folder, mode))
    assert [*statuses(league).values()] == ["active", "retired", "active", "disqualified"]
    add(league, submission(folder, "good"), submission(tmp_path / "greedy"))
    retire(league, "a")
    add(league, folder)
    assert statuses(league) == {
        "greedy": "active",
        "greedy-entry-v1": "active",
        "a-v1": "retired",
        "a-v2": "retired",
        "a-v3": "disqualified",
    }
    assert retire(league, "a", undo=True).active == ["a-v1"]
    with pytest.raises(BadInput, match="did you mean 'a-v3'"):
        retire(league, "a-v33")


def test_a_bundled_engine_that_an_upgrade_changes_becomes_a_new_version(tmp_path, monkeypatch):
    league = new_league(tmp_path / "league", engines=[{"builtin": "random"}, {"builtin": "greedy"}])
    measured = signature.signature_of
    monkeypatch.setattr(
        signature, "signature_of", lambda name, *board: measured(name.replace("greedy", "mcts"), *board)
    )
    play_league(league, 2, None, None, ignore)
    assert {stored_games(league)[0].white, stored_games(league)[0].black} == {"random", "greedy-v2"}
    assert statuses(league) == {"random": "active", "greedy": "retired", "greedy-v2": "active"}


def test_git_runs_no_program_that_a_repository_names(league, tmp_path):
    folder, ran = submission(tmp_path / "bot", files={".gitattributes": "* filter=x\n"}), tmp_path / "ran"
    commit(folder)
    for key in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge", "core.pager"):
        git(folder, "config", key, f"touch {ran}; cat")
    (folder / "bot.py").write_text(BOT.read_text().replace("small", "SMALL"))
    assert [record.status for record in add(league, folder, f"{folder}@HEAD")] == ["active", "active"]
    assert not ran.exists()
    subprocess.run(["git", "status"], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    assert ran.exists()


def test_killing_add_leaves_no_half_entry(league, tmp_path):
    hold, family = tmp_path / "hold", Family()
    folder = submission(tmp_path / "bot", build=["sh", "-c", f"touch built; while test -d {hold}; do sleep 0.05; done"])
    hold.mkdir()
    with family.arena("league", "add", league, folder) as adding:
        wait_until((league / "entries/bot-v1/built").exists)
        adding.kill()
    wait_until(lambda: not family.alive())
    assert statuses(league) == {}
    hold.rmdir()
    (league / "entries/mine").mkdir()
    add(league, folder)
    assert statuses(league) == {"bot-v1": "active"}
    assert sorted(os.listdir(league / "entries")) == [".lock", "bot-v1", "mine"]
