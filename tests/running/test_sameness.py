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


def test_a_log_that_the_command_names_does_not_stop_a_run_and_can_be_declared_an_output(tmp_path):
    entry = {"command": "{python} -IS bot.py good said", "env": {"BOT_LOG": "said"}}
    [warning] = warnings_of(config_with_own_bot(tmp_path, **entry), tmp_path / "undeclared")
    assert "mine seems to write to said" in warning
    with pytest.raises(spline_arena.ArenaError, match="list it under outputs"):
        spline_arena.resume(tmp_path / "undeclared", games=4)
    assert warnings_of(config_with_own_bot(tmp_path, **entry, outputs=["said"]), tmp_path / "declared") == []
    assert len(list(spline_arena.resume(tmp_path / "declared", games=4).games())) == 4


@pytest.mark.parametrize("variable", ["BOT_LOG", "WRITTEN_ONLY_IN_PLAY"])
def test_a_log_that_only_a_variable_names_is_no_part_of_the_program(tmp_path, variable):
    def write(_game):
        with (tmp_path / "said").open("a") as file:
            file.write("a move\n")

    write(None)
    run = spline_arena.play(
        config_with_own_bot(tmp_path, 4, env={variable: "said"}), out=tmp_path / "run", on_game=write
    )
    for games in (6, 8):
        assert len(list(spline_arena.resume(run.folder, games=games, on_game=write).games())) == games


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
