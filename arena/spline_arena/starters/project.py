"""A starter's files, and writing them into a folder."""

import os
import re
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from jinja2 import StrictUndefined, Template

from spline_rules import Game
from spline_rules.catalogue import BUNDLED

from ..model.file_names import FOLDER_CONFIG
from ..model.tournament import BUILTIN_ENGINES, Limit
from ..support.errors import BadInput
from .languages import LANGUAGES, Language

IGNORE_FILE = ".gitignore"
OPPONENTS = (*BUILTIN_ENGINES, "mcts-1k")
LONGEST_NAME = 24
USUAL_LIMIT = Limit(movetime_ms=20)
SDK_PACKAGES = ("spline_protocol", "spline_rules")
FIND_THE_SDK = """\
import sys
from collections.abc import Iterator
from pathlib import Path

# This copy of the SDK is for a machine without the arena. Where the arena is installed, its own is used.
sys.path.append(str(Path(__file__).parent / "sdk"))
"""


def starter_files(
    language_name: str, game: Game, limit: Limit = USUAL_LIMIT, *, name: str = "bot", standalone: bool = False
) -> dict[str, str]:
    """The text of each file, by its path. A `standalone` starter runs with nothing but its language's toolchain."""
    language, templates = LANGUAGES[language_name], files(__package__) / "templates"
    has_rules = knows_rules(language_name, game, standalone)
    uses_sdk = has_rules and language_name == "python"
    contents = dict(_texts(templates / (language_name if has_rules else f"{language_name}-searchmoves")))
    if not has_rules:
        sizes = f"default {game.size} min {min(game.sizes)} max {max(game.sizes)}"
        for path, text in contents.items():
            contents[path] = text.replace("@GAME@", game.name).replace("default 4 min 3 max 6", sizes)
    if uses_sdk and standalone:
        source = contents[language.source]
        contents[language.source] = source.replace("from collections.abc import Iterator\n", FIND_THE_SDK)
        for package in SDK_PACKAGES:
            contents |= {f"sdk/{package}/{path}": text for path, text in _texts(files(package), ".py")}
    sources = " ".join(path for path in contents if Path(path).suffix == Path(language.source).suffix)
    opening = game.start().legal_moves()[0]
    for path in (FOLDER_CONFIG, "README.md"):
        source = (templates / path).read_text("utf-8")
        contents[path] = Template(
            source, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
        ).render(
            name=name,
            language=language,
            build="make" if "Makefile" in contents else language.build,
            build_by_hand=language.build.replace(language.source, sources),
            game=game,
            limit=_as_yaml(limit),
            champion=_champion(game),
            knows_rules=has_rules,
            uses_sdk=uses_sdk,
            standalone=standalone,
            opening=opening,
            replies=" ".join(game.start().play(opening).legal_moves()[:3]),
        )
    return contents | {IGNORE_FILE: "".join(f"{pattern}\n" for pattern in ignored_patterns(language))}


def knows_rules(language_name: str, game: Game, standalone: bool = False) -> bool:
    """Whether the starter searches. Python's has the rules from the SDK, but a plug-in cannot travel with that."""
    if language_name == "python":
        return game.name in BUNDLED or not standalone
    return game.name == "spline"


def write_starter(language_name: str, folder: Path, game: Game) -> list[str]:
    """Write every file, or none if one of them exists. Return their names. A .gitignore that exists is kept."""
    contents = starter_files(language_name, game, name=_engine_name(folder))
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


def _texts(folder: Traversable, suffix: str = "") -> Iterator[tuple[str, str]]:
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.is_file() and file.name.endswith(suffix):
            yield file.name, file.read_text("utf-8")


def _champion(game: Game) -> str | None:
    """The strongest bundled engine, if it is another than mcts."""
    if game.name not in BUNDLED:
        return None
    return "perfect" if game.solvable == "quickly" else "alphabeta"


def _as_yaml(limit: Limit) -> str:
    times = {"movetime": limit.movetime_ms, "clock": limit.clock_ms, "increment": limit.increment_ms or None}
    settings = [f"{key}: {milliseconds}ms" for key, milliseconds in times.items() if milliseconds is not None]
    settings += [f"{key}: {count}" for key, count in (("nodes", limit.nodes), ("depth", limit.depth)) if count]
    return f"{{{', '.join(settings)}}}"
