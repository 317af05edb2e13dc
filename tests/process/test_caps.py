"""What an engine may use in the sandbox, and that it gets no CPU off its turn."""

import shutil
import subprocess
import time

import psutil
import pytest

from spline_arena.client.client import EngineError
from spline_arena.model.tournament import EngineSpec
from spline_arena.process.launch import EngineRefused
from spline_arena.process.sandbox import caps
from spline_arena.programs.build import build
from spline_protocol import Limits
from support.engines import PATIENT, scripted, started
from support.processes import wait_until

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")


def think(engine):
    return engine.think([], Limits(nodes=1), 120)


def confined(*script, **settings):
    return started(scripted(*script, sandbox="files", **settings))


@pytest.mark.parametrize(
    ("action", "cap"),
    [
        ("run hoard = bytearray(100 << 20);sleep 60", "memory, which is capped at 64 MB"),
        ("run [os.posix_spawnp('sleep', ['sleep', '60'], {}) for _ in range(70)];sleep 60", "cap of 64 processes"),
        ("run for _ in range(520): Timer(60, int).start();sleep 60", "cap of 512 threads"),
        ("run open('/tmp/big', 'wb').truncate(65 << 20)", "size of a file is capped at 64 MB"),
        (
            "run for n in range(3): os.posix_fallocate(os.open(f'/tmp/{n}', 65), 0, 60 << 20)",
            "folder is capped at 128 MB",
        ),
        ("run for n in range(10_100): os.mkdir(f'/tmp/{n}');sleep 60", "cap of 10,000 temporary files"),
        ("run for _ in range(17): os.write(2, bytes(1 << 20));sleep 60", "cap of 16 MB of output"),
    ],
)
def test_a_forfeit_names_the_cap(action, cap):
    with confined(f"go={action}", memory_bytes=64 << 20) as engine, pytest.raises(EngineError) as raised:
        think(engine)
    assert (raised.value.reason, cap in raised.value.fault.cause) == ("crash", True), raised.value


@pytest.mark.parametrize(
    ("script", "cap"),
    [
        ("yes", "16 MB of output"),
        ("truncate -s 513M big", "size of a file"),
        ("sleep 60 & sleep 60 & wait", "2 processes"),
        ("head -c 2000000 /dev/zero > big; exec sleep 60", "folder passed its cap of 1 MB"),
    ],
)
def test_a_build_is_capped_too(tmp_path, monkeypatch, script, cap):
    monkeypatch.setattr(caps, "IN_A_BUILD", caps.IN_A_BUILD._replace(processes=2))
    monkeypatch.setattr("spline_arena.programs.build.MOST_BYTES_BUILT", 1 << 20)
    with pytest.raises(EngineRefused, match=cap):
        build(EngineSpec("bot", ("./bot",), base=str(tmp_path), build=("sh", "-c", script), sandbox="folder"), PATIENT)


def test_a_file_that_was_mapped_is_not_memory_in_use(tmp_path):
    if subprocess.check_output(["stat", "-fc", "%T", tmp_path], text=True).strip() == "tmpfs":
        pytest.skip("a file in a tmpfs is memory")
    (tmp_path / "net.bin").write_bytes(bytes(90 << 20))
    script = f"go=run __import__('mmap').mmap(os.open({str(tmp_path / 'net.bin')!r}, 0), 0, prot=1)[::4096]"
    with started(scripted(f"{script};sleep 0.3;bestmove 1a1", memory_bytes=64 << 20)) as engine:
        assert think(engine).move == "1a1"


def test_a_child_that_calls_setsid_gets_no_cpu_off_turn_and_ends_with_the_engine():
    child = "run os.fork() or (os.setsid(), os.fork() and os._exit(0), act('spin 300'))"
    with confined(f"ugi={child};ugiok", "go=sleep 0.1;bestmove 1a1") as engine:
        think(engine)
        family = psutil.Process(engine.process.group.leader.pid).children(recursive=True)
        wait_until(lambda: {member.status() for member in family} <= {"stopped", "zombie"})
        used = engine.process.cpu.microseconds()
        time.sleep(0.1)
        assert engine.process.cpu.microseconds() == used
        assert sum(member.status() == "stopped" for member in family) == 3
    wait_until(lambda: not any(member.is_running() and member.status() != "zombie" for member in family))
