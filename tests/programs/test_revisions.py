"""A revision is its commit, with the working folder's ignored data, so two sides differ only in what git shows."""

import os
import shutil
import subprocess
import sys

import pytest

import spline_arena
from spline_arena.programs.kept import LAST_USED
from support.cli import arena
from support.leagues import add, frozen_files, new_league, submission
from support.programs import MATCH, QUIET_BOT, match, name_of, reading
from support.repositories import commit, git

needs_lfs = pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs Git LFS")


def with_lfs(folder, net):
    reading(folder, files={"net.bin": net})
    git(folder, "init")
    git(folder, "lfs", "install", "--local")
    git(folder, "lfs", "track", "*.bin")
    commit(folder)
    return folder


@needs_lfs
def test_a_revision_has_its_own_lfs_files(tmp_path):
    folder = with_lfs(tmp_path / "bot", "old")
    (folder / "net.bin").write_text("new")
    last = commit(folder)
    said, names = match("bot", "bot@HEAD", "bot@HEAD~", out="run")
    assert names == ["new", "new", "old"]
    assert "bot does not differ from bot@HEAD;" in said and "from bot@HEAD~;" not in said
    entries = add(new_league(tmp_path / "league"), "bot", "bot@HEAD~")
    assert [entry.program.reported_name for entry in entries] == ["new", "old"] and entries[0].revision == last


@needs_lfs
def test_a_pointer_never_plays_in_place_of_its_file(tmp_path):
    folder = with_lfs(tmp_path / "bot", "real")
    (folder / "net.bin").write_text(git(folder, "show", "HEAD:net.bin"))
    (folder / ".git/lfs").rename(tmp_path / "aside")
    assert "net.bin is only a Git LFS pointer" in arena(*MATCH, "bot", "random", code=1).stderr
    assert "the repository lacks its LFS file net.bin" in arena(*MATCH, "bot@HEAD", "random", code=2).stderr
    shutil.copytree(tmp_path / "aside", folder / ".git/lfs", dirs_exist_ok=True)
    assert name_of("bot@HEAD") == "real"


def test_an_ignored_net_is_part_of_the_engine_everywhere(tmp_path):
    commit(folder := reading(tmp_path / "bot", files={".gitignore": "*.bin\n", "net.bin": "1"}))
    said, names = match("bot", "bot@HEAD", out="run")
    assert names == ["1", "1"] and "does not differ" in said and "Only" not in said
    league = new_league(tmp_path / "league")
    assert [entry.name for entry in add(league, "bot", "bot@HEAD")] == ["bot-v1"] * 2
    assert frozen_files(league, "bot-v1") == [".gitignore", "arena.yaml", "bot.py", "net.bin"]
    (folder / "net.bin").write_text("2")
    assert [(entry.name, entry.program.reported_name) for entry in add(league, "bot")] == [("bot-v2", "2")]
    assert name_of("bot@HEAD") == "2"


def test_a_new_file_that_git_shows_is_the_change_on_trial_and_is_named(tmp_path):
    commit(folder := reading(tmp_path / "bot"))
    (folder / "net.bin").write_text("1")
    said, names = match("bot", "bot@HEAD", out="run")
    assert names == ["1", "none"] and "Only bot has net.bin, and bot@HEAD does not" in said


@pytest.mark.parametrize("needs_the_net", ["", " && test -e net.bin"])
def test_a_revision_gets_the_ignored_data_and_none_of_the_build_products(tmp_path, needs_the_net):
    files = {".gitignore": "*.bin\n", "net.bin": "net", "source": "old"}
    build = ["sh", "-c", f"(test -e table.bin || cp source table.bin){needs_the_net}"]
    commit(folder := reading(tmp_path / "bot", "echo id name $(cat net.bin table.bin)", files, build=build))
    (folder / "source").write_text("new")
    subprocess.run(build, cwd=folder, check=True)
    for out in ("first", "second"):
        assert match("bot", "bot@HEAD", out=out)[1] == ["netnew", "netold"]


def test_a_build_that_is_kept_is_not_announced(tmp_path):
    commit(reading(tmp_path / "bot", "exit 1", build="true"))
    first, second = (arena(*MATCH, "bot@HEAD", "random", code=1).stderr for _ in range(2))
    assert "Building bot@HEAD" in first and "Building" not in second


def test_a_checkout_that_lacked_a_submodule_is_made_again_once_that_is_there(tmp_path):
    (library := tmp_path / "library").mkdir()
    (library / "value").write_text("committed")
    commit(library)
    commit(origin := reading(tmp_path / "origin", "echo id name $(cat library/value)", build="cat library/value"))
    git(origin, "-c", "protocol.file.allow=always", "submodule", "add", library, "library")
    commit(origin)
    git(tmp_path, "clone", "origin", "bot")
    assert "its build failed" in arena(*MATCH, "bot@HEAD", "random", code=1).stderr
    git(tmp_path / "bot", "-c", "protocol.file.allow=always", "submodule", "update", "--init")
    (tmp_path / "bot/library/value").write_text("edited")
    said, names = match("bot", "bot@HEAD", out="run")
    assert names == ["edited", "committed"] and "does not differ" not in said


def test_a_committed_link_out_of_the_repository_leads_to_the_same_file(tmp_path):
    (tmp_path / "net.bin").write_text("outside")
    (folder := reading(tmp_path / "bot")).joinpath("net.bin").symlink_to("../net.bin")
    commit(folder)
    assert match("bot", "bot@HEAD", out="run")[1] == ["outside"] * 2


def test_a_committed_link_that_leaves_the_repository_and_returns_leads_to_the_revision_s_file(tmp_path):
    (folder := reading(tmp_path / "bot", files={"best.bin": "old"})).joinpath("net.bin").symlink_to("../bot/best.bin")
    commit(folder)
    (folder / "best.bin").write_text("new")
    assert match("bot", "bot@HEAD", out="run")[1] == ["new", "old"]


def test_a_revision_that_has_long_been_unused_is_removed_when_another_is_checked_out(tmp_path):
    def used(net):
        last = commit(reading(tmp_path / "bot", files={"net.bin": net}))
        assert name_of(f"bot@{last}") == net
        return next(tmp_path.glob(f"data/*/*/{last}*"))

    unused, used_again, of_an_old_run = used("1"), used("2"), used("3")
    for place in (unused, used_again):
        os.utime(place / LAST_USED, (0, 0))
    (of_an_old_run / LAST_USED).unlink()
    assert name_of("bot@HEAD~") == "2"
    newest = used("4")
    assert set(newest.parent.iterdir()) == {used_again, of_an_old_run, newest}


def test_a_revision_is_kept_for_a_run_that_plays_in_its_virtual_environment(tmp_path):
    makes_one = "mkdir -p env/bin && touch env/pyvenv.cfg && cp bot.sh env/bin/bot && chmod +x env/bin/bot"
    files = {"bot.py": QUIET_BOT, "bot.sh": f"#!/bin/sh\nexec {sys.executable} -IS bot.py"}
    commit(submission(tmp_path / "bot", files=files, command="env/bin/bot", build=["sh", "-c", makes_one]))
    match("bot@HEAD", "random", out="run")
    for mark in tmp_path.glob(f"data/*/*/*/{LAST_USED}"):
        os.utime(mark, (0, 0))
    commit(reading(tmp_path / "other"))
    assert name_of("other@HEAD") == "none"
    assert spline_arena.resume("run", games=4).ratings().games == 4
