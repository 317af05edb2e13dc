"""An author's tests of several branches: queued, found again, and read."""

import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from spline_arena.starters.project import write_starter
from spline_rules import get_game
from support.cli import ARENA, arena, write_config
from support.processes import Family, bot, stored_count, wait_until
from support.repositories import commit, git
from support.runs import by_skill, copy_of_stored_run, made_up_game, random_opening, simulate_run, store_games

BRANCHES = {
    "renamed": ("negamax", "search_tree"),
    "shallow": ("depth <= search->max_depth", "depth <= 1"),
    "broken": ("int total = 0;", "int total = 0"),
}
QUICK = "--nodes", 500, "--set", "openings=random"


def runs_in(folder, *arguments):
    return json.loads(arena("list", *arguments, "--format", "json", cwd=folder).stdout)["runs"]


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """A repository with the C starter and three branches, and what the test of them all printed."""
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    work = tmp_path_factory.mktemp("work")
    write_starter("c", work / "bot", get_game())
    source, commits = (work / "bot/bot.c").read_text(), {"main": commit(work)}
    git(work, "branch", "-M", "main")
    for branch, (old, new) in BRANCHES.items():
        git(work, "checkout", "-b", branch)
        (work / "bot/bot.c").write_text(source.replace(old, new))
        commits[branch] = commit(work)
        git(work, "checkout", "main")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        test = "--against", "bot@main", "--sprt", "--note", "[move] ordering: 1", "--set", "sprt.elo1=60", *QUICK
        own = "--set", "bot@shallow.options.CentreBonus=0"
        yield work, commits, arena("match", "bot@renamed", "bot@broken", "bot@shallow", *test, *own, cwd=work, code=1)


def test_all_are_built_first_and_one_that_fails_stops_no_other(night):
    work, commits, done = night
    assert done.stderr.index("bot@broken: its build failed") < done.stderr.index("Run: ") > done.stderr.rindex("Build")
    _, renamed, shallow, broken = done.stdout.splitlines()
    assert re.match(rf"bot@renamed {commits['renamed'][:7]} v bot@main {commits['main'][:7]} .* same moves", renamed)
    assert re.search(r"H0, weaker .*-\d", shallow) and re.match(r"bot@broken v bot@main +failed", broken)
    assert git(work, "status", "--porcelain") == ""
    with_the_option = [path for path in work.glob("results/*/config.yaml") if "CentreBonus" in path.read_text()]
    assert [path.parent.name[:11] for path in with_the_option] == ["bot-shallow"]


def test_the_list_the_table_and_the_report_name_the_commits(night):
    work, commits, _ = night
    shallow, renamed = (run for run in runs_in(work) if run["note"] == "[move] ordering: 1")
    assert (shallow["verdict"], shallow["limit"], renamed["result"]) == ("H0", "500 nodes", "H0, the same moves")
    assert shallow["commits"][0] == {"engine": "bot@shallow", "commit": commits["shallow"], "uncommitted": False}
    run = work / "results" / shallow["name"]
    table = json.loads(arena("ratings", run, "--format", "json").stdout)
    assert (table["commits"], table["sprt"]["elo"]) == (shallow["commits"], shallow["elo"])
    for text in (arena("ratings", run).stdout, (run / "report.html").read_text()):
        assert commits["shallow"] in text and commits["main"] in text
    assert re.search(r"\d\d:\d\d +bot@shallow .* 500 nodes .* \[move\] ordering: 1", arena("list", cwd=work).stdout)


def test_a_renamed_function_passes_the_manuals_job_on_one_screen(night, tmp_path):
    work = night[0]
    (work / "bot/bot.c").write_text(git(work, "show", "renamed:bot/bot.c"))
    no_loss = "--sprt", "--set", "sprt.elo0=-20", "--set", "sprt.elo1=0", "--require", "H1", "--max-forfeits", 0
    call = "match", "bot", "bot@main", *no_loss, *QUICK, "--out", tmp_path / "run"
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "check": True}
    try:
        printed = subprocess.run([*ARENA, *map(str, call)], cwd=work, **merged).stdout
    finally:
        git(work, "checkout", "bot/bot.c")
    lines = [line for line in printed.splitlines() if not re.match(r"\d+:\d\d ", line)]
    assert len(lines) <= 24 and lines[-1] == "H1 accepted: bot plays the same moves as bot@main."
    assert len(re.findall(r"\d+ games", "\n".join(lines))) == printed.count("Elo difference") == 1
    assert "with uncommitted changes" in " ".join(printed.split())
    assert re.search(r"bot \w{7}-dirty v bot@main \w{7} ", arena("list", tmp_path).stdout)


def test_a_slip_in_any_name_makes_no_run(night, tmp_path):
    for slip in (["bot@renamd"], ["--set", "bot@shalow.options.Hash=1"]):
        arena("match", "bot@shallow", *slip, "--against", "bot@main", "--out", tmp_path / "out", cwd=night[0], code=2)
    assert not (tmp_path / "out").exists()


def test_an_interrupted_queue_is_resumed_by_the_command_that_it_prints(tmp_path):
    out, games = tmp_path / "night", ("--games", 400, "--nodes", 200, "--set", "concurrency=1")
    with Family().arena("match", "mcts", "greedy", "--against", "random", *games, "--out", out) as process:
        wait_until(lambda: stored_count(out / "mcts-v-random"))
        process.terminate()
        printed = process.communicate()[1]
    assert [run["finished"] for run in runs_in(tmp_path, out)] == [False, False]
    assert arena("list", out).stdout.count("unfinished") == 2
    resume = printed.partition("To go on: arena ")[2].split()
    with closing(sqlite3.connect(out / "mcts-v-random/run.sqlite")) as database, database:
        database.execute("UPDATE openings SET moves = '9z9'")
    _, first, second = arena(*resume, code=1).stdout.splitlines()
    assert "failed" in first and re.match(r"greedy v random +400 +greedy wins +\+\d+ ±\d+", second)


def test_a_requirement_holds_for_each_of_several_runs(tmp_path):
    test = "--sprt", "--nodes", 1, "--set", "sprt.elo1=200", "--require", "H1", "--format", "json"
    done = arena("match", "greedy", "random", "--against", "random", *test, cwd=tmp_path, code=3)
    assert [run["verdict"] for run in json.loads(done.stdout)["runs"]] == ["H1", "H0"]
    assert done.stderr.count("--require H1 is not met") == 1


def test_the_list_has_older_formats_and_passes_over_a_damaged_run(tmp_path):
    assert "There are no runs in results" in arena("list", cwd=tmp_path).stderr
    assert "there is no folder nowhere" in arena("list", "nowhere", cwd=tmp_path, code=2).stderr
    results = tmp_path / "results"
    copy_of_stored_run("format-1", results)
    simulate_run(results / "cup", {"a": 10, "\x1b[31mb": 40, "c": 25}, note="\x1b[2Jwiped")
    (results / "torn").mkdir()
    (results / "torn/run.sqlite").write_text("no database")
    done = arena("list", cwd=tmp_path)
    _, cup, old = done.stdout.splitlines()
    assert r"\x1b[31mb wins" in cup and "\x1b" not in cup and old.endswith(" run")
    assert "torn is passed over" in done.stderr


def test_a_stored_summary_follows_a_longer_run(tmp_path):
    arena("match", "greedy", "random", "--games", 2, "--nodes", 1, "--seed", 1, "--out", tmp_path)
    assert runs_in(tmp_path, ".")[0]["result"] == "too close to call"
    last_line = arena("resume", tmp_path, "--games", 100).stdout.splitlines()[-1]
    assert (last_line, runs_in(tmp_path, ".")[0]["winner"]) == ("greedy is stronger than random.", "greedy")


def test_forfeits_decide_no_match_of_fixed_length(tmp_path):
    level = by_skill({"a": 25, "b": 25})
    games = []
    for number in range(1, 101):
        sides, won = (("a", "b"), "white") if number % 2 else (("b", "a"), "black")
        winner, forfeit = (won, "time") if number > 40 else (level(number, *sides), None)
        games.append(made_up_game(number, *sides, winner, opening=random_opening((number + 1) // 2), forfeit=forfeit))
    run = store_games(tmp_path, "ab", games, games=100)
    assert arena("resume", run).stdout.splitlines()[-1].startswith("b forfeits")


def test_results_hides_none_of_the_users_files_from_git(tmp_path):
    git(tmp_path, "init")
    (tmp_path / "results").mkdir()
    (tmp_path / "results/notes.txt").write_text("mine")
    arena("match", "random", "--games", 2, cwd=tmp_path)
    assert git(tmp_path, "status", "--porcelain", "-uall") == "?? results/notes.txt\n"


def test_engines_join_a_configs_field(tmp_path):
    write_starter("python", tmp_path / "bot", get_game())
    (tmp_path / "configs").mkdir()
    write_config(tmp_path / "configs", games=2, limit={"nodes": 5}, engines=[{"builtin": "random"}])
    shutil.copy(tmp_path / "bot/bot.py", tmp_path / "lone.py")
    further = "--engine", "bot", "--engine", "random", "--engine", "{python} lone.py"
    done = arena("run", "arena.yaml", *further, "--set", "bot.limit.nodes=9", "--format", "json", cwd=tmp_path)
    assert {row["name"] for row in json.loads(done.stdout)["engines"]} == {"random", "bot", "random-2", "lone.py"}
    assert runs_in(tmp_path)[0]["limit"] == "5 nodes or 9 nodes"


@pytest.mark.parametrize(("default", "options"), [(1, {"threads": 1024}), (1024, {})])
def test_engines_with_many_threads_play_one_game_at_a_time(tmp_path, default, options):
    declares = f"echo option name Threads type spin default {default} min 1 max 1024; echo ugiok"
    cases = f"ugi) {declares};; isready) echo readyok;; go*) echo $PPID >> $LOG; sleep 0.1; echo bestmove 9z9;;"
    script = f"while read -r line; do case $line in {cases} esac; done"
    many = {"name": "many", "command": ["sh", "-c", script], "env": {"LOG": str(tmp_path / "workers")}}
    engines = [many | {"options": options}, bot("one")]
    arena("run", write_config(tmp_path, engines=engines, games=8, limit={"nodes": 1}), cwd=tmp_path)
    assert len(set((tmp_path / "workers").read_text().split())) == 1
