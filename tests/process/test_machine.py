"""Control groups cannot be made without privileges, so these read a copy of the kernel's files."""

import os
import subprocess
import sys

import pytest

from spline_arena.process.machine import memory_is_short, usable_cores

V1 = ("3:cpu,cpuacct:/jobs/7\n4:memory:/jobs/7", "/ {} rw shared:9 - cgroup cgroup rw,cpu,cpuacct,memory")
V1_IN_A_CONTAINER = ("3:cpu,cpuacct:/docker/ab", "/docker/ab {} ro - cgroup cgroup rw,cpu,cpuacct")
V2 = ("0::/jobs/7", "/ {} rw - cgroup2 cgroup2 rw")


def kernel_files(folder, version, files):
    memberships, mount = version
    laid_out = {f"groups/{name}": text for name, text in files.items()}
    laid_out |= {"self/cgroup": memberships, "self/mountinfo": f"30 20 0:26 {mount.format(folder / 'groups')}"}
    for name, text in laid_out.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n")
    return folder


@pytest.mark.parametrize(
    ("version", "files", "cores"),
    [
        (V2, {"cpu.max": "350000 100000"}, 3),
        (V2, {"jobs/7/cpu.max": "50000 100000"}, 1),
        (V2, {"jobs/cpu.max": "200000 100000", "jobs/7/cpu.max": "400000 100000"}, 2),
        (V2, {"jobs/7/cpu.max": "max 100000", "jobs/8/cpu.max": "100000 100000"}, 16),
        (V1, {"jobs/7/cpu.cfs_quota_us": 400000, "jobs/7/cpu.cfs_period_us": 100000}, 4),
        (V1, {"cpu.cfs_quota_us": -1, "cpu.cfs_period_us": 100000}, 16),
        (V1_IN_A_CONTAINER, {"cpu.cfs_quota_us": 200000, "cpu.cfs_period_us": 100000}, 2),
    ],
)
def test_a_quota_limits_the_usable_cores(tmp_path, monkeypatch, version, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)
    assert usable_cores(kernel_files(tmp_path, version, files)) == cores


@pytest.mark.parametrize(
    ("version", "files", "short"),
    [
        (V2, {"jobs/memory.max": 1000, "jobs/memory.stat": "anon 800\nfile 100"}, True),
        (V2, {"jobs/memory.max": 1000, "jobs/memory.stat": "anon 100\nfile 800"}, False),
        (V1, {"jobs/7/memory.limit_in_bytes": 1000, "jobs/7/memory.stat": "total_rss 800"}, True),
    ],
)
def test_memory_is_short_near_a_quota(tmp_path, version, files, short):
    assert memory_is_short(kernel_files(tmp_path, version, files)) is short


def test_the_limit_on_open_files_is_raised_as_far_as_it_can_be():
    script = (
        "from resource import *; from spline_arena.process.group import reserve_descriptors as reserve\n"
        "setrlimit(RLIMIT_NOFILE, (50, 200)); print(reserve(40), reserve(100), reserve(900), getrlimit(RLIMIT_NOFILE))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "40 100 200 (200, 200)\n"
