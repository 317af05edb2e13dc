"""From the words of an engine's config to the paths that they name, and to a command that can be started."""

import errno
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.failure import Failure
from ..model.file_names import kept_checkout_of
from ..model.tournament import PYTHON, EngineSpec
from ..support.errors import ArenaError
from ..support.paths import has_folder, relative_path
from ..support.text import shell_command

_VARIABLE = re.compile(r"\$(?:[A-Z_][A-Z0-9_]+|\{\w+\})")
_NOT_FOUND = re.compile("no such file|no module named|not found|cannot find|could not find|no makefile", re.IGNORECASE)
_MISSING_MODULE = re.compile(r"No module named '(\w+)")
# What a tool may be called instead, so that one config serves every system.
_ON_WINDOWS = {"cc": "gcc", "c++": "g++", "make": "mingw32-make", "python3": "python"}
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")


class EngineRefused(ArenaError):
    """An engine cannot be built, started or set up for the game. Plain text is a `failure` with only a summary."""

    def __init__(self, failure: Failure | str, engine: str = "") -> None:
        super().__init__(failure, engine)
        self.failure = Failure("start", failure) if isinstance(failure, str) else failure
        self.engine = engine

    def __str__(self) -> str:
        return f"engine {self.engine}: {self.failure}" if self.engine else str(self.failure)


class Launch(NamedTuple):
    """An engine's program, or its build's."""

    spec: EngineSpec
    command: tuple[str, ...]
    environment: dict[str, str]
    """What the config adds."""
    building: bool = False

    def shell_line(self, input_lines: Sequence[str]) -> str:
        """A shell command that starts the program and feeds it these lines."""
        if sys.platform == "win32":
            steps = [f"pushd {shell_command(working_folder(self.spec))}"]
            steps += [f'set "{name}={value}"' for name, value in self.environment.items()]
            echoes = "& ".join(f"echo {line}" for line in input_lines)
            return f"{' && '.join(steps)} && ({echoes}) | {shell_command(*self.command)} & popd & rem In cmd.exe"
        settings = [f"{name}={value}" for name, value in self.environment.items()]
        command = shell_command(*(["env", *settings] if settings else []), *self.command)
        folder = working_folder(self.spec)
        line = f"(cd {shell_command(folder)} && printf '%s\\n' {shell_command(*input_lines)} | {command})"
        return f"{line}  # This runs it outside the sandbox." if self.spec.sandbox else line


def working_folder(spec: EngineSpec) -> Path:
    return Path(os.path.abspath(os.path.join(spec.base, spec.dir)))


def with_home(word: str) -> str:
    """`~/x` and `--flag=~/x`, with the home folder spelled out. A lone `~` is more likely a symbol."""
    flag, equals, path = word.partition("=") if not word.startswith("~") else ("", "", word)
    return flag + equals + (os.path.expanduser(path) if has_folder(path) else path)


def locate(spec: EngineSpec, word: str) -> Path | None:
    """The file that a word of the config names."""
    path = os.path.abspath(working_folder(spec) / with_home(word))
    if sys.platform == "win32" and has_folder(word) and os.path.isfile(f"{path}.exe"):
        return Path(f"{path}.exe")
    return Path(path) if os.path.isfile(path) else None


def find_tool(name: str, search_path: str | None = None) -> str | None:
    """The program of this name on PATH."""
    if sys.platform == "win32" and name in _ON_WINDOWS:
        return shutil.which(_ON_WINDOWS[name], path=search_path) or shutil.which(name, path=search_path)
    return shutil.which(name, path=search_path)


def locate_listed(spec: EngineSpec, word: str) -> Path:
    """The place of an item of `files`: in the engine's `dir`, or else beside the config. It may not exist."""
    places = [Path(os.path.abspath(Path(spec.base, folder, os.path.expanduser(word)))) for folder in (spec.dir, ".")]
    return next((place for place in places if os.path.exists(place)), places[0])


def named_files(spec: EngineSpec) -> Iterator[tuple[str, Path]]:
    """The files that its command, build, options and environment name, each after its word."""
    words = [command[0] for command in (spec.command, spec.build) if command and has_folder(command[0])]
    words += [part for word in (*spec.command[1:], *spec.build[1:]) for part in (word, word.partition("=")[2])]
    for word in dict.fromkeys([*words, *spec.options.values(), *spec.env.values()]):
        if word and word != PYTHON and (path := locate(spec, word)) and may_own(spec, path):
            yield word, path


def listed_paths(spec: EngineSpec) -> Iterator[tuple[str, Path]]:
    """The files and folders of its `files` list, each after its word."""
    for word in spec.files:
        if not (path := locate_listed(spec, word)).exists():
            raise missing_file(spec, word)
        if may_own(spec, path):
            yield os.path.expanduser(word), path


def may_own(spec: EngineSpec, path: Path) -> bool:
    """A stranger's engine has no file outside its own folder, whatever it names."""
    return spec.sandbox != "folder" or path.resolve().is_relative_to(os.path.realpath(spec.base))


def resolve(spec: EngineSpec, command: Sequence[str], building: bool = False) -> Launch:
    """Find the program of `command`, which is the engine's own or its build's."""
    folder = working_folder(spec)
    if not os.path.isdir(folder):
        raise EngineRefused(f"its folder {folder} does not exist{_variable_hint(spec.dir)}", spec.name)
    program, *arguments = (with_home(word.replace(PYTHON, sys.executable)) for word in command)
    environment = {name: with_home(value) for name, value in spec.env.items()}
    return Launch(spec, (_find_program(spec, program), *arguments), environment, building)


def launch_warnings(spec: EngineSpec) -> list[str]:
    """What in its config reaches the engine as typed, though its author may have meant something else."""
    commands = [words for words in (spec.command, spec.build) if words and Path(words[0]).name not in _SHELLS]
    literal = [word for words in commands for word in words[1:]] + [*spec.options.values(), *spec.env.values()]
    found = [f"{word} is passed as typed{hint}" for word in literal if (hint := _variable_hint(word))]
    for word in (*spec.command[1:], *spec.build[1:], *spec.options.values()):
        path = word.partition("=")[2] or word
        if (has_folder(path) or Path(path).suffix) and (hint := _beside_the_config(spec, path)):
            found.append(f"there is no file {working_folder(spec) / path}{hint}")
    return list(dict.fromkeys(found))


def hints_for(spec: EngineSpec, last_words: str) -> list[str]:
    """What in its config may explain why an engine, or its build, failed at once."""
    hints = launch_warnings(spec)
    if spec.sandbox == "files" and _NOT_FOUND.search(last_words):
        hints.append(
            "in the sandbox it sees only the files that its config names; list others in files, or give it a dir"
        )
    if kept_checkout_of(Path(spec.base)) and _NOT_FOUND.search(last_words):
        hints.append("this copy has only what was committed or packed; git status shows what was never committed")
    if "not a git repository" in last_words:
        hints.append("a revision or an entry is built in a copy, which has no .git; let the build go on without git")
    if missing := _MISSING_MODULE.search(last_words):
        if missing[1] in ("spline_protocol", "spline_rules") and spec.command[0] != PYTHON:
            remedy = f"write {PYTHON} in place of {spec.command[0]}, or install protocol/ of its repository there"
            hints.append(f"the SDK is in the arena's own Python; {remedy}")
        elif os.path.exists(working_folder(spec) / "requirements.txt"):
            hints.append(
                f"{missing[1]} is not installed here, and nothing in requirements.txt is ever installed; do without "
                "the package, put it in the engine's folder, or have it installed in the arena's Python"
            )
    return hints


def missing_file(spec: EngineSpec, word: str) -> EngineRefused:
    path = os.path.abspath(working_folder(spec) / with_home(word))
    return EngineRefused(f"there is no file {path}{_beside_the_config(spec, word)}{_variable_hint(word)}", spec.name)


def explain_start_failure(error: OSError) -> str:
    if sys.platform == "win32" and error.errno == errno.ENOEXEC:
        return "it is no Windows program; a script needs its interpreter in the command"
    hints = {
        errno.ENOEXEC: "; a script needs a #! line, or its interpreter in the command",
        errno.ENOENT: "; the interpreter on its #! line is missing, or that line ends in CRLF",
    }
    return f"{error.strerror}{hints.get(error.errno or 0, '')}"


def _find_program(spec: EngineSpec, program: str) -> str:
    path = locate(spec, program)
    if not has_folder(program):
        if found := find_tool(program, spec.env.get("PATH")):
            return os.path.abspath(found)
        hint = f"to run the file {path}, write ./{program}" if path else "install it, or give its path"
        raise EngineRefused(f"{program} was not found on PATH; {hint}{_variable_hint(program)}", spec.name)
    if path is None:
        raise missing_file(spec, program)
    if not os.access(path, os.X_OK):
        raise EngineRefused(f"{path} is not executable; try chmod +x, or name its interpreter", spec.name)
    return str(path)


def _beside_the_config(spec: EngineSpec, word: str) -> str:
    other = os.path.abspath(Path(spec.base, word))
    if locate(spec, word) or not os.path.isfile(other):
        return ""
    return f"; if you mean {other}, beside the config, write {relative_path(other, working_folder(spec))}"


def _variable_hint(word: str) -> str:
    if not (found := _VARIABLE.search(word)):
        return ""
    remedy = "write ~ in its place" if found[0].strip("${}") == "HOME" else "write its value, or use sh -c '...'"
    return f"; no shell expands {found[0]}, so {remedy}"
