"""Describes the referee's compiled loop to setup.py. As with the kernel, it runs interpreted if it is not built."""

import hashlib
import os
import re
from pathlib import Path

from setuptools import Extension

REFEREE = Path("arena/spline_arena/running/referee")
PIPES = Path("arena/spline_arena/process/pipes.pxi")
GENERATED = Path("build/referee/_compiled_plies.pyx")

HEADER = """\
# cython: language_level=3, infer_types=True, cdivision=True, auto_pickle=False, binding=False
cimport cython
"""

# What plain Python has no way to say.
REWRITES = (
    (r"^from \.\.\.process\.pipes import .*$", ""),
    (r"^from time import", "from cpython.time cimport"),
    (r"^def ", r"@cython.ccall\ndef "),
    (r"^class (\w+):", r"@cython.final\n@cython.cclass\nclass \1:"),
    (r"^    def (?!__)", r"    @cython.cfunc\n    def "),
    (r"^(    \w+): bool$", r"\1: cython.bint"),
    (r"^(    \w+): int$", r"\1: cython.longlong"),
    (r"-> int:$", r"-> cython.longlong:"),
)


def plies_extension() -> Extension:
    source = (REFEREE / "plies.py").read_text(encoding="utf-8")
    digest = hashlib.sha256(source.encode()).hexdigest()
    for pattern, replacement in REWRITES:
        source = re.sub(pattern, replacement, source, flags=re.MULTILINE)
    text = f"{HEADER}{PIPES.read_text(encoding='utf-8')}\nSOURCE_DIGEST = {digest!r}\n{source}"
    if not GENERATED.exists() or GENERATED.read_text(encoding="utf-8") != text:
        GENERATED.parent.mkdir(parents=True, exist_ok=True)
        GENERATED.write_text(text, encoding="utf-8")
    return Extension(
        f"spline_arena.running.referee.{GENERATED.stem}",
        sources=[str(GENERATED)],
        extra_compile_args=["-O2", "-g0"],
        optional=not os.environ.get("SPLINE_REQUIRE_KERNEL"),
    )
