"""The engines of a run of format 3 were not copied, and go on as commands that play where they lie."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import spline_arena
from spline_arena.programs.files import digest_of
from support.processes import BOT
from support.runs import copy_of_stored_run


def stored_with(folder, fingerprint, **changes):
    """The stored run, with this spec and fingerprint for one of its engines."""
    run = copy_of_stored_run("format-3", folder)
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        [texts] = database.execute("SELECT spec, program FROM engines WHERE name = 'floater'")
        spec, program = map(json.loads, texts)
        program |= {"fingerprint": {name: digest_of(folder / name) for name in fingerprint}, "noted": ["said"]}
        row = json.dumps(spec | {"base": str(folder)} | changes), json.dumps(program)
        database.execute("UPDATE engines SET spec = ?, program = ? WHERE name = 'floater'", row)
    return run


def test_a_script_beside_the_config_still_runs_and_is_still_checked(tmp_path):
    shutil.copy(BOT, tmp_path / "bot.py")
    (tmp_path / "new").mkdir()
    (tmp_path / "said").touch()
    settings = {"dir": "new", "command": ["{python}", "-IS", "bot.py"], "env": {"BOT_LOG": "../said"}}
    run = stored_with(tmp_path, ["bot.py", "said"], **settings)
    games = spline_arena.resume(run).ratings().games
    assert "go " in (tmp_path / "said").read_text()
    (tmp_path / "bot.py").write_text("edited")
    with pytest.raises(spline_arena.ArenaError, match=r"floater has changed since the run began: bot\.py\n"):
        spline_arena.resume(run, games=games)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_an_engine_that_was_built_apart_in_the_sandbox_plays_that_build(tmp_path):
    (built := tmp_path / ".arena-builds/0123456789abcdef").mkdir(parents=True)
    shutil.copy(BOT, built / "made.py")
    settings = {"command": ["{python}", "-IS", "made.py"], "build": ["false"], "sandbox": "files"}
    run = stored_with(tmp_path, [f".arena-builds/{built.name}/made.py"], **settings)
    assert spline_arena.resume(run).ratings().finished
