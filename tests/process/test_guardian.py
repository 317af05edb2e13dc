"""The guardian kills a group when the arena dies, and at no other time."""

import shutil

import pytest

from spline_arena.process import posix
from spline_arena.process.group import ProcessGroup


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_a_timeout_for_idle_shells_ends_no_engine(monkeypatch):
    """Hardened servers export TMOUT, and on Fedora and macOS /bin/sh is bash, whose `read` obeys it."""
    monkeypatch.setattr(posix, "_GUARDIAN", (shutil.which("bash"), *posix._GUARDIAN[1:]))
    monkeypatch.setenv("TMOUT", "1")
    group = ProcessGroup(["sleep", "2"])
    group.wait(60)
    group.kill()
    assert group.leader.returncode == 0
