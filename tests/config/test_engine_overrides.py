"""`--set` in the commands that name an ENGINE and have no config."""

import json
import shutil
from pathlib import Path

import pytest

from spline_arena.api.readiness import make_ready
from spline_arena.config.loader import load_config
from spline_arena.config.match_config import config_of
from spline_arena.config.notation import read_engine
from spline_arena.model.tournament import Limit
from spline_arena.support.errors import BadInput
from support.cli import arena, games_of, write_config
from support.leagues import new_league, records

# It plays the legal move whose place is in its file of weights.
NET = """
from spline_protocol import Option, run

def choose(position, search):
    with open(search.options["Weights"]) as file:
        return position.legal_moves()[int(file.read())]

run(choose, options=[Option("Weights", "string", "none")])
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"net/net.py": NET, "net/own/first.npz": "0", "ckpt/last.npz": "-1"}.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    write_config(tmp_path / "net", engines=[{"command": "{python} net.py"}], limit={"nodes": 1})
    return tmp_path


def test_league_add_freezes_the_file_and_makes_a_version_that_shows_its_options(home):
    league = new_league(home / "leagues/ladder", engines=[], openings="none", sandbox=bool(shutil.which("bwrap")))
    for file in ("own/first.npz", "ckpt/last.npz", "ckpt/last.npz"):
        said = arena("league", "add", league, "net", "--set", f"net.options.Weights={file}", cwd=home).stdout
    assert "net-v2 is unchanged" in said
    shutil.rmtree("ckpt")
    arena("league", "play", league, "--games", 2)
    assert {game["white"]: game["moves"][0] for game in games_of(league)} == {"net-v1": "1a1", "net-v2": "1d4"}
    entries = json.loads(arena("league", "list", league, "--format", "json").stdout)["entries"]
    assert [entry["options"] for entry in entries] == [{"Weights": "own/first.npz"}, {"Weights": "ckpt/last.npz"}]
    assert "Weights=ckpt/last.npz" in arena("league", "list", league).stdout
    assert "Weights=ckpt/last.npz" in (league / "report.html").read_text()
    assert "last.npz" not in arena("report", league, "--public", "--output", "/dev/stdout").stdout


def test_a_file_with_new_contents_is_a_new_version_and_a_slip_adds_nothing(home):
    league = new_league(home / "leagues/ladder", engines=[])
    for weights in ("-1", "0"):
        Path("ckpt/last.npz").write_text(weights)
        arena("league", "add", league, "net", "--name", "n", "--set", "net.options.Weights=ckpt/last.npz", cwd=home)
    arena("league", "add", league, "mcts", "--set", "mcts.limit.nodes=7")
    assert (
        "did you mean 'options'"
        in arena("league", "add", league, "net", "--set", "net.optons.A=1", cwd=home, code=2).stderr
    )
    limits = {name: record.spec.limit.nodes for name, record in records(league).items()}
    assert limits == {"n-v1": 1, "n-v2": 1, "mcts-v1": 7}


def test_analyse_and_a_match_find_the_file_where_it_was_typed(home):
    setting = "net.options.Weights=ckpt/last.npz"
    assert (
        "1c3" in arena("analyse", "--size", 3, "--engine", "net", "--set", setting, cwd=home).stdout.partition("net")[2]
    )
    engines = [read_engine("net"), read_engine("random")]
    assert load_config(config_of(engines, {}), [setting])[0].engines[0].options == {"Weights": f"{home}/ckpt/last.npz"}
    with pytest.raises(BadInput, match="sees only its own folder"):
        load_config(config_of(engines, {"sandbox": True}), [setting])


def test_a_config_s_own_option_is_never_looked_for_elsewhere(home):
    write_config(home / "net", engines=[{"command": "./net", "options": {"Weights": "ckpt/last.npz"}}])
    [spec] = make_ready(["net"], None, None, settings=["net.options.Hash=1"]).specs
    assert spec.options == {"Weights": "ckpt/last.npz", "Hash": "1"}


def test_each_engine_gets_its_own_keys_and_the_shared_ones(home):
    settings = ["net.limit.depth=2", "net-2.env.A=b", "timeouts.move=1s"]
    ready = make_ready(["net", "net", "mcts"], None, None, settings=settings)
    assert [spec.limit for spec in ready.specs] == [Limit(depth=2), Limit(nodes=1), Limit(nodes=1)]
    assert ([spec.env for spec in ready.specs], ready.timeouts.move_ms) == ([{}, {"A": "b"}, {}], 1000)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["check", "mcts", "--set", "games=2"], "only limit, timeouts and an engine's own keys can be set here"),
        (["suite", "mcts", "--set", "mtcs.options.A=1"], "there is no engine 'mtcs'; did you mean 'mcts'?"),
        (["play", "--set", "limit.nodes=1"], "no ENGINE is named"),
        (["serve", "--engine", "mcts", "--set", "mcts.limit.nodes=0"], "nodes: it must be at least 1"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, words, cause):
    assert f"--set {words[-1]}: {cause}" in arena(*words, cwd=tmp_path, code=2).stderr
