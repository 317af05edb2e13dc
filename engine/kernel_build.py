"""Compiles the kernel for setup.py.

The kernel's modules are joined into one Cython file, so that the C compiler can inline across them. It is built once
for each width of cell set. A mistake in the modules always fails the build. If the C compiler is missing or fails, the
kernel is left to the interpreter, unless SPLINE_REQUIRE_KERNEL is set, as `make dev` does.
"""

import ast
import io
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import redirect_stderr
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from setuptools import Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, CompileError, ExecError, PlatformError

KERNEL = Path("engine/spline_engine/kernel")
GENERATED = Path("build/kernel")
MODULE = "spline_engine.kernel._compiled"
THIS_FILE = Path("engine/kernel_build.py")

TARGET = sysconfig.get_platform()
FOR_WINDOWS = TARGET.startswith("win")

# Fused multiply-adds would round differently from the interpreter. Nothing newer than 2008 is asked of an x86 CPU.
FLAGS = ["-O3", "-ffp-contract=off", "-fno-math-errno"]
if TARGET in ("linux-x86_64", "win-amd64"):
    FLAGS += ["-msse4.2", "-mpopcnt"]
# With the stable ABI, one Windows wheel serves every Python. It must need no DLL of MinGW's.
if FOR_WINDOWS:
    FLAGS += ["-DPy_LIMITED_API=0x030B0000", "-DMS_WIN64="]
LINK_FLAGS = ["-static-libgcc", "-s", "-lpython3"] if FOR_WINDOWS else []

HEADER = """\
# cython: language_level=3, infer_types=True, cdivision=True, cpow=True, boundscheck=False, wraparound=False
# cython: auto_pickle=False, binding=False
from __future__ import annotations
from cython import ccall, cclass, cfunc, declare, exceptval, final, inline, void as Void
"""

# What plain Python has no way to say.
REWRITES = (
    (r"^from __future__ .*$", ""),
    (r"^([A-Z_]+ = -?\d+)$", r"cdef const int \1"),
    (r"^([A-Z_]+ = 0x[0-9A-F]+)$", r"cdef const Word \1"),
    (r"^(    \w+): Weight$", r'\1 = declare(Int, visibility="public")'),
    (r"^@final$", r"@final\n@cclass"),
    (r"^@inline$", r"@cfunc\n@inline"),
    (r"^    @inline$", r"    @final\n    @cfunc\n    @inline"),
    (r"^( *)@(cfunc|ccall)$", r"\1@\2\n\1@exceptval(check=False)"),
)


class SourceLine(NamedTuple):
    """A line of the joined file, and where it came from."""

    text: str
    path: Path
    number: int


def kernel_extensions() -> list[Extension]:
    return [
        Extension(
            f"{MODULE}{bits}",
            sources=[],
            depends=[str(KERNEL / "native.h"), str(THIS_FILE)],
            include_dirs=[str(KERNEL)],
            define_macros=[("CELL_BITS", str(bits))],
            extra_compile_args=[*FLAGS, "-g0", "-Wno-sign-compare"],
            extra_link_args=LINK_FLAGS,
            optional=not os.environ.get("SPLINE_REQUIRE_KERNEL"),
        )
        for bits in (64, 128)
    ]


class BuildKernel(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or min(os.cpu_count() or 1, 2)
        if sys.platform == "win32":
            self.compiler = "mingw32"  # Microsoft's compiler has no 128-bit integers.

    def run(self) -> None:
        if sys.platform != "win32" or shutil.which("gcc") or os.environ.get("SPLINE_REQUIRE_KERNEL"):
            super().run()

    def build_extensions(self) -> None:
        code = translate(joined_lines())
        for extension in self.extensions:
            extension.sources = extension.sources or [str(write_source(extension.name, code))]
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


def joined_lines() -> list[SourceLine]:
    """All the modules, each after those that it imports."""
    trees = {path: _parse(path) for path in sorted(KERNEL.glob("[a-z]*.py"))}
    _refuse_clashes(trees)
    imports = {path: [KERNEL / f"{node.module}.py" for node in _own_imports(tree)] for path, tree in trees.items()}
    lines = [SourceLine(text, THIS_FILE, 1) for text in HEADER.splitlines()]
    for path in TopologicalSorter(imports).static_order():
        if path.stem == "native":
            lines += _rewritten(path.with_suffix(".pxd"), [])
        elif path in trees:
            lines += _rewritten(path, _own_imports(trees[path]))
    return lines


def translate(lines: list[SourceLine]) -> str:
    """The C code. Cython's errors, and later the C compiler's, name the line in the kernel's own modules."""
    from Cython.Build import cythonize
    from Cython.Compiler.Errors import CompileError as CythonError

    def origin(match: re.Match[str], form: str) -> str:
        return form.format(line=lines[min(int(match[1]), len(lines)) - 1])

    joined = GENERATED / "_compiled.pyx"
    _write_if_changed(joined, "".join(f"{line.text}\n" for line in lines))
    try:
        with redirect_stderr(io.StringIO()) as errors:
            cythonize(Extension(MODULE, [str(joined)]), emit_linenums=True, c_line_in_traceback=False)
    except CythonError:
        place = rf"\S*{joined.name}:(\d+)"
        message = re.sub(place, lambda match: origin(match, "{line.path}:{line.number}"), errors.getvalue())
        raise CompileError(f"the kernel does not compile:\n{message}") from None
    code = joined.with_suffix(".c").read_text(encoding="utf-8")
    return re.sub(rf'#line (\d+) ".*{joined.name}"', lambda at: origin(at, '#line {line.number} "{line.path}"'), code)


def write_source(module: str, code: str) -> Path:
    """Write the C file of one width. The two differ only in the name of the function that loads the module."""
    name = module.rpartition(".")[2]
    path = GENERATED / f"{name}.c"
    _write_if_changed(path, code.replace("PyInit__compiled", f"PyInit_{name}"))
    return path


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_text(encoding="utf-8"))
    except SyntaxError as error:
        raise CompileError(f"{path}:{error.lineno}: {error.msg}") from None


def _own_imports(tree: ast.Module) -> list[ast.ImportFrom]:
    return [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.level]


def _refuse_clashes(trees: dict[Path, ast.Module]) -> None:
    """Fail if two modules define one name, as in the joined file the second would replace the first."""
    first: dict[str, tuple[str, str]] = {}
    for path, tree in trees.items():
        for statement in tree.body:
            place = f"{path}:{statement.lineno}"
            for name, meaning in _names_bound(statement, str(path)):
                first_meaning, first_place = first.setdefault(name, (meaning, place))
                if meaning != first_meaning:
                    raise CompileError(
                        f"{place}: {name} is also defined at {first_place}; the kernel's modules share one namespace"
                    )


def _names_bound(statement: ast.stmt, module: str) -> Iterator[tuple[str, str]]:
    """Each name, with what it stands for: the thing imported, or else something of the module's own."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name, module
        case ast.Import(names=aliases):
            yield from ((alias.asname or alias.name, alias.name) for alias in aliases)
        case ast.ImportFrom(module=source, names=aliases, level=0):
            yield from ((alias.asname or alias.name, f"{source}.{alias.name}") for alias in aliases)
        case _:
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    yield node.id, module


def _rewritten(path: Path, left_out: list[ast.ImportFrom]) -> Iterator[SourceLine]:
    for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if any(node.lineno <= number <= node.end_lineno for node in left_out):
            continue
        for pattern, replacement in REWRITES:
            text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
        yield from (SourceLine(part, path, number) for part in text.split("\n"))


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
