import json

from support.cli import arena, play
from support.processes import bot

QUICK = {"limit": {"nodes": 1}, "openings": "random", "concurrency": 2}


def ratings_of(run):
    return json.loads(arena("ratings", run, "--format", "json").stdout)


def test_an_sprt_stops_by_itself_and_stays_stopped(tmp_path):
    engines = [bot("good"), bot("cheat", "say", "bestmove 9z9")]
    run = play(tmp_path, format="sprt", games=100_000, engines=engines, **QUICK)
    before = ratings_of(run)
    assert (before["sprt"]["verdict"], before["sprt"]["stopped"], before["sprt"]["games"]) == (None, "forfeits", 10)
    resumed = arena("resume", run, "--require", "H1", code=3).stdout
    assert resumed.splitlines()[-1] == "cheat forfeits, so these games cannot show which is stronger."
    assert ratings_of(run)["games"] == before["games"] < 100_000


def test_a_knockout_plays_its_tie_breaks(tmp_path):
    engines = [bot("good"), *(bot(name, "say", "bestmove 9z9") for name in ("second", "third"))]
    run = play(tmp_path, format="knockout", games=2, engines=engines, **QUICK)
    ties = [(tie["winner"], tie["decided_by"]) for ties in ratings_of(run)["bracket"] for tie in ties]
    assert ties == [("good", "bye"), ("second", "seed"), ("good", "games")]
