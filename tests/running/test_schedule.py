"""The order in which games are handed out, and runs that are made longer."""

import json
from collections import Counter

import pytest

from spline_arena.formats.base import Format, new_match
from spline_arena.model.events import ignore
from spline_arena.running.runner import Runner
from spline_arena.store import RunReader, RunWriter
from spline_rules import get_game
from support.cli import arena, games_of, play
from support.processes import bot
from support.runs import MadeUpGames, by_skill, copy_of_stored_run, distinct_openings, simulate_run, tournament_of

QUICK = {"limit": {"nodes": 1}, "concurrency": 1}


def opening_of(game):
    return tuple(game["moves"][: game["opening_plies"]])


def test_a_third_of_the_way_through_every_pairing_is_about_a_third_done(tmp_path):
    skills = dict.fromkeys("abcd", 25)
    part = list(RunReader.open(simulate_run(tmp_path / "part", skills, games=48, variety=2, stop_after=96)).games())
    played = Counter(frozenset((game.white, game.black)) for game in part)
    assert len(played) == 6
    assert 12 <= min(played.values()) <= max(played.values()) <= 18
    pairings = ["ab", "ac", "ad", "bc", "bd", "cd"]
    assert all(game.white + game.black == pairings[(game.id - 1) // 48][:: 1 if game.id % 2 else -1] for game in part)


def test_a_format_that_plans_ahead_is_asked_for_more_while_games_are_under_way(tmp_path):
    class Endless(Format):
        plans_ahead = True

        def next_matches(self):
            return self._numbered([new_match(1, "a", "b", 2)] * (self.run.last_planned_id() < 6))

        def planned_games(self):
            return 6

    class Hoarder(MadeUpGames):
        def play(self, backlog):
            taken.extend(iter(lambda: backlog.take(None, seconds=1, players=3), None))
            yield []

    taken = []
    with RunWriter.create(tmp_path, tournament_of("ab"), [()]) as run:
        Runner(run, Endless(run), Hoarder(get_game(), by_skill({})), ignore).play_to_the_end()
    assert [[task.id for task in batch.tasks] for batch in taken] == [[1, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize("openings", ["hard", "random"])
def test_a_lengthened_run_keeps_its_games_and_goes_on_to_new_openings(tmp_path, openings):
    run = play(tmp_path, **QUICK, games=2, openings=openings, engines=[bot(name) for name in "abc"])
    before = games_of(run)
    assert f"arena resume {run} --games 4\n" in arena("ratings", run).stdout
    arena("resume", run, "--games", 140)
    games = games_of(run)
    assert (games[:6], [game["id"] for game in games]) == (before, list(range(1, 421)))
    starts = Counter((game["white"], game["black"], opening_of(game)) for game in games)
    assert (len(starts), len({opening for _, _, opening in starts})) == (420, 70)
    table = json.loads(arena("ratings", run, "--format", "json").stdout)
    assert (table["run"], table["planned"], table["finished"]) == (str(run), 420, True)
    assert "nothing to play" in arena("resume", run, "--games", 140).stderr


@pytest.mark.parametrize("is_the_same_book", [True, False])
def test_a_run_that_has_moved_with_its_book_goes_on_in_that_book_and_no_other(tmp_path, is_the_same_book):
    lines = [" ".join(opening) + "\n" for opening in distinct_openings(160)]
    (project := tmp_path / "project").mkdir()
    (project / "openings.txt").write_text("".join(lines[:80]))  # The run has a file of this name too.
    engines = [{"name": name, "builtin": "random"} for name in "ab"]
    run = play(project, **QUICK | {"openings": "openings.txt"}, games=2, engines=engines).relative_to(project)
    moved = project.rename(tmp_path / "moved")
    if not is_the_same_book:
        (moved / "openings.txt").write_text("".join(lines[80:]))
    said = arena("resume", moved / run, "--games", 140).stderr
    assert ("the book cannot be read" not in said) == is_the_same_book
    assert len({opening_of(game) for game in games_of(moved / run)}) == (70 if is_the_same_book else 65)


def test_an_unfinished_run_of_format_1_can_be_lengthened(tmp_path):
    run = copy_of_stored_run("format-1", tmp_path)
    assert "it lacks 2 of its 8 planned games" in arena("ratings", run).stdout
    arena("resume", run, "--force", "--games", 6, cwd=tmp_path)
    opponents = [({game["white"], game["black"]} - {"mcts"}).pop() for game in games_of(run)]
    assert opponents == ["greedy"] * 4 + ["floater"] * 4 + ["greedy"] * 2 + ["floater"] * 2


def test_an_sprt_that_ran_out_of_games_goes_on_to_its_verdict(tmp_path):
    engines = [bot("good"), bot("cheat", "say", "bestmove 9z9")]
    run = play(tmp_path, **QUICK, format="sprt", games=4, sprt={"elo1": 200}, engines=engines)
    assert "--games 8" in arena("ratings", run).stdout
    assert "cheat forfeits" in arena("resume", run, "--games", 100).stdout
    assert "nothing to play" in arena("resume", run, "--games", 200).stderr


@pytest.mark.parametrize(
    ("format_name", "games", "message"),
    [("swiss", 8, "cannot be lengthened"), ("gauntlet", 2, "must be from 4"), ("gauntlet", 7, "try 8")],
)
def test_a_length_that_cannot_be_had_is_refused(tmp_path, format_name, games, message):
    simulate_run(tmp_path, dict.fromkeys("ab", 25), format=format_name, games=4)
    assert message in arena("resume", tmp_path, "--games", games, code=2).stderr
