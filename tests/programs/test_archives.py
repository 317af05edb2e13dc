"""Archives that are made on other systems, or made to do harm."""

import gzip
import subprocess
import tarfile
import tracemalloc

import pytest

from spline_arena.programs.archives import unpack
from spline_arena.programs.limits import Allowance, SourceRefused
from support.leagues import zipped


@pytest.mark.parametrize("kind", [tarfile.GNUTYPE_LONGNAME, tarfile.XHDTYPE])
def test_a_huge_tar_header_is_never_read(tmp_path, kind):
    header = tarfile.TarInfo("header")
    header.type, header.size = kind, 32 << 20
    content = header.tobuf(tarfile.GNU_FORMAT) + bytes(header.size) + tarfile.TarInfo("bot.py").tobuf() + bytes(1024)
    (tmp_path / "bot.tar.gz").write_bytes(gzip.compress(content, compresslevel=1))
    tracemalloc.start()
    try:
        with pytest.raises(SourceRefused, match="cannot be read"):
            unpack(tmp_path / "bot.tar.gz", tmp_path / "out", Allowance())
        assert tracemalloc.get_traced_memory()[1] < header.size / 2
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["x" * 300, "é" * 130 + "/bot.py", "/".join(["x" * 200] * 30)], ids=len)
def test_a_name_that_no_file_can_have_is_refused_without_this_machine_s_path(tmp_path, name):
    (tmp_path / "bot.zip").write_bytes(zipped({name: ""}))
    with pytest.raises(SourceRefused, match="is too long for a file") as refusal:
        unpack(tmp_path / "bot.zip", tmp_path / "out", Allowance())
    assert str(tmp_path) not in str(refusal.value)


@pytest.mark.parametrize("script", ["#!/bin/sh\r\necho made\r\n", "echo made\n"])
def test_a_script_from_windows_runs(tmp_path, script):
    (tmp_path / "bot.zip").write_bytes(zipped({"bot\\gen.sh": script, "bot\\data.txt": "a\r\n"}))
    unpack(tmp_path / "bot.zip", tmp_path / "out", Allowance())
    assert subprocess.check_output("./gen.sh", shell=True, cwd=tmp_path / "out/bot") == b"made\n"
    assert (tmp_path / "out/bot/data.txt").read_bytes() == b"a\r\n"
