"""A command plays where it lies, and the files that it names are checked."""

import shutil

import pytest

import spline_arena
from spline_arena.config.loader import load_config
from spline_arena.model.events import Warned
from spline_arena.ratings.pooling import pool
from spline_arena.running.setup import start_run
from spline_arena.store import RunReader
from support.cli import write_config
from support.processes import BOT, bot, stored_games
from support.programs import QUICK


def config_with_own_bot(folder, games=2, settings=None, **entry):
    """Only an arena.yaml would make the folder the engine's own."""
    folder.mkdir(exist_ok=True)
    shutil.copy(BOT, folder / "bot.py")
    mine = {"name": "mine", "command": "{python} -IS bot.py", **entry}
    config = write_config(folder, **{**QUICK, **(settings or {})}, games=games, engines=[mine, bot("b")])
    return config.rename(config.with_stem("all"))


def warnings_of(config, out):
    events = []
    start_run(*load_config(config), out, False, None, events.append)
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


def test_a_forced_resume_is_noted_in_every_table(tmp_path):
    (net := tmp_path / "net.bin").write_text("old")
    run = spline_arena.play(config_with_own_bot(tmp_path, env={"NET": "net.bin"}), out=tmp_path / "run").folder
    net.write_text("new")
    spline_arena.resume(run, games=4, force=True)
    assert "mine changed after 2 games of the run (net.bin)" in " ".join(
        spline_arena.resume(run, games=6).ratings().notes
    )


def test_a_file_that_it_names_and_writes_must_be_an_output(tmp_path):
    entry = {"env": {"BOT_LOG": "said"}}
    (tmp_path / "said").touch()
    with pytest.raises(spline_arena.ArenaError, match=r"(?s)mine has changed while it played: said.*under outputs"):
        spline_arena.play(config_with_own_bot(tmp_path, **entry), out=tmp_path / "undeclared")
    assert warnings_of(config_with_own_bot(tmp_path, **entry, outputs=["said"]), tmp_path / "declared") == []
    assert len(list(spline_arena.resume(tmp_path / "declared", games=4).games())) == 4


def test_its_source_may_be_edited_until_it_must_be_built_again(tmp_path):
    config = config_with_own_bot(tmp_path, 4, build="cp bot.py made.py", command="{python} -IS made.py")
    run = spline_arena.play(config, out=tmp_path / "run", on_game=lambda _: (tmp_path / "bot.py").write_text("half"))
    assert spline_arena.resume(run.folder, games=6).ratings().games == 6
    (tmp_path / "made.py").unlink()
    with pytest.raises(spline_arena.ArenaError, match=r"mine has changed since the run began: bot\.py"):
        spline_arena.resume(run.folder, games=8)
    shutil.copy(BOT, tmp_path / "bot.py")
    assert spline_arena.resume(run.folder, games=8).ratings().games == 8


def test_a_run_resumes_after_its_folder_and_its_engines_have_moved_together(tmp_path):
    (tmp_path / "old").mkdir()
    spline_arena.play(config_with_own_bot(tmp_path / "old" / "configs"), out=tmp_path / "old" / "results" / "a")
    (tmp_path / "old").rename(tmp_path / "new")
    assert len(list(spline_arena.resume(tmp_path / "new" / "results" / "a", games=4).games())) == 4


def test_pooling_warns_of_an_unlisted_module_and_of_another_book(tmp_path):
    def played(name, module, **settings):
        (tmp_path / "module.py").write_text(module)
        config = config_with_own_bot(tmp_path, settings=settings)
        spline_arena.play(config.rename(config.with_stem("arena")), out=tmp_path / name)
        return RunReader.open(tmp_path / name)

    with played("a", "1") as first, played("b", "1", seed=2) as alike, played("c", "2", openings="none") as other:
        assert pool([first, alike])[1] == []
        programs, books = pool([first, other], force=True)[1]
    assert programs.startswith("mine had different programs")
    assert f"different books, and a rating depends on its openings: random in {first.folder}; none in" in books


def test_an_engine_s_warning_in_a_search_is_passed_on_once(tmp_path):
    engines = [{"builtin": "perfect", "limit": {"depth": 1}}, bot("b")]
    config = write_config(tmp_path, **QUICK | {"concurrency": 2}, games=8, engines=engines)
    [warning] = warnings_of(config, tmp_path / "run")
    assert warning.startswith("perfect: ") and "depth" in warning
