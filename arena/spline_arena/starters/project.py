"""Writes a starter's files into a folder."""

import os
import re
from importlib.resources import files
from pathlib import Path
from string import Template

from ..model.file_names import FOLDER_CONFIG
from ..model.tournament import BUILTIN_ENGINES, PYTHON
from ..support.errors import BadInput
from .languages import LANGUAGES, Language

IGNORE_FILE = ".gitignore"
OPPONENTS = (*BUILTIN_ENGINES, "mcts-1k")
LONGEST_NAME = 24


def write_starter(language_name: str, folder: Path) -> list[str]:
    """Write every file, or none if one of them exists. Return their names. A .gitignore that exists is kept."""
    contents = _contents(language_name, _engine_name(folder))
    if os.path.lexists(folder) and not folder.is_dir():
        raise BadInput(f"{folder} exists and is not a folder; choose another name")
    if os.path.lexists(folder / IGNORE_FILE):
        del contents[IGNORE_FILE]
    # The build would overwrite its output at the first run.
    language = LANGUAGES[language_name]
    built = [language.command.removeprefix("./")] if language.command.startswith("./") else []
    if taken := [name for name in (*contents, *built) if os.path.lexists(folder / name)]:
        raise BadInput(f"{folder} already holds {', '.join(taken)}; nothing was written, so choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in contents.items():
        with open(folder / name, "x", encoding="utf-8") as file:
            file.write(text)
    return list(contents)


def ignored_patterns(language: Language) -> tuple[str, ...]:
    return (*language.leavings, "/results/")


def _engine_name(folder: Path) -> str:
    """The folder's name, in a form that YAML needs no quotes for."""
    name = "-".join(re.findall(r"\w+", os.path.basename(os.path.abspath(folder))))[:LONGEST_NAME].rstrip("-")
    return name if name[:1].isalpha() and name.lower() not in (*OPPONENTS, "null") else f"my-{name or 'bot'}"


def _contents(language_name: str, engine_name: str) -> dict[str, str]:
    language = LANGUAGES[language_name]
    templates = files(__package__) / "templates"
    fields = {
        "name": engine_name,
        "language": language.title,
        "source": language.source,
        "launch": _launch_settings(language),
    }
    shared = {name: Template((templates / name).read_text("utf-8")) for name in (FOLDER_CONFIG, "README.md")}
    return {
        language.source: (templates / language_name / language.source).read_text("utf-8"),
        **{name: template.substitute(fields) for name, template in shared.items()},
        IGNORE_FILE: "".join(f"{pattern}\n" for pattern in ignored_patterns(language)),
    }


def _launch_settings(language: Language) -> str:
    command = f'"{language.command}"' if PYTHON in language.command else language.command
    return f"    command: {command}" + (f"\n    build: {language.build}" if language.build else "")
