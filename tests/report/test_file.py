"""The command, the file that it writes, and the games that go into it."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from spline_arena.model.engine_record import EngineRecord
from spline_arena.model.failure import Failure
from spline_arena.model.records import Fault
from spline_arena.model.tournament import EngineSpec
from spline_arena.report.page import write_report
from spline_arena.report.studies import MOST_GAMES, MOST_PLIES, select_games
from spline_arena.store import RunReader, RunWriter
from spline_arena.support.errors import ArenaError
from spline_rules import get_game
from support.cli import arena, play
from support.runs import made_up_game, simulate_run, store_games, tournament_of


def embedded_ids(page):
    data = re.search(r'<script type="application/json" id="run">(.*?)</script>', page)[1]
    return [game["id"] for game in json.loads(data)["games"]]


@pytest.fixture
def folder(tmp_path):
    return simulate_run(tmp_path / "run", {"a": 25, "b": 25}, games=2)


def test_the_command_reads_a_live_run_and_prints_where_it_wrote(tmp_path):
    with RunWriter.create(tmp_path, tournament_of(["a", "b"]), [()]) as live:
        live.add([made_up_game(3, "a", "b", "white")])
        assert arena("report", tmp_path).stdout == f"{tmp_path / 'report.html'}\n"
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert embedded_ids(page) == [3]
    assert "had not finished" in page


def test_output_writes_through_a_link_and_nowhere_else(folder, tmp_path):
    (tmp_path / "link.html").symlink_to("shared.html")
    arena("report", folder, "--output", tmp_path / "link.html")
    assert embedded_ids((tmp_path / "shared.html").read_text(encoding="utf-8")) == [1, 2]
    assert not (folder / "report.html").exists()


def test_output_cannot_replace_the_run(folder):
    before = (folder / "run.sqlite").read_bytes()
    assert "is part of a run" in arena("report", folder, "--output", folder / "run.sqlite", code=2).stderr
    assert (folder / "run.sqlite").read_bytes() == before


@pytest.mark.parametrize(("target", "cause"), [("missing/page.html", "No such file"), ("run", "Is a directory")])
def test_a_failed_write_names_its_cause_and_leaves_nothing(folder, tmp_path, target, cause):
    with RunReader.open(folder) as run, pytest.raises(ArenaError, match=f"cannot write .*{target}: {cause}"):
        write_report(run, tmp_path / target)
    assert os.listdir(tmp_path) == ["run"]


def test_a_pipe_is_written_to_and_not_replaced(folder, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with RunReader.open(folder) as run, ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text, encoding="utf-8")
        write_report(run, pipe)
        assert embedded_ids(received.result()) == [1, 2]
    assert pipe.is_fifo()


def test_many_games_give_a_small_page_with_a_stated_even_selection(tmp_path):
    kinds = [made_up_game(1, "a", "b", winner) for winner in ("white", "black")]
    games = [kinds[number % 3 == 0]._replace(id=number) for number in range(1, 20_000)]
    folder = store_games(tmp_path, ["a", "b"], [*games, made_up_game(20_000, "b", "a", "white", forfeit="time")])
    with RunReader.open(folder) as run:
        write_report(run, folder / "report.html")
    page = (folder / "report.html").read_text(encoding="utf-8")
    *sample, forfeit = embedded_ids(page)
    assert len(page.encode()) < 10_000_000
    assert f"{MOST_GAMES + 1:,} of the 20,000 games" in page
    assert forfeit == 20_000
    assert [first + 1 for first in sample[::2]] == sample[1::2]
    assert {number // 200 for number in sample} == set(range(100))
    assert {number // 2 % 50 for number in sample} == set(range(50))


def test_long_games_make_the_selection_smaller(tmp_path):
    game = made_up_game(1, "a", "b", "white", rules=get_game("spline", 6))
    folder = store_games(tmp_path, ["a", "b"], [game._replace(id=n + 1) for n in range(MOST_GAMES)], size=6)
    with RunReader.open(folder) as run:
        chosen = len(select_games(run))
    assert chosen % 2 == 0
    assert chosen == pytest.approx(MOST_PLIES / len(game.moves), abs=2)


def test_a_public_page_shows_no_reason_and_nobody_who_failed_to_build(tmp_path):
    arrival = {"arrived": "2030-01-01T10:00:00+00:00", "version": 1}
    records = [
        EngineRecord("a", EngineSpec("a", ("./a",)), family="a", note="Won 3/4. See ../NOTE.", **arrival),
        EngineRecord("b", EngineSpec("b", ("./b",)), failure=Failure("play", "REASON"), family="b", **arrival),
        EngineRecord("UNBUILT", None, failure=Failure("build", "no Makefile"), family="UNBUILT", **arrival),
    ]
    with RunWriter.create(tmp_path / "league", tournament_of([], format="league"), [()]) as run:
        run.save(EngineRecord, records)
        run.add([made_up_game(1, "a", "b", "white")])
    private = arena("report", tmp_path / "league", "--output", "/dev/stdout").stdout
    public = arena("report", tmp_path / "league", "--public", "--output", "/dev/stdout").stdout
    assert [(word in private, word in public) for word in ("NOTE", "REASON", "UNBUILT")] == [(True, False)] * 3
    assert "Set aside: b." in public and "Won 3/4." in public


@pytest.mark.parametrize("flags", [[], ["--public"]])
def test_a_report_that_is_written_again_is_public_only_if_it_was(tmp_path, flags):
    engines = [{"builtin": "random"}, {"builtin": "greedy"}]
    run = play(tmp_path, games=2, size=3, limit={"nodes": 1}, note="See /SECRET/plan.", engines=engines)
    arena("report", run, *flags)
    for command in (["resume", run, "--games", "4"], ["grade", run]):
        arena(*command)
        page = (run / "report.html").read_text(encoding="utf-8")
        assert (embedded_ids(page), "SECRET" in page) == ([1, 2, 3, 4], not flags)


def test_a_public_report_holds_no_path_command_environment_or_stderr(tmp_path):
    engines = [EngineSpec("new/a", ("/SECRET/a",), env={"KEY": "SECRET"}, options={"Net": "SECRET"}), "b", "c"]
    fault = Fault("b", "cannot open /CAUSE/net", "exit code 1", "STDERR", ("< DIALOGUE",), "./REPRODUCE")
    searched = made_up_game(1, "new/a", "b", "white")
    games = [
        searched._replace(reports=["info depth 3 nodes 9 pv 1a1 1b2 LEAK"] * len(searched.reports)),
        made_up_game(2, "b", "new/a", "black", forfeit="crash")._replace(fault=fault, worker="SECRET"),
    ]
    folder = tmp_path / "SECRET"
    with RunWriter.create(folder, tournament_of(engines, openings="/SECRET/BOOK.txt"), [()]) as run:
        run.add(games)
        run.add_remark("REMARK.bin changed.")
    private = arena("report", folder, "--output", "/dev/stdout").stdout
    public = arena("report", folder, "--public", "--output", "/dev/stdout").stdout
    only_private = ["CAUSE", "STDERR", "DIALOGUE", "REPRODUCE", "LEAK", "BOOK", "REMARK", "arena report"]
    assert [word for word in only_private if word not in private] == []
    assert [word for word in [*only_private, "SECRET", str(tmp_path)] if word in public] == []
    assert all(words in public for words in ("b crashed", '"1a1 1b2"', "cannot separate new/a", "a further note"))
