"""A run plays copies, and equal files are stored once."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import spline_arena
from spline_arena.config.loader import load_config
from spline_arena.config.notation import open_source
from spline_arena.model.events import ignore
from spline_arena.programs.kept import LAST_USED
from spline_arena.programs.limits import MOST_BYTES
from spline_arena.programs.sources import find_source
from spline_arena.running.setup import start_run
from spline_arena.starters.project import write_starter
from spline_arena.store import RunReader
from spline_rules import get_game
from support.cli import arena
from support.leagues import add, new_league
from support.programs import MATCH, match, reading, reported_names
from support.repositories import commit, git
from support.server import serving

LARGE = 1 << 20


def play(folder, out, **arguments):
    return spline_arena.play(folder / "arena.yaml", out=out, **arguments)


def is_clean(run, games):
    table = run.ratings()
    return (table.games, [game.fault for game in run.games() if game.fault]) == (games, []) and not any(
        "two programs" in note for note in table.notes
    )


def bytes_stored(folder):
    return sum({(status := path.stat()).st_ino: status.st_size for path in folder.rglob("net.bin")}.values())


def test_the_first_program_plays_on_whatever_becomes_of_its_folder(tmp_path):
    folder = reading(tmp_path / "bot", "echo id name $(cat net.bin); cat net.bin >> ../../../seen", {"net.bin": "1"})
    (tmp_path / "results").mkdir()

    def meddle(game):
        if folder.exists():
            (folder / "net.bin").write_text("2") if game.id < 9 else shutil.rmtree(folder)

    assert is_clean(play(folder, "results/a", on_game=meddle), 40) and not folder.exists()
    Path("results/a").rename("results/moved")
    assert is_clean(spline_arena.resume("results/moved", games=42), 42)
    assert is_clean(spline_arena.play("results/moved/config.yaml", out="results/again"), 42)
    assert set(Path("results/seen").read_text()) == {"1"}


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_rebuild_does_not_stop_a_match_and_the_run_in_its_folder_is_not_copied(tmp_path, monkeypatch):
    write_starter("c", folder := tmp_path / "bot", get_game())
    monkeypatch.chdir(folder)

    def rebuild(game):
        (folder / "bot.c").write_text("half an idea")
        (folder / "bot").write_text("half a program")

    own = {"command": "./bot", "build": "cc bot.c -o bot -lm"}
    config = {"engines": [own, {"builtin": "random"}], "limit": {"nodes": 9}, "games": 4, "openings": "random"}
    run = spline_arena.play(config, on_game=rebuild)
    assert is_clean(spline_arena.resume(run.folder, games=6), 6)
    assert "results" not in os.listdir(run.folder / "copies/bot")


def test_outputs_reach_the_engine_s_own_folder_and_nothing_else_does(tmp_path):
    script = "echo x >> said; echo y > games/$$; echo z > new; mv new last; echo >> stray"
    folder = reading(tmp_path / "bot", script, {"said": "before\n", "games/old": ""}, outputs=["said", "games", "last"])
    live = []
    run = play(folder, "run", on_game=lambda game: live.append((folder / "said").read_text()))
    assert live[0] == "before\nx\nx\n" and (folder / "last").read_text() == "z\n"
    assert is_clean(spline_arena.resume(run.folder, games=42), 42)
    assert (folder / "said").read_text().count("x") + 1 == len(os.listdir(folder / "games")) == 5
    assert not (folder / "stray").exists()


def test_a_copy_that_writes_to_its_own_files_is_noted_and_one_that_is_edited_is_refused(tmp_path):
    run = play(reading(tmp_path / "bot", "echo >> net.bin", {"net.bin": ""}), "run").folder
    notes = spline_arena.resume(run, games=42).ratings().notes
    assert sum(note.startswith("bot wrote to net.bin") for note in notes) == 1
    assert (tmp_path / "bot/net.bin").read_text() == ""
    with (run / "copies/bot/bot.py").open("a") as source:
        source.write("# An edit.\n")
    with pytest.raises(spline_arena.ArenaError, match=r"bot has changed since the run began: bot\.py"):
        spline_arena.resume(run, games=44)


def test_linked_data_and_a_file_from_set_are_copied_too(tmp_path):
    (nets := tmp_path / "nets").mkdir()
    (nets / "a").write_text("linked")
    (folder := tmp_path / "bot").mkdir()
    (folder / "nets").symlink_to(nets)
    (folder / "arena.yaml").write_text('engines: [{command: "{python} bot.py"}]')
    (folder / "bot.py").write_text(
        "import sys\nfor line in sys.stdin:\n"
        "    word, *rest = line.split()\n"
        "    if word == 'setoption': open(rest[-1])\n"
        "    replies = {'ugi': f'id name {open(\"nets/a\").read()}\\noption name Net type string default x\\nugiok'}\n"
        "    print((replies | {'isready': 'readyok', 'go': 'bestmove 9z9'}).get(word, ''), flush=True)\n"
    )
    assert match("bot", "random", "--set", "bot.options.Net=./nets/../nets/a", out="first")[1][0] == "linked"
    (tmp_path / "e08.bin").touch()
    match("bot", "random", "--set", "bot.options.Net=e08.bin", out="second")
    shutil.rmtree(nets)
    (tmp_path / "e08.bin").unlink()
    assert spline_arena.resume("second", games=4).ratings().games == 4


def test_a_revision_has_the_ignored_folder_for_its_log_and_the_ignored_data_behind_a_link(tmp_path):
    folder = reading(tmp_path / "work/bot", "echo started >> logs/bot.log || exit 1; echo id name $(cat net.bin)")
    for name, text in {".gitignore": "nets/\nlogs/\n", "nets/a": "linked", "bot/logs/bot.log": "old"}.items():
        (path := folder.parent / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
    (folder / "net.bin").symlink_to("../nets/a")
    commit(folder.parent)
    assert match("work/bot@HEAD", "random", out="run")[1][0] == "linked"


def test_what_a_copy_lacks_is_explained_and_no_run_is_left(tmp_path):
    (tmp_path / "net.bin").write_text("beside")
    reading(tmp_path / "bot", "echo id name $(cat ../net.bin); test -e ../net.bin || exit 1")
    refusal = arena(*MATCH, "bot", "random", code=1).stderr
    assert "a run plays a copy of that. List under files" in refusal
    assert not Path("results").exists() and "To reproduce" not in refusal
    assert match("bot", "random", "--set", "bot.files=[../net.bin]", out="run")[1][0] == "beside"


@pytest.mark.parametrize("typed", ["bot", "bot@HEAD"])
def test_the_command_that_reproduces_a_failed_start_still_works(tmp_path, typed):
    commit(reading(tmp_path / "bot", "exit 7"))
    command = arena(*MATCH, typed, "random", code=1).stderr.partition("To reproduce:")[2]
    assert subprocess.run(command, shell=True).returncode == 7


def test_a_folder_past_the_limit_plays_where_it_lies_and_its_revision_has_the_same_data(tmp_path):
    commit(folder := reading(tmp_path / "bot", files={".gitignore": "net.bin"}))
    with (folder / "net.bin").open("w") as net:
        net.write("very_large")
        net.truncate(50 * MOST_BYTES)
    said, names = match("bot", "bot@HEAD", out="run")
    assert names == ["very_larg"] * 2 and not list(Path("run").rglob("net.bin"))
    assert "bot plays where it lies" in said and "over the limit of 100 MB; net.bin" in said
    [played] = Path("data").glob("*/*/*/bot/net.bin")
    assert not (played.parents[1] / LAST_USED).exists(), "the checkout that the run plays is never removed"


def test_a_run_knows_each_engine_s_commit_and_can_be_made_now_and_played_later(tmp_path):
    first = commit(folder := reading(tmp_path / "bot", files={"net.bin": "1", ".gitignore": "*.tmp", "a.tmp": ""}))
    start_run(*load_config(folder / "arena.yaml"), Path("clean"), False, None, ignore, play=False)
    (folder / "net.bin").write_text("2")
    match("bot", "bot@HEAD", "random", out="dirty")
    for run, revisions in (("clean", [first, None]), ("dirty", [f"{first}-dirty", first, None])):
        with RunReader.open(Path(run)) as stored:
            assert [record.revision for record in stored.engine_records()] == revisions
    assert spline_arena.open_run("clean").ratings().games == 0
    assert is_clean(spline_arena.resume("clean"), 40) and reported_names(Path("clean"))[0] == "1"


def test_runs_store_equal_files_once_and_neither_an_engine_nor_a_deletion_harms_another(tmp_path):
    script = f"test -e {tmp_path}/learn && echo >> net.bin; true"
    folder, results = reading(tmp_path / "bot", script, {"net.bin": "1" * LARGE}), Path("results")
    git(tmp_path, "init")
    results.mkdir()
    (results / "notes.txt").touch()
    for name in "abc":
        play(folder, results / name)
    assert git(tmp_path, "status", "--porcelain", "-uall", "results") == "?? results/notes.txt\n"
    assert bytes_stored(results) == LARGE and (folder / "net.bin").stat().st_nlink == 1

    Path("learn").touch()
    spline_arena.resume(results / "a", games=42)
    Path("learn").unlink()
    assert [(results / name / "copies/bot/net.bin").stat().st_size - LARGE for name in "abc"] == [2, 0, 0]
    shutil.rmtree(results / "b")
    (results / "c").rename("elsewhere")
    shutil.rmtree(results)
    assert is_clean(spline_arena.resume("elsewhere", games=42), 42)


def test_a_league_stores_equal_files_once_and_no_entry_changes_another_s(tmp_path):
    league = new_league(tmp_path / "league")
    for version in "abc":
        script = f"test {version} = a -a -e {tmp_path}/learn && echo >> net.bin; true"
        add(league, reading(tmp_path / "bot", script, {"net.bin": "1" * LARGE}))
    arena("league", "play", league, "--games", 6)
    assert bytes_stored(league) == LARGE

    Path("learn").touch()
    arena("league", "play", league, "--games", 40)
    assert [(league / f"entries/bot-v{number}/net.bin").stat().st_size for number in (2, 3)] == [LARGE] * 2
    assert bytes_stored(league) < 3 * LARGE


@pytest.mark.parametrize("build", [[], ["cp", "net.bin", "made"]])
def test_a_served_engine_stays_as_it_was_and_the_page_says_so(tmp_path, build):
    script = f"cat {'made' if build else 'net.bin'} >> {tmp_path}/seen"
    folder = reading(tmp_path / "bot", script, {"net.bin": "1"}, **({"build": build} if build else {}))
    with serving("--engine", folder, cwd=tmp_path) as server:
        for name in ("net.bin", "made"):
            (folder / name).write_text("2")
        assert "move" in server.ask("/board/reply", {"opponent": "engine:bot"}).json
        assert "bot: as it was when the server started" in server.ask("/play").text
    assert set(Path("seen").read_text()) == {"1"}


@pytest.mark.parametrize("in_a_repository", [False, True])
def test_a_hand_in_has_no_ignored_file_that_it_does_not_name(tmp_path, in_a_repository):
    files = {".gitignore": "*.bin\nkeys/\n", "net.bin": "", "old.bin": "", "keys/a": "", "lib/b.bin": "", "lib/c": ""}
    folder = reading(tmp_path / "bot", files=files, env={"NET": "net.bin"})
    for typed in ("bot", "bot@HEAD") if in_a_repository and commit(folder) else ("bot",):
        engine = open_source(find_source(typed), tmp_path / "scratch", from_a_stranger=True)
        copy = engine.copy(tmp_path / f"sent-{typed}", ignoring=True)
        assert sorted(copy.contents) == [".gitignore", "arena.yaml", "bot.py", "lib/c", "net.bin"]
        assert sorted(copy.snapshot.left_out) == (["keys/", "lib/b.bin", "old.bin"] if typed == "bot" else [])


def test_a_hand_in_has_no_env_file_that_it_does_not_name(tmp_path):
    reading(tmp_path / "bot", files={".env": "KEY=1", "lib/.env.local": "", ".env.bot": ""}, env={"A": ".env.bot"})
    copy = open_source(find_source("bot"), tmp_path / "scratch", True).copy(tmp_path / "sent", ignoring=True)
    assert sorted(copy.contents) == [".env.bot", "arena.yaml", "bot.py"]
    assert sorted(copy.snapshot.left_out) == [".env", "lib/.env.local"]
