"""One name in a table stands for one program."""

import shutil

import pytest

import spline_arena
from spline_arena.config import load_config
from spline_arena.model.events import Warned
from spline_arena.ratings.pooling import pool
from spline_arena.running.setup import start_run
from spline_arena.store import RunReader
from support.cli import write_config
from support.leagues import submission
from support.processes import BOT, bot, stored_games

QUICK = {"limit": {"nodes": 1}, "openings": "random", "concurrency": 1}


def config_with_own_bot(folder, games=2, settings=None, **entry):
    folder.mkdir(exist_ok=True)
    shutil.copy(BOT, folder / "bot.py")
    mine = {"name": "mine", "command": "{python} -IS bot.py", **entry}
    return write_config(folder, **{**QUICK, **(settings or {})}, games=games, engines=[mine, bot("b")])


def warnings_of(config, out):
    events = []
    start_run(*load_config(config), {}, out, False, None, events.append)
    return [event.text for event in events if isinstance(event, Warned)]


def test_a_change_in_mid_run_stops_it_before_another_game_is_stored(tmp_path):
    (net := tmp_path / "net.bin").write_text("old")
    config, run, seen = config_with_own_bot(tmp_path, 200, env={"NET": "net.bin"}), tmp_path / "run", []

    def retrain(game):
        seen.append(game.id)
        net.write_text("new")

    with pytest.raises(spline_arena.ArenaError, match=r"(?s)mine has changed while it played: net.bin.*arena resume"):
        spline_arena.play(config, out=run, on_game=retrain)
    assert 0 < len(seen) == len(stored_games(run)) < 200
    with pytest.raises(spline_arena.ArenaError, match="changed since the run began"):
        spline_arena.resume(run)
    net.write_text("old")
    assert len(list(spline_arena.resume(run).games())) == 200


def notes_of(run):
    return " ".join(spline_arena.open_run(run).ratings().notes)


def test_a_file_that_the_engine_writes_is_noted_in_every_table_unless_it_is_an_output(tmp_path):
    entry = {"command": "{python} -IS bot.py good said", "env": {"BOT_LOG": "said"}}
    [warning] = warnings_of(config_with_own_bot(tmp_path, **entry), tmp_path / "undeclared")
    assert "mine has changed since the run began: said" in warning
    spline_arena.resume(tmp_path / "undeclared", games=4)
    assert notes_of(tmp_path / "undeclared").count("said of mine changed after 0 games") == 1
    assert warnings_of(config_with_own_bot(tmp_path, **entry, outputs=["said"]), tmp_path / "declared") == []
    assert len(list(spline_arena.resume(tmp_path / "declared", games=4).games())) == 4
    assert "changed" not in notes_of(tmp_path / "declared")


def test_weights_that_grow_and_are_then_replaced_are_never_passed_over(tmp_path):
    (weights := tmp_path / "w.txt").write_text("1\n")

    def train(game):
        weights.write_text("1\n2\n" if game.id < 50 else "3\n")

    config = config_with_own_bot(tmp_path, 100, env={"WEIGHTS": "w.txt"})
    run = spline_arena.play(config, out=tmp_path / "run", on_game=train).folder
    assert "w.txt of mine changed" in notes_of(run) and "list it under outputs" in notes_of(run)
    assert "w.txt of mine changed" in " ".join(spline_arena.resume(run, games=102).ratings().notes)


@pytest.mark.parametrize("ignored", ["", "net.bin"])
def test_a_change_to_a_file_of_its_folder_that_it_does_not_declare_is_noted(tmp_path, ignored):
    folder = submission(tmp_path / "bot", files={"net.bin": "old", "a.log": "", ".gitignore": ignored}, settings=QUICK)

    def train(game):
        for name in ("net.bin", "a.log"):
            (folder / name).write_text("new")

    run = spline_arena.play(folder / "arena.yaml", out=tmp_path / "run", on_game=train)
    assert "net.bin of bot changed" in notes_of(run.folder) and "a.log" not in notes_of(run.folder)


def test_a_run_resumes_after_its_folder_and_its_engines_have_moved_together(tmp_path):
    (tmp_path / "old").mkdir()
    spline_arena.play(config_with_own_bot(tmp_path / "old" / "configs"), out=tmp_path / "old" / "results" / "a")
    (tmp_path / "old").rename(tmp_path / "new")
    assert len(list(spline_arena.resume(tmp_path / "new" / "results" / "a", games=4).games())) == 4


def test_pooling_warns_of_an_unlisted_module_and_of_another_book(tmp_path):
    def played(name, module, **settings):
        (tmp_path / "random.py").write_text(module)  # The bot imports it, though under -I it gets Python's own.
        spline_arena.play(config_with_own_bot(tmp_path, settings=settings), out=tmp_path / name)
        return RunReader.open(tmp_path / name)

    with played("a", "1") as first, played("b", "1", seed=2) as alike, played("c", "2", openings="none") as other:
        assert pool([first, alike])[1] == []
        programs, books = pool([first, other])[1]
    assert programs.startswith("mine had different programs")
    assert f"different books, and a rating depends on its openings: random in {first.folder}; none in" in books


def test_an_engine_s_warning_in_a_search_is_passed_on_once(tmp_path):
    engines = [{"builtin": "perfect", "limit": {"depth": 1}}, bot("b")]
    config = write_config(tmp_path, **QUICK | {"concurrency": 2}, games=8, engines=engines)
    [warning] = warnings_of(config, tmp_path / "run")
    assert warning.startswith("perfect: ") and "depth" in warning
