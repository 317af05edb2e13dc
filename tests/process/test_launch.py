"""From an entry's words to the program that runs, and the files that count as its own."""

import pytest

from spline_arena.model.tournament import EngineSpec
from spline_arena.process.launch import EngineRefused, launch_warnings
from spline_arena.programs.snapshot import fingerprint
from spline_protocol import Limits
from support.engines import scripted, started

SAYS_ITS_ARGUMENTS = "ugi=run say('id name ' + ' '.join(sys.argv[2:]));ugiok"


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def only_beside_the_config(tmp_path):
    lay_out(tmp_path, {"bot.sh": "#!/bin/sh\nread a; echo ugiok; read a; echo readyok; cat", "new/other": ""})
    (tmp_path / "bot.sh").chmod(0o755)
    return lambda *command, **settings: EngineSpec("new", command, base=str(tmp_path), dir="new", **settings)


def test_a_program_beside_the_config_does_not_stand_in_for_one_that_dir_lacks(tmp_path, only_beside_the_config):
    with pytest.raises(EngineRefused) as raised:
        started(only_beside_the_config("./bot.sh"))
    both = f"no file {tmp_path}/new/bot.sh; if you mean {tmp_path}/bot.sh, beside the config, write ../bot.sh"
    assert both in str(raised.value)
    [warning] = launch_warnings(only_beside_the_config("sh", "-e", "bot.sh"))
    assert both in warning


def test_arguments_arrive_as_typed_but_for_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    lay_out(tmp_path, {"fast": "", "net.bin": "", "a/other": ""})
    words = ("fast", "net.bin", "~/a", "--net=~/b", "~", "$HOME/c")
    spec = scripted(SAYS_ITS_ARGUMENTS, *words, base=str(tmp_path), dir="a")
    with started(spec) as engine:
        assert engine.reported_name == "fast net.bin /home/me/a --net=/home/me/b ~ $HOME/c"
        assert engine.think([], Limits(nodes=1), 60).move == "1a1"
    about_home, about_net = launch_warnings(spec)
    assert "write ~ in its place" in about_home
    assert "write ../net.bin" in about_net


def test_a_variable_in_a_missing_path_gets_a_hint():
    with pytest.raises(EngineRefused, match=r"no shell expands \$HOME"):
        started(EngineSpec("bot", ("$HOME/bot",)))
    with pytest.raises(EngineRefused, match=r"no shell expands \$\{NETS\}"):
        fingerprint(EngineSpec("bot", ("true",), files=("${NETS}/a.bin",)))


def test_options_variables_and_the_home_folder_name_files_and_outputs_are_left_out(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    names = ("net.bin", "book.bin", "game.log", "home/a", "home/b", "data/c", "data/cache/d", "data/old/run.sqlite")
    lay_out(tmp_path, dict.fromkeys(names, ""))
    settings = {"options": {"Weights": "net.bin"}, "env": {"BOOK": "book.bin"}, "outputs": ("game.log", "data/cache")}
    spec = EngineSpec("bot", ("true", "--log=game.log", "~/a"), base=str(tmp_path), files=("~/b", "data"), **settings)
    assert set(fingerprint(spec)) == {"net.bin", "book.bin", "data/c", f"{tmp_path}/home/a", f"{tmp_path}/home/b"}
