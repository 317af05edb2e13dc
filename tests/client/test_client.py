import os
import signal
import threading
import time
from dataclasses import replace

import psutil
import pytest

from spline_arena.client.client import EngineError
from spline_arena.client.quitting import QuittingEngines
from spline_arena.model.tournament import EngineSpec, Timeouts, builtin_command
from spline_arena.process.launch import EngineRefused
from spline_arena.support.errors import BadInput
from spline_protocol import Limits, Score
from spline_rules import get_game
from support.engines import PATIENT, scripted, started
from support.processes import wait_until

NODES = Limits(nodes=1)
OPTIONS = (
    "ugi=option name Eval type type combo default max var max var min;option name Clear Hash type button;"
    "option name C type spin default 1.4 min 0.1 max 5.0;option name Book type string default <empty>;"
    "option name Hash type spin default 1 min 1 max 64;ugiok"
)


def think(engine, *moves, seconds=60):
    return engine.think(moves, NODES, seconds)


def play(engine, *moves):
    """As the referee asks."""
    return engine.play(get_game().start().after(moves), b"go nodes 1\n", 60)[0]


def ask(engine, *moves):
    return think(engine, *moves).move


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("info depth 3 nodes 9 score cp 5 pv 1a1 1b1;info multipv 2 depth 3 score cp -200", (5, None, 3)),
        ("info multipv 1 depth 3 score cp 5;info depth 4 score cp 50 lowerbound", (5, None, 3)),
        ("info depth 3 score cp 9 upperbound;info depth 4 score cp 50 lowerbound;info nodes 7", (50, "lower", 4)),
        ("info depth 2 score cp 5;" + "info multipv 2 score cp 1;" * 200 + "info string my score cp 9", (5, None, 2)),
        ("info string my score cp 9;info depth 6", (None, None, 6)),
    ],
)
def test_the_score_is_the_last_exact_one_of_the_first_line(lines, expected):
    with started(scripted(f"go={lines};bestmove 1A1")) as engine:
        thought = think(engine)
    assert (thought.move, thought.score and thought.score.value, thought.bound, thought.depth) == ("1a1", *expected)


@pytest.mark.parametrize(
    "after",
    [
        "info nodes 20010",
        "info depth 4 nodes 20010 score cp 50 lowerbound;info string 5 nodes",
        "info multipv 2 depth 3 nodes 20010 score cp 1",
        "info nodes 20010;" + "info currmove 1a1;" * 200 + "info time 9",
    ],
    ids=["total", "bound", "second line", "long before the end"],
)
def test_the_nodes_are_the_moves_total(after):
    with started(scripted(f"go=info depth 3 nodes 8400 score cp 5;{after};bestmove 1a1")) as engine:
        thought = think(engine)
    assert (thought.score.value, thought.depth, thought.nodes) == (5, 3, 20010)


def test_options_of_every_kind_are_set_between_games_and_go_back(tmp_path):
    heard = tmp_path / "heard"
    with started(scripted(OPTIONS, options={"hash": "8", "Clear Hash": ""}, env={"HEARD": str(heard)})) as engine:
        engine.configure({"eval type": "MIN", "C": "0.75", "Book": "~/x", "Hash": "16"})
        with pytest.raises(EngineRefused, match="C must be at most 5"):
            engine.configure({"Hash": "2", "C": "9"})
        engine.configure({"C": "0.75"})
    assert [line.removeprefix("setoption name ") for line in heard.read_text().splitlines()[1:-1]] == [
        *("Hash value 8", "Clear Hash", "isready"),
        *("Hash value 16", "Eval type value min", "C value 0.75", f"Book value {os.path.expanduser('~/x')}", "isready"),
        *("Eval type value max", "Book value ", "Hash value 8", "isready"),
    ]


@pytest.mark.parametrize("asking", [ask, play])
def test_a_late_repeat_of_a_move_is_skipped_and_reported(asking):
    # It thinks on another thread, so it answers isready before its true move.
    with started(scripted("go=bestmove 1a1", "go=bestmove 1a1;after 0.1 bestmove 1c1")) as engine:
        assert (asking(engine), asking(engine, "1a1", "1b1")) == ("1a1", "1c1")
        assert "twice" in engine.warnings[0]


@pytest.mark.parametrize("asking", [ask, play])
def test_a_repeat_from_the_last_game_is_not_played_though_it_is_legal(asking):
    with started(scripted("go=bestmove 1a1", "go=bestmove 1a1;sleep 0.05;bestmove 1c1", "go=bestmove 1c1")) as engine:
        asking(engine)
        engine.new_game(1)
        assert asking(engine) == "1c1"


def test_one_that_repeats_itself_may_still_mean_the_same_move_again():
    with started(scripted("go=bestmove 1a1\nbestmove 1a1", "go=bestmove 1a1")) as engine:
        ask(engine)
        wait_until(lambda: engine.new_game(1) or engine.warnings)
        assert think(engine, seconds=3600).seconds < 60


def test_the_same_move_may_be_meant_again():
    with started(scripted()) as engine:
        assert [ask(engine), ask(engine), play(engine), engine.warnings] == ["1a1", "1a1", "1a1", []]


@pytest.mark.parametrize(
    "script",
    [
        ["go=bestmove 1a1\nbestmove 1c1"],
        ["go=bestmove 1a1", "go=bestmove 1b1;after 0.1 bestmove 1c1"],
        ["go=bestmove 1a1", "go=bestmove 1a1"],
    ],
)
def test_a_forfeit_that_a_stale_move_may_have_caused_says_so(script):
    with started(scripted(*script)) as engine, pytest.raises(EngineError, match="twice") as raised:
        play(engine), play(engine, "1a1", "1b1")
    assert raised.value.reason == "illegal"


def test_a_move_repeated_from_several_turns_ago_is_called_a_second_answer():
    script = "go=bestmove 1a1", "go=bestmove 1c1", "go=bestmove 1a1;after 0.1 bestmove 1a2"
    with started(scripted(*script)) as engine, pytest.raises(EngineError, match="twice, with 1a1 and then 1a2"):
        play(engine), play(engine, "1a1", "1b1"), play(engine, "1a1", "1b1", "1c1", "1d1")


def test_a_forfeit_after_a_stale_readyok_says_so():
    with started(scripted("isready=readyok;readyok", "go=")) as engine, pytest.raises(EngineError) as raised:
        engine.new_game(1)
        think(engine, seconds=0.05)
    assert (raised.value.reason, "answered one isready twice" in str(raised.value)) == ("time", True)


def test_an_illegal_move_is_the_engine_s_fault_and_an_illegal_question_the_caller_s():
    with started(scripted("go=bestmove 4a1", "go=bestmove 1a1")) as engine:
        with pytest.raises(EngineError, match="bot played the illegal move 4a1: a ball on 4a1 would float"):
            think(engine)
        with pytest.raises(BadInput, match="already filled"):
            think(engine, "1b1", "1b1")
        assert ask(engine) == "1a1"


def test_a_search_that_was_interrupted_does_not_answer_the_next():
    def interrupt(_):
        raise KeyboardInterrupt

    with started(scripted("go=info depth 1", "go=bestmove 1b1", "stop=bestmove 1a1")) as engine:
        with pytest.raises(KeyboardInterrupt):
            engine.think([], NODES, None, on_info=interrupt)
        assert ask(engine) == "1b1"


def test_a_bundled_engine_thinks_and_solves():
    with started(EngineSpec("alphabeta", builtin_command("alphabeta"))) as engine:
        moves = ["1a1", "1a2", "1b1", "1b2", "1c1", "1c2"]
        thought, (solved, _) = engine.think(moves, Limits(depth=3), 60), engine.solve(moves)
    assert (thought.move, thought.score, thought.pv, solved.value) == ("1d1", Score("mate", 1), ("1d1",), "win")


@pytest.mark.parametrize("script", [["ugi=", "uci=uciok"], ["ugi=uciok"]])
def test_a_chess_engine_is_told_to_answer_ugi(script):
    with pytest.raises(EngineRefused, match="must answer ugi") as raised:
        started(scripted(*script), Timeouts(startup_ms=1500))
    assert "flush" not in str(raised.value).splitlines()[0]


@pytest.mark.parametrize(
    ("action", "said", "unsaid"),
    [
        ("run os._exit(3)", "crashed", "memory"),
        ("run raise MemoryError", "its memory is capped at 64 MB", "flush"),
        ("run hoard = bytearray(100 << 20);sleep 60", "too much memory, which is capped at 64 MB", "flush"),
        ("run os.fork(), os.fork();run hoard = bytearray(25 << 20);sleep 60", "capped at 64 MB", "flush"),
    ],
)
def test_a_hint_needs_evidence(action, said, unsaid):
    with started(scripted(f"go={action}", memory_bytes=64 << 20)) as engine, pytest.raises(EngineError) as raised:
        think(engine)
    cause = raised.value.fault.cause
    assert (raised.value.reason, said in cause, unsaid in cause) == ("crash", True, False)


def test_a_busy_engine_is_not_told_to_flush():
    with started(scripted("go=spin 60")) as engine, pytest.raises(EngineError, match="was still computing"):
        think(engine, seconds=0.1)


def test_memory_that_is_only_reserved_or_shared_by_a_fork_is_within_the_cap():
    actions = "run import mmap;run held = mmap.mmap(-1, 4 << 30, mmap.MAP_PRIVATE), bytearray(35 << 20)"
    forked = "run os.fork() or time.sleep(60)"
    with started(scripted(f"go={actions};{forked};{forked};sleep 0.2;bestmove 1a1", memory_bytes=64 << 20)) as engine:
        assert ask(engine) == "1a1"


def test_an_engine_may_take_its_time_to_quit_and_holds_nobody_up(tmp_path):
    gate, saved = tmp_path / "gate", tmp_path / "saved"
    waiting = f"run while not os.path.exists('{gate}'): time.sleep(0.01)"
    saver = started(scripted(f"quit={waiting};sleep 0.4;run print('x' * 10**6, open('{saved}', 'w'))"))
    stubborn = started(scripted("quit=sleep 300"), replace(PATIENT, quit_ms=50))
    with QuittingEngines() as quitting:
        quitting.dismiss(saver)
        quitting.dismiss(stubborn)
        gate.touch()
    assert (saved.exists(), saver.process.end(), stubborn.process.end()) == (True, "exit code 0", "killed by the arena")


def test_an_interrupt_does_not_wait_for_an_engine_to_quit():
    engine = started(scripted("quit=sleep 300"), replace(PATIENT, quit_ms=300_000))
    with pytest.raises(KeyboardInterrupt), QuittingEngines() as quitting:
        quitting.dismiss(engine)
        raise KeyboardInterrupt
    assert "killed" in engine.process.end()


def test_a_client_on_a_thread_leaves_no_process_thread_or_handler():
    def state():
        handlers = [signal.getsignal(number) for number in signal.valid_signals()]
        return psutil.Process().children(), threading.enumerate(), handlers

    def use():
        with started(scripted(memory_bytes=1 << 30)) as engine:
            moves.append(ask(engine))

    before, moves = state(), []
    thread = threading.Thread(target=use)
    thread.start()
    thread.join()
    assert (moves, state()) == (["1a1"], before)


def test_a_paused_engine_and_a_child_in_a_session_of_its_own_get_no_cpu():
    child = "run os.fork() or (os.setsid(), act('spin 300'))"
    with started(scripted(f"ugi={child};ugiok", "go=sleep 0.2;bestmove 1a1", pause=True)) as engine:
        think(engine)
        leader = psutil.Process(engine.process.group.leader.pid)
        family = [leader, *leader.children()]
        wait_until(lambda: [member.status() for member in family] == ["stopped"] * 2)
        used = engine.process.cpu.microseconds()
        time.sleep(0.1)
        assert engine.process.cpu.microseconds() == used
        think(engine)
        assert engine.process.cpu.microseconds() > used
    wait_until(lambda: not family[1].is_running() or family[1].status() == "zombie")
