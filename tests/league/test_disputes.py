"""Voiding games, and reproducing a forfeit."""

import json
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest

from support.cli import arena, games_of, play
from support.leagues import add, new_league, submission
from support.processes import BOT


def table(league):
    ratings = json.loads(arena("ratings", league, "--format", "json").stdout)
    return ratings["games"], {engine["name"]: round(engine["mu"], 6) for engine in ratings["engines"]}


def test_a_voided_game_counts_as_if_it_had_not_been_played_and_keeps_its_record(tmp_path):
    league = new_league(tmp_path / "league", engines=[{"builtin": "random"}, {"builtin": "greedy"}])
    add(league, submission(tmp_path / "bot"))
    arena("league", "play", league, "--games", 10)
    arena("grade", league)
    whole, games = table(league), games_of(league)
    ids = [games[0]["id"], *(game["id"] for game in games[4:8])]
    without = shutil.copytree(league, tmp_path / "without")
    with closing(sqlite3.connect(without / "run.sqlite")) as database:
        database.executescript(f"DELETE FROM games WHERE id IN {tuple(ids)}")

    assert "give --reason" in arena("league", "void", league, 1, code=2).stderr
    assert "has no game 999" in arena("league", "void", league, 1, 999, "--reason", "x", code=2).stderr
    assert (
        "5 games voided"
        in arena("league", "void", league, ids[0], f"{ids[1]}-{ids[-1]}", "--reason", "a backup").stdout
    )
    assert table(league) == table(without) != whole
    assert games_of(league) == [game | {"voided": "a backup"} if game["id"] in ids else game for game in games]
    assert "Voided: a backup" in arena("show", league, ids[0]).stdout
    assert "Voided, and so left out: 5 games" in arena("ratings", league).stdout
    arena("report", league)

    again = shutil.copytree(league, tmp_path / "again")
    arena("league", "play", again, "--games", 2)
    assert [game["id"] for game in games_of(again) if "voided" in game] == ids and table(again)[0] == 7
    arena("league", "void", league, *ids, "--undo")
    assert (table(league), games_of(league)) == (whole, games)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bwrap is not on PATH")
def test_a_forfeit_has_its_times_and_is_reproduced_in_the_sandbox(tmp_path):
    (tmp_path / "secret").touch()
    peeks = f"import os, sys, time\nif os.path.exists({str(tmp_path / 'secret')!r}): sys.exit('outside')\n"
    spins = "    while time.process_time() < 100: pass\n    move = chooser.choice(legal())"
    (tmp_path / "bot.py").write_text(peeks + BOT.read_text().replace("    move = chooser.choice(legal())", spins, 1))
    engines = [{"name": "slow", "command": "{python} -IS bot.py"}, {"builtin": "random", "limit": {"nodes": 1}}]
    run = play(tmp_path, sandbox=True, games=2, concurrency=1, limit={"movetime": 200}, engines=engines)
    fault = games_of(run)[0]["fault"]
    assert 0 < fault["move_cpu_ms"] <= fault["move_ms"] + 100 and fault["move_ms"] >= 300 and fault["load"] >= 0
    shown = arena("show", run, 1).stdout
    assert "It ended at 20" in shown and "ms of CPU time. The machine's load was" in shown
    command = shlex.split(fault["reproduce"])[1:]
    assert "It happened again: slow gave no bestmove within 300 ms" in arena(*command, code=1).stdout
    (tmp_path / "bot.py").write_text(peeks + BOT.read_text())
    assert "It did not happen again: it answered" in arena(*command).stdout
