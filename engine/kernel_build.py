"""Compiles the kernel for setup.py.

The kernel's modules are joined into one Cython file, so that the C compiler can inline across them. It is built once
for each width of cell set. Whatever cannot be built is left to the interpreter.
"""

import ast
import os
import platform
import re
from graphlib import TopologicalSorter
from pathlib import Path

from setuptools import Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

KERNEL = Path("engine/spline_engine/kernel")
GENERATED = Path("build/kernel")

# Fused multiply-adds would round differently from the interpreter. Nothing newer than 2008 is asked of an x86 CPU.
FLAGS = ["-O3", "-ffp-contract=off", "-fno-math-errno"]
if platform.system() == "Linux" and platform.machine() == "x86_64":
    FLAGS += ["-msse4.2", "-mpopcnt"]

HEADER = """\
# cython: language_level=3, infer_types=True, cdivision=True, cpow=True, boundscheck=False, wraparound=False
# cython: auto_pickle=False, binding=False
from __future__ import annotations
from cython import ccall, cclass, cfunc, exceptval, final, inline, void as Void
"""

# What plain Python has no way to say.
REWRITES = (
    (r"^from __future__ .*$", ""),
    (r"^([A-Z_]+ = -?\d+)$", r"cdef const int \1"),
    (r"^([A-Z_]+ = 0x[0-9A-F]+)$", r"cdef const Word \1"),
    (r"^( *)@(cfunc|ccall)$", r"\1@\2\n\1@exceptval(check=False)"),
)


def kernel_extensions() -> list[Extension]:
    return [
        Extension(
            f"spline_engine.kernel._compiled{bits}",
            sources=[],
            depends=[str(KERNEL / "native.h"), "engine/kernel_build.py"],
            include_dirs=[str(KERNEL)],
            define_macros=[("CELL_BITS", str(bits))],
            extra_compile_args=[*FLAGS, "-g0", "-Wno-sign-compare"],
            optional=True,
        )
        for bits in (64, 128)
    ]


class BuildKernel(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or min(os.cpu_count() or 1, 2)

    def build_extensions(self) -> None:
        from Cython.Build import cythonize

        source = joined_source()
        for extension in self.extensions:
            path = GENERATED / f"{extension.name.rpartition('.')[2]}.pyx"
            _write_if_changed(path, source)
            extension.sources = cythonize(Extension(extension.name, [str(path)]), force=self.force)[0].sources
        super().build_extensions()

    def build_extension(self, extension: Extension) -> None:
        try:
            super().build_extension(extension)
        except (CCompilerError, ExecError, PlatformError):
            # An older build left in place would hide both the failure and the edits since.
            built = Path(self.get_ext_fullpath(extension.name))
            built.unlink(missing_ok=True)
            (KERNEL / built.name).unlink(missing_ok=True)
            raise


def joined_source() -> str:
    """All the modules, each after those that it imports."""
    modules = {path.stem: _split(path) for path in sorted(KERNEL.glob("[a-z]*.py"))}
    modules["native"] = [], (KERNEL / "native.pxd").read_text(encoding="utf-8")
    order = TopologicalSorter({name: imports for name, (imports, _) in modules.items()}).static_order()
    source = "\n".join(modules[name][1] for name in order)
    for pattern, replacement in REWRITES:
        source = re.sub(pattern, replacement, source, flags=re.MULTILINE)
    return HEADER + source


def _split(path: Path) -> tuple[list[str], str]:
    """The kernel modules that a module imports, and its text without those imports."""
    text = path.read_text(encoding="utf-8")
    imports = [node for node in ast.parse(text).body if isinstance(node, ast.ImportFrom) and node.level]
    lines = text.splitlines(keepends=True)
    for node in reversed(imports):
        del lines[node.lineno - 1 : node.end_lineno]
    return [str(node.module) for node in imports], "".join(lines)


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
