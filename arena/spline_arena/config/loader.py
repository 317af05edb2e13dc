"""Finds a config, checks it and fills in its defaults."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from spline_rules import RulesError, get_game

from ..books.openings import choose_openings, find_book, random_book, read_book
from ..formats import FORMATS
from ..formats.tuning import Tuning
from ..model.keys import as_a_name
from ..model.records import Opening
from ..model.tournament import EngineSpec, Tournament, builtin_command
from ..process.launch import working_folder
from ..support.bundled import configs_folder
from ..support.errors import BadInput
from ..support.text import printable, suggestion
from .document import Document
from .overrides import Override, apply_overrides, is_spelled_as_a_file
from .problems import Section, SectionReader, list_problems
from .sandboxing import in_the_sandbox
from .sections import engine_name

ConfigSource = Path | Mapping[str, object] | Document


def find_config(name: Path) -> Path:
    folders = (Path(), Path("configs"), configs_folder())
    for spelling in (name, Path(f"{name}.yaml")):
        for folder in folders:
            if os.path.exists(folder / spelling) and not os.path.isdir(folder / spelling):
                return folder / spelling
    if os.path.isdir(name):
        inside = sorted(str(path) for path in name.glob("*.y*ml"))
        raise BadInput(f"{name} is a folder, not a config" + (f"; did you mean {inside[0]}?" if inside else ""))
    known = sorted({path.name for folder in folders for path in folder.glob("*.y*ml")})
    raise BadInput(f"there is no config {name} here, in configs/ or bundled; {suggestion(name.name, known)}")


class CheckedConfig(NamedTuple):
    """A config's tournament, and its book, which is None where the openings are random."""

    tournament: Tournament
    book: Sequence[Opening] | None

    def openings(self, pairs: int | None = None) -> list[Opening]:
        """The openings for so many pairs of games, or else for one match."""
        tournament = self.tournament
        pairs = pairs or (tournament.games + tournament.check) // 2
        return choose_openings(self.book, tournament.rules, pairs, tournament.seed, tournament.openings)


def load_config(source: ConfigSource, overrides: Sequence[str | Override] = ()) -> tuple[Tournament, list[Opening]]:
    checked = check_config(source, overrides, trusted=True)
    return checked.tournament, checked.openings()


def check_config(
    source: ConfigSource, overrides: Sequence[str | Override] = (), *, fewest_engines: int = 2, trusted: bool = False
) -> CheckedConfig:
    """Read a file, or a mapping with a config's keys. Raises BadInput with every problem of it and of its book.

    Only a `trusted` config, which the user chose to run, may say what an engine sees in the sandbox.
    """
    document = source if isinstance(source, Document) else Document(source)
    if document.data is None and not fewest_engines:
        document.data = {}
    if not isinstance(document.data, dict):
        found = "is empty" if document.data is None else "is not a mapping of key: value lines"
        needed = "two engines" if fewest_engines == 2 else "engines"
        raise BadInput(f"{document.where(1)}: the config {found}; it needs at least engines: with a list of {needed}")
    if not fewest_engines and document.data.get("engines") is None:
        document.data["engines"] = []
    apply_overrides(document, overrides)
    if "tune" in document.data:
        document.data.setdefault("format", Tuning.name)
    config = SectionReader(document, trusted).read(fewest_engines)
    openings, book, book_problems = _read_openings(config, document)
    if document.problems or book_problems:
        problems = list_problems(document) + book_problems
        raise BadInput("\n".join(problems if len(problems) == 1 else [f"{len(problems)} problems", *problems]))
    tournament = _tournament(config, document, openings)
    return CheckedConfig(FORMATS[tournament.format].complete(tournament), book)


def _read_openings(given: Section, document: Document) -> tuple[str, Sequence[Opening] | None, list[str]]:
    """The name of the openings' book, the book, and its problems. A book is read even if other keys are wrong."""
    if any(name in document.data and name not in given for name in ("game", "size", "openings")):
        return "", None, []
    try:
        game = get_game(given.get("game", Tournament.game), given.get("size", Tournament.size))
        if isinstance(openings := given.get("openings"), int):
            return random_book(openings, game), None, []
        name = find_book(openings, game, document.folder_of(("openings",)))
        return name, read_book(name, game), []
    except RulesError as error:
        document.blame(("game",), f"game: {error}")
    except ValueError as error:
        document.blame(("openings",), f"openings: {error}")
    except BadInput as error:
        return "", None, str(error).split("\n")
    return "", None, []


def _tournament(given: Section, document: Document, openings: str) -> Tournament:
    defaults: dict[str, Any] = {"games": FORMATS[given.get("format", Tournament.format)].usual_games}
    if "roster" in given:
        defaults |= {"sandbox": True, "newest_only": True}
    if document.path:
        defaults["name"] = as_a_name(document.path.stem, Tournament.name)
    tournament = replace(Tournament(**defaults | given), openings=printable(openings))
    specs = [_engine(section, index, tournament, document) for index, section in enumerate(given["engines"])]
    if tournament.sandbox:
        return replace(tournament, engines=in_the_sandbox(specs, tournament, document.engine_folders))
    return replace(tournament, engines=tuple(replace(spec, sandbox=None) for spec in specs))


def _engine(given: Section, index: int, tournament: Tournament, document: Document) -> EngineSpec:
    if "builtin" in given:
        given["command"] = builtin_command(given.pop("builtin"))
    defaults: dict[str, Any] = {
        "name": engine_name(document.data["engines"][index]),
        "base": os.path.abspath(document.engine_folders.get(index, document.folder)),
        "limit": tournament.limit,
        "memory_bytes": tournament.memory_bytes,
        "pause": tournament.pause,
    }
    spec = EngineSpec(**defaults | given)
    options = dict(spec.options)
    for name, value in spec.options.items():
        place = ("engines", index, "options", name)
        if document.set_places & {place, place[:-1]} and (file := _file_elsewhere(spec, value, index, document)):
            if tournament.sandbox and index in document.engine_folders:
                where = document.where(document.line_of(place))
                raise BadInput(f"{where}: in the sandbox {spec.name} sees only its own folder, so put the file there")
            options[name] = file
    return replace(spec, options=options)


def _file_elsewhere(spec: EngineSpec, value: str, index: int, document: Document) -> str | None:
    """The file that a `--set` names, if it is not in the engine's folder but in its working tree, or where typed."""
    if not is_spelled_as_a_file(value):
        return None
    folders = working_folder(spec), document.working_trees.get(index), Path()
    paths = (os.path.abspath(folder / os.path.expanduser(value)) for folder in folders if folder)
    found = next(filter(os.path.isfile, paths), None)
    return found if found and not Path(found).is_relative_to(spec.base) else None
