import json
import os
import re
import shutil
import signal
import time
from collections import Counter

import pytest

import spline_arena
from spline_arena.config.overrides import read_override
from spline_arena.contest.founding import found_successor
from spline_arena.league.playing import play_league
from spline_arena.model.events import ignore
from spline_arena.programs.sharing import SMALLEST_SHARED
from spline_arena.support.errors import BadInput
from support.browser import browser_tab, troubles_of
from support.cli import arena, write_config
from support.leagues import add, final_of, new_league, records, retire, statuses, submission
from support.processes import Family, stored_count, stored_games, wait_until

# It plays its trial, and then fails in every game.
TURNS_BAD = 'test -e {0} && exec "$0" -IS bot.py {1}; touch {0}; exec "$0" -IS bot.py'


def turning_bad(folder, mode):
    return submission(folder, command=["sh", "-c", TURNS_BAD.format(f"{folder}.tried", mode), "{python}"])


def play(league, games=None, seconds=None):
    play_league(league, games, seconds, None, ignore)


def games_by_entry(league):
    return Counter(name for game in stored_games(league) for name in (game.white, game.black))


@pytest.fixture
def league(tmp_path):
    league = new_league(tmp_path / "league")
    add(league, submission(tmp_path / "a"), submission(tmp_path / "b"))
    return league


def test_a_ladder_is_placed_after_a_move_and_shown(tmp_path):
    league = new_league(tmp_path / "league", engines=[{"builtin": "random"}], concurrency=2)
    add(league, submission(tmp_path / "bot"), note="<b>first</b>")
    add(league, submission(tmp_path / "bot", "other"), note="second")
    shutil.rmtree(tmp_path / "bot")
    league = league.rename(tmp_path / "moved")

    closing = arena("league", "play", league).stdout.splitlines()[-2:]
    assert sorted(line.split()[0] for line in closing) == ["bot-v1", "bot-v2"]
    assert sum("Chance that it is stronger than bot-v1: " in line for line in closing) == 1
    placed = stored_count(league)
    assert "Every entry is placed" in arena("resume", league).stdout
    play(league, games=7)
    assert stored_count(league) == placed + 7

    retire(league, "bot-v1")
    listed = json.loads(arena("league", "list", league, "--format", "json").stdout)["entries"]
    assert [(row["name"], row["status"], row["games"]) for row in listed] == [
        (name, status, games_by_entry(league)[name]) for name, status in statuses(league).items()
    ]
    arena("report", league)
    with browser_tab(offline=True) as tab, troubles_of(tab, "/report.html"):
        tab.goto((league / "report.html").as_uri())
        assert tab.locator("#versions .span").count() == 2
        assert "<b>first</b>" in tab.inner_text("#versions")
        assert "Chance that it is stronger than bot-v1: " in tab.inner_text("#versions")
        tab.check("#newest-only")
        for section in ("#ratings tbody", "#crosstable tbody"):
            assert sorted(tab.locator(f"{section} .name:visible").all_inner_texts()) == ["bot-v2", "random"]


@pytest.mark.parametrize("entries", [0, 1])
def test_a_league_with_nobody_to_play_can_be_read(tmp_path, entries):
    league = new_league(tmp_path / "league")
    if entries:
        add(league, submission(tmp_path / "a"))
    assert "needs two active entries" in arena("league", "play", league, "--games", 4).stdout
    run = spline_arena.resume(league)
    assert (len(run.ratings().engines), list(run.games())) == (entries, [])


def test_a_timed_play_waits_whenever_it_has_no_pair(tmp_path):
    league = new_league(tmp_path / "league", limit={"movetime": "1s"})
    with Family().arena("league", "play", league, "--time", "10m") as playing:
        assert any("waiting for them" in line for line in playing.stderr)
        add(league, submission(tmp_path / "a"), submission(tmp_path / "b"))
        wait_until(lambda: stored_count(league))
        retire(league, "b")
        assert any("waiting for them" in line for line in playing.stderr)
        before = stored_count(league)
        retire(league, "b", undo=True)
        wait_until(lambda: stored_count(league) > before)
        playing.kill()


def test_a_league_and_a_run_are_not_taken_for_each_other(league, tmp_path):
    with pytest.raises(spline_arena.ArenaError, match=r"arena league play .* --games 100"):
        spline_arena.resume(league, games=100)
    config = write_config(tmp_path, format="league", engines=[{"builtin": "random"}, {"builtin": "greedy"}])
    with pytest.raises(spline_arena.ArenaError, match="arena league init"):
        spline_arena.play(config, out=tmp_path / "run")
    with pytest.raises(spline_arena.ArenaError, match="already holds"):
        new_league(league)


def test_those_that_fail_in_play_are_set_aside_and_the_rest_play_on(tmp_path):
    league = new_league(tmp_path / "league", newest_only=True)
    gone, broken = tmp_path / "gone", tmp_path / "broken"
    add(league, *(submission(tmp_path / name, env={"BOT_LOG": "diary"}) for name in ("a", "broken", "edited")))
    play(league, games=6)
    add(league, turning_bad(broken, "exit"))
    add(league, submission(gone, "fails-if", f"{gone}.flag"))
    gone.with_suffix(".flag").touch()
    before_the_edit = games_by_entry(league)["edited-v1"]
    (league / "entries/edited-v1/bot.py").write_text("")
    play(league, games=60)

    reasons = {name: record.reason for name, record in records(league).items() if record.status != "active"}
    assert reasons.keys() == {"broken-v2", "gone-v1", "edited-v1"}
    assert "forfeited 5 games in a row" in reasons["broken-v2"]
    assert "no longer starts" in reasons["gone-v1"] and "does not suit me" in reasons["gone-v1"]
    assert "files have changed: bot.py" in reasons["edited-v1"]
    played = games_by_entry(league)
    assert (stored_count(league), played["gone-v1"], played["edited-v1"]) == (66, 0, before_the_edit)
    assert played["broken-v2"] <= 8 < played["broken-v1"]


@pytest.mark.parametrize("is_carried_over", [False, True])
def test_a_changed_file_outside_an_entry_sets_it_aside_and_makes_a_new_version(league, tmp_path, is_carried_over):
    (net := tmp_path / "net.bin").write_text("first")
    said = arena("league", "add", league, folder := submission(tmp_path / "c", "good", net)).stderr
    assert f"{net} is outside its folder and is not frozen" in said
    if is_carried_over:
        found_successor(tmp_path / "slower", league, ["limit.nodes=2"], ignore)
        league = tmp_path / "slower"
    net.write_text("second")
    play(league, games=6)
    assert records(league)["c-v1"].reason == f"its files have changed: {net}"
    assert [(record.name, record.status) for record in add(league, folder)] == [("c-v2", "active")]


def test_add_and_retire_take_effect_in_play_even_through_a_hang_and_a_kill_loses_nothing(league, tmp_path):
    family = Family()
    with family.arena("league", "play", league, "--time", "10m") as playing:
        wait_until(lambda: stored_count(league))
        add(league, turning_bad(tmp_path / "hangs", "silent"))
        wait_until(lambda: family.alive("-IS bot.py silent"))
        add(league, submission(tmp_path / "late"))
        retire(league, "hangs")
        retire(league, "a-v1")
        as_retired = games_by_entry(league)["a-v1"]
        wait_until(lambda: games_by_entry(league)["late-v1"] > 10, seconds=40)
        before = stored_games(league)
        playing.send_signal(signal.SIGKILL)
    wait_until(lambda: not family.alive())

    after = stored_games(league)
    assert {game.id for game in before} <= {game.id for game in after}
    assert games_by_entry(league)["a-v1"] == as_retired
    play(league, games=1)
    assert stored_count(league) == len(after) + 1


def test_no_game_is_played_beside_a_build_under_a_time_limit(tmp_path):
    league = new_league(tmp_path / "league", limit={"movetime": "1s"})
    add(league, submission(tmp_path / "a"), submission(tmp_path / "b"))
    building, go_on = tmp_path / "building", tmp_path / "go-on"
    slow = submission(tmp_path / "c", build=["sh", "-c", f"touch {building}; until test -e {go_on}; do sleep .1; done"])
    family = Family()
    with family.arena("league", "play", league, "--time", "10m") as playing:
        wait_until(lambda: stored_count(league))
        with family.arena("league", "add", league, slow):
            wait_until(building.exists)
            before = stored_count(league)
            time.sleep(0.5)
            during = stored_count(league) - before
            go_on.touch()
            wait_until(lambda: games_by_entry(league)["c-v1"])
        playing.send_signal(signal.SIGKILL)
    assert during == 0


@pytest.mark.skipif(os.getuid() != 0, reason="only root can write to a shared file")
def test_a_final_that_ends_does_not_share_the_files_that_its_league_is_playing(tmp_path):
    league = new_league(tmp_path / "league", games=2)
    add(league, *(submission(tmp_path / name, files={"net.bin": "1" * SMALLEST_SHARED}) for name in "ab"))
    with Family().arena("league", "play", league, "--time", "10m") as playing:
        wait_until(lambda: stored_count(league))
        arena("league", "final", league)
        links = [path.stat().st_nlink for path in league.glob("entries/*-v1/net.bin")]
        playing.kill()
    assert links == [1, 1]


def test_a_timed_play_ends_in_the_middle_of_a_game(tmp_path):
    league = new_league(tmp_path / "league", timeouts={"move": "1h", "quit": "0s"})
    add(league, submission(tmp_path / "a"), turning_bad(tmp_path / "hangs", "silent"))
    play(league, seconds=0.5)
    assert (stored_count(league), set(statuses(league).values())) == (0, {"active"})


def test_a_final_is_checked_against_the_number_of_its_finalists(tmp_path):
    league = new_league(tmp_path / "league", engines=[{"name": name, "builtin": "random"} for name in "abc"])
    sprt = [read_override("format=sprt")]
    assert final_of(league, sprt, top=2).format == "sprt"
    with pytest.raises(BadInput, match="takes exactly 2, not 3"):
        final_of(league, sprt, top=None)


def test_a_retired_entry_does_not_head_the_page(league):
    play(league, games=2)
    first, second = (row.name for row in spline_arena.open_run(league).ratings().engines)
    retire(league, first)
    arena("report", league)
    assert re.search(rf"{second}(<[^>]+>)* is rated highest of the active", (league / "report.html").read_text())
