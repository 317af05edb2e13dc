"""From an engine's entry in a config to a program that can be started."""

import errno
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.tournament import PYTHON, EngineSpec
from ..support.errors import ArenaError


class EngineRefused(ArenaError):
    """An engine cannot be built, started or set up for the game."""


class Launch(NamedTuple):
    command: tuple[str, ...]
    directory: str
    added_environment: dict[str, str]
    memory_bytes: int | None = None

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.added_environment}

    def shell_line(self, input_lines: Sequence[str]) -> str:
        """A shell command that starts the program and feeds it these lines."""
        settings = [f"{name}={value}" for name, value in self.added_environment.items()]
        program = shlex.join([*(["env", *settings] if settings else []), *self.command])
        return f"(cd {shlex.quote(self.directory)} && printf '%s\\n' {shlex.join(input_lines)} | {program})"


def locate(spec: EngineSpec, word: str) -> Path | None:
    """The file that a word of a command names: in the engine's `dir`, or else beside the config."""
    for folder in (Path(spec.base, spec.dir), Path(spec.base)):
        if os.path.isfile(folder / word):
            return Path(os.path.abspath(folder / word))
    return None


def resolve(spec: EngineSpec, command: Sequence[str]) -> Launch:
    """Find the program of `command`, which is the engine's own or its build's."""
    directory = os.path.abspath(Path(spec.base, spec.dir))
    if not os.path.isdir(directory):
        raise EngineRefused(f"engine {spec.name}: its folder {directory} does not exist")
    program, *arguments = (word.replace(PYTHON, sys.executable) for word in command)
    if directory != os.path.abspath(spec.base):
        arguments = [str(locate(spec, word) or word) for word in arguments]
    return Launch((_find_program(spec, os.path.expanduser(program)), *arguments), directory, spec.env)


def _find_program(spec: EngineSpec, program: str) -> str:
    path = locate(spec, program)
    if os.sep not in program:
        if found := shutil.which(program, path=spec.env.get("PATH")):
            return os.path.abspath(found)
        hint = f"to run the file {path}, write ./{program}" if path else "install it, or give its path"
        raise EngineRefused(f"engine {spec.name}: {program} was not found on PATH; {hint}")
    if path is None:
        raise EngineRefused(
            f"engine {spec.name}: there is no file {os.path.abspath(Path(spec.base, spec.dir, program))}"
        )
    if not os.access(path, os.X_OK):
        raise EngineRefused(f"engine {spec.name}: {path} is not executable; try chmod +x, or name its interpreter")
    return str(path)


def explain_start_failure(error: OSError) -> str:
    hints = {
        errno.ENOEXEC: "; a script needs a #! line, or its interpreter in the command",
        errno.ENOENT: "; the interpreter on its #! line is missing, or that line ends in CRLF",
    }
    return f"{error.strerror}{hints.get(error.errno or 0, '')}"
