import asyncio
import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import psutil
import pytest

import spline_arena
from spline_arena.api.results import EngineRating
from spline_arena.presentation.rating_columns import COLUMNS
from support.cli import arena, games_of, write_config
from support.data import ROOT, load
from support.processes import BOT, bot

CONFIG = {"games": 4, "limit": {"nodes": 1}, "engines": [bot("a"), bot("b", "exit")]}


@pytest.fixture(autouse=True)
def leaves_nothing_behind(capfd, tmp_path, monkeypatch):
    def state():
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGCONT)]
        return handlers, {child.pid for child in psutil.Process().children(recursive=True)}

    monkeypatch.chdir(tmp_path)
    arena("--version")  # The first command starts the process that the others are forked from.
    before = state()
    yield
    assert state() == before
    assert tuple(capfd.readouterr()) == ("", "")


def test_the_documented_examples_run_as_a_script_with_no_main_guard(tmp_path):
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8").split("\n## Learning\n")[0]
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "script.py").write_text("\n".join(examples))
    done = subprocess.run([sys.executable, "-W", "error", "script.py"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    promised = re.findall(r"# prints (.*)", "\n".join(examples))
    assert len(promised) >= 4
    assert [line for line in done.stdout.splitlines() if line in promised] == promised


def test_a_run_gives_what_the_commands_print_and_every_key_is_typed():
    heard = []
    run = spline_arena.play(CONFIG, on_game=heard.append)
    table, games = run.ratings(anchor="b"), list(spline_arena.open_run(run.folder).games())
    assert table == json.loads(arena("ratings", run.folder, "--anchor", "b", "--format", "json").stdout)
    assert sorted(heard, key=lambda game: game.id) == games == games_of(run.folder)
    assert (table.engines[0].name, table.crosstable["a"]["b"].wins, table.sprt) == ("a", 4, None)
    assert (run.game(1).fault.engine, games[0].worker) == ("b", None)
    assert run.game(numpy.int64(2)) == games[1]
    with pytest.raises(spline_arena.ArenaError, match="game_id must be a whole number of at least 1, not '1'"):
        run.game("1")
    for record in (table, table.engines[0], games[0]):
        assert record.keys() <= type(record).__annotations__.keys()
    assert (run.folder / "report.html").exists()


def test_it_works_from_a_thread_and_inside_an_event_loop():
    async def as_a_notebook_would():
        return spline_arena.play(CONFIG)

    with ThreadPoolExecutor() as pool:
        threaded = pool.submit(spline_arena.play, CONFIG)
        runs = [asyncio.run(as_a_notebook_would()), threaded.result()]
    assert [run.ratings().games for run in runs] == [4, 4]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, ValueError])
def test_a_run_that_its_listener_stops_can_be_resumed(stop):
    def on_game(_):
        raise stop

    with pytest.raises(stop):
        spline_arena.play({**CONFIG, "concurrency": 1}, out="run", on_game=on_game)
    assert not spline_arena.open_run("run").ratings().finished
    assert [game.id for game in spline_arena.resume("run", games=6).games()] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(("change", "code"), [({"gmes": 2}, 2), ({"engines": [bot("a"), {"command": "./no"}]}, 1)])
def test_an_error_has_the_command_line_s_message(tmp_path, change, code):
    config = write_config(tmp_path, **CONFIG | change)
    with pytest.raises(spline_arena.ArenaError) as raised:
        spline_arena.play(config)
    assert arena("run", config, code=code).stderr.endswith(f"error: {raised.value}\n")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: spline_arena.play({**CONFIG, "games": 3}), "config: games: it must be even"),
        (lambda: spline_arena.open_run("nowhere"), "there is no folder nowhere"),
        (lambda: spline_arena.resume("run", games="6"), "games must be a whole number"),
        (lambda: spline_arena.connect("mcts", size="4"), "size must be a whole number"),
        (lambda: spline_arena.connect("mcts", game="chess"), "unknown game"),
        (lambda: spline_arena.connect("perfect", size=5), "cannot play spline on size 5"),
        (lambda: spline_arena.connect("mcts", options={"Hsah": 1}), "did you mean 'Hash'"),
    ],
)
def test_bad_calls_raise_one_kind_of_error(call, message):
    with pytest.raises(spline_arena.ArenaError, match=message):
        call()


def test_an_engine_answers_on_after_a_bad_question():
    with spline_arena.connect("alphabeta", size=5, options={"Hash": 1}) as engine:
        for moves, limits, message in ((["2a1"], {}, "would float"), ([], {"nodes": 0}, "at least 1")):
            with pytest.raises(spline_arena.ArenaError, match=message):
                engine.go(moves, **limits)
        reply = engine.go(["1e5"], depth=numpy.int64(3))
    assert (reply.depth, reply.pv[0], reply.score.unit) == (3, reply.move, "cp")
    assert reply.nodes > 0


def test_threads_that_share_a_connection_each_get_their_own_answer():
    def ask(rank):
        spare = rank % 4 + 1
        moves = f"1a{rank} 1a{spare} 1b{rank} 1b{spare} 1c{rank} 1c{spare}"
        return {engine.go(moves, depth=1).move for _ in range(25)}

    with spline_arena.connect("greedy") as engine, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, [1, 2, 3, 4])) == [{"1d1"}, {"1d2"}, {"1d3"}, {"1d4"}]


@pytest.mark.parametrize("solver", ["perfect", "alphabeta"])
def test_solve_gives_the_value_and_every_winning_move(solver):
    with spline_arena.connect(solver) as engine:
        assert engine.solve() == ("loss", ())
        for known in load("spline4_solved")[:25]:
            value, winning = engine.solve(known["moves"])
            assert (value, set(winning)) == ("win" if known["winning"] else "loss", set(known["winning"]))


def test_solve_is_unknown_without_a_solver_or_the_time():
    for name, size in (("mcts", 4), ("alphabeta", 6), ([sys.executable, BOT], 4)):
        with spline_arena.connect(name, size=size) as engine:
            assert engine.solve(["1b2"], movetime=20) == ("unknown", ())


def test_an_engine_s_crash_is_reported():
    with (
        spline_arena.connect([sys.executable, BOT, "exit"]) as engine,
        pytest.raises(spline_arena.ArenaError) as raised,
    ):
        engine.go(nodes=1)
    assert "exit code 3" in str(raised.value)


def test_importing_the_package_loads_nothing_else_and_every_public_name_is_there():
    script = "import sys; before = {*sys.modules}; import spline_arena; print(*{*sys.modules} - before)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names] == ["spline_arena"]
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in spline_arena.__all__ if f"`{getattr(spline_arena, name).__name__}" not in page] == []


def test_a_rating_row_is_annotated_with_every_column():
    assert list(EngineRating.__annotations__) == [column.key for column in COLUMNS if column.key]


def test_a_forked_child_is_told_to_connect_by_itself_and_the_parent_s_connection_lives():
    script = """
import multiprocessing, spline_arena
def ask(moves):
    with engine:
        return engine.go(moves, nodes=1).move
with spline_arena.connect("random") as engine, multiprocessing.get_context("fork").Pool(2) as pool:
    try:
        pool.map(ask, [[], ["1a1"]])
    except spline_arena.ArenaError as error:
        print(error)
    print(engine.go(nodes=1).move)
"""
    error, move = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert "was made before the process forked" in error and move.startswith("1")
