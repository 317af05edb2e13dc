"""The files of its own that a program loads though no config names them, as far as reading it can tell."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

from ..model.tournament import EngineSpec
from ..process.launch import may_own, working_folder

MOST_BYTES_READ = 1 << 20
NODE_MODULES = "node_modules"

Reader = Callable[[str], Iterable[str]]
"""From the text of a file, the relative paths that it may load."""


def imported_files(spec: EngineSpec, named: Mapping[Path, str]) -> dict[Path, str]:
    """The `named` files and all that they load, each with the word that names the file that led to it."""
    folder = working_folder(spec)
    unread = [*named.items(), *((path, ".") for path in _existing(folder, _entry_points(spec)))]
    found: dict[Path, str] = {}
    # Python looks for a module from the folder of the script, whichever file imports it.
    import_roots = {path.parent for path in named if path.suffix == ".py"}
    if "-m" in spec.command:
        import_roots.add(folder)
    further_roots: dict[Reader | None, set[Path]] = {_python: import_roots, _shell: {folder}, _javascript: {folder}}
    while unread:
        path, word = unread.pop()
        if path not in found and may_own(spec, path):
            found[path] = word
            read, mentions = _mentions(path)
            for root in sorted({path.parent, *further_roots.get(read, ())}):
                unread += [(other, word) for other in _existing(root, mentions)]
    return found


def is_a_shell_script(path: Path) -> bool:
    return _mentions(path)[0] is _shell


def _entry_points(spec: EngineSpec) -> Iterator[str]:
    """What a command runs without naming its file: `python -m bot`, `java -cp classes Bot` and `make`."""
    for words in (spec.command, spec.build):
        program = Path(words[0]).name if words else ""
        after = dict(pairwise(words))
        if "python" in program and "-m" in after:
            yield from _python_module(f"{after['-m']}.__main__")
        elif program == "java":
            for root in after.get("-cp", after.get("-classpath", ".")).split(os.pathsep):
                yield root
                yield from (f"{root}/{word.replace('.', '/')}.class" for word in words[1:])
        elif program == "make":
            yield from ("Makefile", "makefile", "GNUmakefile")


def _mentions(path: Path) -> tuple[Reader | None, list[str]]:
    try:
        with path.open("rb") as file:
            start = file.read(64)
            read = _READERS.get(path.suffix) or _reader_for_script(start)
            return read, list(read((start + file.read(MOST_BYTES_READ)).decode(errors="replace"))) if read else []
    except OSError:
        return None, []


def _reader_for_script(start: bytes) -> Reader | None:
    if not start.startswith(b"#!"):
        return None
    first_line = start.partition(b"\n")[0]
    return _python if b"python" in first_line else _javascript if b"node" in first_line else _shell


def _existing(folder: Path, names: Iterable[str]) -> list[Path]:
    return [Path(os.path.normpath(folder / name)) for name in dict.fromkeys(names) if os.path.isfile(folder / name)]


def _python(text: str) -> Iterator[str]:
    for package, names in re.findall(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|.*)", text, re.MULTILINE):
        dots = len(package) - len(package.lstrip("."))
        for name in re.findall(r"(?:^|[,(])\s*([\w.]+)", names) or [""]:
            yield from ("../" * (dots - 1) + file for file in _python_module(f"{package}.{name}".strip(".")))


def _python_module(dotted: str) -> Iterator[str]:
    parts = dotted.split(".")
    for end in range(1, len(parts) + 1):
        yield from (f"{'/'.join(parts[:end])}{ending}" for ending in (".py", "/__init__.py"))


def _javascript(text: str) -> Iterator[str]:
    for name in re.findall(r"""(?:require|import|from)\s*\(?\s*["']([^"'/\n\0][^"'\n\0]*)""", text):
        path = name if name.startswith(".") else f"{NODE_MODULES}/{name}"
        yield from (path + ending for ending in ("", ".js", ".json", "/index.js", "/package.json"))


def _c(text: str) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*"([^"/\n\0][^"\n\0]*)"', text, re.MULTILINE)


def _rust(text: str) -> Iterator[str]:
    return (name + ending for name in re.findall(r"\bmod (\w+);", text) for ending in (".rs", "/mod.rs"))


def _java(ending: str) -> Reader:
    """A class file holds the names of the classes that it uses as plain text."""
    return lambda text: [name + ending for name in re.findall(r"[A-Z][\w$]*", text)]


def _shell(text: str) -> Iterator[str]:
    """What a wrapper runs. Where it sends its output is not part of the program."""
    text = re.sub(r"#.*|>+\s*\S+", " ", text)
    return (word for word in re.findall(r"[\w.+-][\w./+-]*", text) if _is_code(word, text))


def _is_code(word: str, script: str) -> bool:
    suffix = Path(word).suffix
    return suffix in _READERS or suffix == ".jar" or (not suffix and (word.startswith("./") or f"/{word}" in script))


_READERS: dict[str, Reader] = {
    ".py": _python,
    ".sh": _shell,
    ".rs": _rust,
    ".java": _java(".java"),
    ".class": _java(".class"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), _javascript),
    **dict.fromkeys((".c", ".h", ".cc", ".cpp", ".hpp"), _c),
}
