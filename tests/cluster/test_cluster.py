import asyncio
import json
import shutil
import signal
import socket
import subprocess
import sys
import threading

import pytest

import spline_arena
from support.cli import arena, games_of, write_config
from support.cluster import Cluster
from support.engines import PLAYS_THE_FIRST_MOVE, upgraded
from support.leagues import add, new_league, retire, statuses, submission
from support.processes import BOT, Family, bot, stored_count, stored_games, untimed, wait_until, wrapped_stubborn_bot

QUICK = {"limit": {"nodes": 1}, "openings": "random"}
SLOW_PAIR = [bot("a", "slow", 0.004), bot("b", "slow", 0.004)]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_worker("north")
        cluster.add_worker("south", threads=2, env={"UNFIT": "1"})
        cluster.wait_for("north", "south")
        yield cluster


def engines_of(cluster):
    return cluster.family.alive(str(BOT)) + cluster.family.alive("sleep 300")


def run_on(cluster, config, **arguments):
    return arena("run", config, "--out", config.parent / "run", "--cluster", cluster.address, **arguments)


def locally(config):
    arena("run", config, "--out", config.parent / "local")
    return untimed(stored_games(config.parent / "local"))


def test_a_cluster_plays_the_same_games_as_one_machine(cluster, tmp_path):
    engines = [bot("a"), bot("b"), {"builtin": "mcts", "limit": {"nodes": 100}}]
    config = write_config(tmp_path, **QUICK, format="swiss", games=8, engines=engines)
    run_on(cluster, config)
    assert untimed(stored_games(tmp_path / "run")) == locally(config)


def test_an_sprt_stops_by_itself(cluster, tmp_path):
    engines = [{"builtin": "mcts", "limit": {"nodes": 300}}, bot("b")]
    run_on(cluster, write_config(tmp_path, **QUICK, format="sprt", sprt={"elo1": 100}, games=10**7, engines=engines))
    assert json.loads(arena("ratings", tmp_path / "run", "--format", "json").stdout)["sprt"]["verdict"] == "H1"
    assert stored_count(tmp_path / "run") < 3000
    wait_until(lambda: not engines_of(cluster), 10)


def test_a_league_s_entries_join_and_leave_while_the_cluster_plays(cluster, tmp_path):
    league, flag = new_league(tmp_path / "league"), tmp_path / "flag"
    add(league, submission(tmp_path / "a"), submission(tmp_path / "b"))
    fussy = submission(tmp_path / "fussy", files={"data/x": ""}, build=["sh", "-c", 'test -z "$UNFIT" -a -e data/x'])
    add(league, submission(tmp_path / "gone", "fails-if", flag))
    flag.touch()

    def workers_of(name):
        return [game.worker for game in stored_games(league) if name in (game.white, game.black)]

    with Family().arena("league", "play", league, "--time", "10m", "--cluster", cluster.address) as playing:
        wait_until(lambda: stored_count(league) and statuses(league)["gone-v1"] == "disqualified")
        add(league, fussy)
        wait_until(lambda: len(workers_of("fussy-v1")) > 10)
        retire(league, "a")
        as_retired, by_then = len(workers_of("a-v1")), stored_count(league)
        wait_until(lambda: stored_count(league) > by_then + 20)
        playing.send_signal(signal.SIGINT)
        playing.communicate()
    assert set(workers_of("fussy-v1")) == {"north"}
    assert len(workers_of("a-v1")) == as_retired
    assert statuses(league) == {"a-v1": "retired", "b-v1": "active", "gone-v1": "disqualified", "fussy-v1": "active"}


def test_named_files_are_sent_once_and_built_on_the_worker(cluster, tmp_path):
    (home := tmp_path / "project").mkdir()
    shutil.copy(BOT, tmp_path / "source.py")
    (home / "weights").write_bytes(b"w" * (5 << 20))
    (home / "secret").write_text("not named, so not sent")
    (home / "make.sh").write_text('test "$(wc -c < weights)" -eq 5242880 && test ! -e secret && cp "$1" built.py')
    mine = {"command": "{python} -IS built.py", "build": "sh make.sh ../source.py", "files": ["weights"]}
    config = write_config(home, **QUICK, games=4, engines=[mine, bot("b")]).rename(home / "all.yaml")

    def contents():
        return {path: path.stat().st_mtime_ns for path in cluster.folder.glob("*/**/contents/*") if not path.suffix}

    arena("run", config, "--out", home / "run", "--cluster", cluster.address, "--log")
    assert [game["reason"] for game in games_of(home / "run")] == ["line"] * 4
    assert len(list((home / "run" / "logs").iterdir())) == 4
    assert not (home / "built.py").exists()
    sent = contents()
    assert len(sent) >= 3
    arena("run", config, "--cluster", cluster.address, cwd=tmp_path)
    assert sent.items() <= contents().items()


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_the_sandbox_and_cores_apply_on_the_workers(cluster, tmp_path):
    for name in ("alice", "bob"):
        (tmp_path / name).mkdir()
        shutil.copy(BOT, tmp_path / name / "source.py")
    alone = "sh -c 'test ! -e ../alice/source.py -o ! -e ../bob/source.py && cp source.py built.py'"
    pinned = ["sh", "-c", 'exec "$0" -IS built.py cores', "{python}"]
    engines = [{"name": name, "dir": name, "build": alone, "command": pinned} for name in ("alice", "bob")]
    run_on(cluster, write_config(tmp_path, **QUICK, games=4, sandbox=True, cores=1, engines=engines))
    assert [(game["reason"], min(game["cpu_us"].values()) > 0) for game in games_of(tmp_path / "run")] == [
        ("line", True)
    ] * 4


def test_a_source_may_be_edited_or_deleted_while_the_workers_play_their_copies(cluster, tmp_path):
    for name in "ab":
        shutil.copy(BOT, tmp_path / f"{name}.py")

    def meddle(_game):
        (tmp_path / "a.py").write_text("half an idea")
        (tmp_path / "b.py").unlink(missing_ok=True)

    config = write_config(tmp_path, **QUICK, games=40, engines=[{"command": f"{{python}} -IS {n}.py"} for n in "ab"])
    run = spline_arena.play(config, out=tmp_path / "run", cluster=cluster.address, on_game=meddle)
    assert [game.reason for game in run.games()] == ["line"] * 40


def test_files_past_the_limit_are_refused(cluster, tmp_path):
    with (tmp_path / "huge").open("w") as file:
        file.truncate(101 << 20)
    config = write_config(tmp_path, engines=[bot("a", files=["huge"]), bot("b")])
    assert "over the limit of 100 MB" in run_on(cluster, config, code=2).stderr


def test_unfit_workers_are_named_and_set_aside(cluster, tmp_path):
    (release := tmp_path / "site" / "spline_arena-0.0.1.dist-info").mkdir(parents=True)
    (release / "METADATA").write_text("Metadata-Version: 2.1\nName: spline-arena\nVersion: 0.0.1\n")
    cluster.add_worker("old", env={"PYTHONPATH": str(release.parent)})
    cluster.wait_for("old")
    fussy = ["sh", "-c", 'test -z "$UNFIT" && exec "$0" -IS "$1" slow 0.01', "{python}", str(BOT)]
    done = run_on(cluster, write_config(tmp_path, **QUICK, games=10, engines=[{"command": fussy}, bot("b")]))
    cluster.remove_worker("old")
    assert "worker old is set aside:\n  it has spline-arena 0.0.1" in done.stderr
    assert "worker south is set aside:\n  engine " in done.stderr
    assert [(game["worker"], game["reason"]) for game in games_of(tmp_path / "run")] == [("north", "line")] * 10


def test_a_worker_whose_bundled_engine_plays_differently_is_set_aside(cluster, tmp_path):
    cluster.add_worker("later", env=upgraded(tmp_path, greedy=PLAYS_THE_FIRST_MOVE))
    cluster.wait_for("later")
    config = write_config(tmp_path, **QUICK, games=10**6, engines=[{"builtin": "greedy"}, bot("b")])
    with Family().arena("run", config, "--out", tmp_path / "run", "--cluster", cluster.address) as process:
        next(line for line in process.stderr if "its bundled greedy plays differently" in line)
    cluster.remove_worker("later")


def test_a_worker_with_another_file_at_an_absolute_path_is_set_aside(cluster, tmp_path):
    for folder, text in ((tmp_path, "new"), (cluster.folder / "north", "new"), (cluster.folder / "south", "old")):
        (folder / "net").write_text(text)
    # This path names a different file in each process, as it would on each machine.
    engines = [bot("a", "slow", 0.01, files=["/proc/self/cwd/net"]), bot("b")]
    done = run_on(cluster, write_config(tmp_path, **QUICK, games=10, engines=engines), cwd=tmp_path)
    assert "worker south is set aside:\n  its /proc/self/cwd/net is missing, or differs" in done.stderr
    assert {game["worker"] for game in games_of(tmp_path / "run")} == {"north"}


def test_an_engine_that_starts_nowhere_stops_the_run(cluster, tmp_path):
    refused = run_on(cluster, write_config(tmp_path, engines=[{"command": "/no/such/bot"}, bot("b")]), code=1)
    assert "no worker can play" in refused.stderr
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_stopping_the_arena_ends_the_workers_engines(cluster, tmp_path, number):
    (log := tmp_path / "log").touch()
    engines = [wrapped_stubborn_bot("a"), bot("b", "silent", env={"BOT_LOG": str(log)})]
    config = write_config(tmp_path, **QUICK, engines=engines)
    with Family().arena("run", config, "--out", tmp_path / "run", "--cluster", cluster.address) as process:
        wait_until(lambda: " go " in log.read_text())
        process.send_signal(number)
        errors = process.communicate(timeout=20)[1]
    wait_until(lambda: not engines_of(cluster), 10)
    assert stored_games(tmp_path / "run") == []
    assert "Traceback" not in errors
    if number != signal.SIGKILL:
        assert (process.returncode, f"--cluster {cluster.address}" in errors) == (130, True)


def test_workers_join_and_die_then_the_scheduler_dies_and_the_run_is_resumed(cluster, tmp_path):
    config, run = write_config(tmp_path, **QUICK, games=300, engines=SLOW_PAIR), tmp_path / "run"

    def played_on(name):
        return stored_count(run) and any(game.worker == name for game in stored_games(run))

    with (
        Cluster(tmp_path) as doomed,
        Family().arena("run", config, "--out", run, "--cluster", doomed.address) as process,
    ):
        doomed.add_worker("first")
        doomed.add_worker("second")
        wait_until(lambda: played_on("first") and played_on("second"))
        doomed.remove_worker("first")
        next(line for line in process.stderr if "Worker first has left" in line)
        before = stored_count(run)
        wait_until(lambda: stored_count(run) > before)
        doomed.scheduler.kill()
        errors = process.communicate(timeout=60)[1]
        wait_until(lambda: not engines_of(doomed), 30)
    assert (process.returncode, "Traceback" in errors) == (1, False), errors
    assert "lost the connection to the scheduler" in errors
    assert "arena resume" in errors

    cluster.add_worker("brief")
    cluster.wait_for("brief")
    with Family().arena("resume", run, "--cluster", cluster.address) as process:
        wait_until(lambda: played_on("brief"))
        cluster.remove_worker("brief")
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == 0, errors
    wait_until(lambda: not engines_of(cluster), 10)
    games = stored_games(run)
    assert [game.worker for game in games[::2]] == [game.worker for game in games[1::2]]
    quick = write_config(tmp_path, **QUICK, games=300, engines=[bot("a"), bot("b")])
    assert untimed(games) == locally(quick)


def test_a_frozen_worker_s_games_are_given_to_the_others(cluster, tmp_path):
    config, run = write_config(tmp_path, **QUICK, games=120, engines=SLOW_PAIR), tmp_path / "run"
    cluster.add_worker("icy")
    cluster.wait_for("icy")
    with Family().arena("run", config, "--out", run, "--cluster", cluster.address) as process:
        wait_until(lambda: stored_count(run) and any(game.worker == "icy" for game in stored_games(run)))
        cluster.workers["icy"].send_signal(signal.SIGSTOP)
        try:
            assert process.wait(timeout=90) == 0
        finally:
            cluster.remove_worker("icy")
    assert stored_count(run) == 120


def test_the_api_plays_on_a_cluster_from_inside_an_event_loop(cluster, tmp_path, capfd):
    async def as_a_notebook_would():
        config = {**QUICK, "games": 2, "engines": [bot("a"), bot("b")]}
        return spline_arena.play(config, out=tmp_path / "run", cluster=cluster.address)

    threads = set(threading.enumerate())
    assert {game.worker for game in asyncio.run(as_a_notebook_would()).games()} <= {"north", "south"}
    assert (stored_count(tmp_path / "run"), *capfd.readouterr()) == (2, "", "")
    wait_until(lambda: not any("loop" in thread.name for thread in set(threading.enumerate()) - threads))


@pytest.mark.skipif(not shutil.which("openssl"), reason="making a certificate needs openssl")
def test_dask_s_tls_settings_apply(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "cert.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = {"DASK_DISTRIBUTED__COMM__TLS__CA_FILE": str(certificate)}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        tls[f"DASK_DISTRIBUTED__COMM__TLS__{role}__KEY"] = str(key)
        tls[f"DASK_DISTRIBUTED__COMM__TLS__{role}__CERT"] = str(certificate)
    config = write_config(tmp_path, **QUICK, games=2, engines=[bot("a"), bot("b")])
    with Cluster(tmp_path, "tls", tls) as secure:
        secure.add_worker("w")
        assert "TLS" in run_on(secure, config, code=1).stderr
        run_on(secure, config, env=tls)
    assert stored_count(tmp_path / "run") == 2


def test_an_unreachable_scheduler_and_a_missing_extra_are_named(tmp_path):
    config = write_config(tmp_path, engines=[bot("a"), bot("b")])
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        refused = arena("run", config, "--cluster", address, cwd=tmp_path, code=1)
        assert f"cannot reach a Dask scheduler at {address}" in refused.stderr
        without_dask = "import sys; sys.modules['distributed'] = None; from spline_arena.cli import main; main()"
        call = [sys.executable, "-c", without_dask, "run", config, "--cluster", address]
        assert "cluster extra" in subprocess.run(call, cwd=tmp_path, capture_output=True, text=True).stderr
    assert not (tmp_path / "results").exists()
