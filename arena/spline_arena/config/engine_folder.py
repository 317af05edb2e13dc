"""Finds the engine in a folder as people really hand it in, and reads how it is built and run."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..model.file_names import FOLDER_CONFIG
from ..model.tournament import PYTHON, EngineSpec, Tournament
from ..process.launch import find_tool, locate, working_folder
from ..programs.copies import NODE_MODULES
from ..programs.files import archive_suffix, is_clutter, is_code, is_inside
from ..programs.limits import Allowance, SourceRefused
from ..programs.projects import CARGO_MANIFEST, makes_its_environment, read_manifest, with_its_environment
from ..starters.languages import LANGUAGES, Language
from ..support.paths import has_folder, relative_path
from ..support.text import listing
from .document import Document
from .loader import check_config
from .sections import TOURNAMENT_KEYS

# The rest of a folder's config is about its own tournament, which is not being played.
FOLDER_DEFAULTS = ("game", "size", "limit", "timeouts")
DEEPEST_ENGINE = 4
MOST_NESTED_ARCHIVES = 3
MOST_BYTES_READ = 1 << 20

_CONFIG_NAME = re.compile(r"arena\.ya?ml(\.txt)?", re.IGNORECASE)
_PYTHON_ELSEWHERE = re.compile(r"(.*[/\\])?(py|python[\d.]*?)(\.exe)?", re.IGNORECASE)
_SPEAKS_THE_PROTOCOL = re.compile("ugiok|spline_protocol")
_HOW_TO_SAY = f"add an {FOLDER_CONFIG} with the lines `engines:` and `  - command: ...`, and a `build:` if it needs one"


class FolderEngine(NamedTuple):
    """The engine found in a folder. `settings` are its config's, and `warnings` tell of all that was inferred."""

    folder: Path
    spec: EngineSpec
    settings: Tournament
    section: dict[str, Any]
    """As it would stand in a config's `engines`."""
    defaults: dict[str, Any]
    warnings: list[str]


def read_folder(folder: Path, unpack: Callable[[Path], Path], archives: int = 0) -> FolderEngine:
    """The engine that a folder's config, else its Cargo.toml, else its source file, else its archive holds.

    `unpack` gives the folder with an archive's files. Raises SourceRefused.
    """
    files, found = list[Path](), None
    for level in _files_by_depth(folder):
        files += level
        if configs := [path for path in level if _CONFIG_NAME.fullmatch(path.name)]:
            _the_only("engines", sorted({path.parent for path in configs}), folder)
            exact = [path for path in configs if path.name == FOLDER_CONFIG]
            found = _read_config(_the_only("configs", exact or configs, folder))
            break
    if not found and (manifests := [path for path in files if path.name == CARGO_MANIFEST]):
        highest = [path for path in manifests if len(path.parts) == len(manifests[0].parts)]
        found = _read_cargo(_the_only("Cargo projects", highest, folder))
    if not found and (sources := [path for path in files if language_of(path)]):
        found = _read_source(_main_source(sources, folder))
    if found:
        outside = (path for path in files if not path.is_relative_to(found.folder))
        if others := [str(path.relative_to(folder)) for path in outside if archive_suffix(path) or is_code(path)]:
            left_out = f"{listing(others)} {'is' if len(others) == 1 else 'are'} left out"
            found.warnings.append(f"its engine is in {found.folder.relative_to(folder)}, so {left_out}")
        return found
    if packed := [path for path in files if archive_suffix(path)]:
        if archives == MOST_NESTED_ARCHIVES:
            raise SourceRefused(f"its archives are nested deeper than the limit of {MOST_NESTED_ARCHIVES}")
        return read_folder(unpack(_the_only("archives", packed, folder)), unpack, archives + 1)
    remedy = (
        _HOW_TO_SAY if any(map(is_code, files)) else "it has no source file either, so send the engine's own folder"
    )
    raise SourceRefused(f"it has no {FOLDER_CONFIG} to say how it is built and run; {remedy}")


def language_of(path: Path) -> Language | None:
    return next((each for each in LANGUAGES.values() if Path(each.source).suffix == path.suffix.lower()), None)


def name_for_a_lone_file(path: Path) -> str:
    """The name that its compiler expects of a source file, which a course site may have renamed."""
    if not (language := language_of(path)):
        raise SourceRefused(
            f"a lone {path.suffix} file does not say how it is run; put it in a folder, and {_HOW_TO_SAY}"
        )
    public = path.suffix.lower() == ".java" and re.search(r"^public\s+(?:final\s+)?class\s+(\w+)", _text(path), re.M)
    return f"{public[1]}.java" if public else language.source


def _files_by_depth(folder: Path) -> Iterator[list[Path]]:
    level, allowance = [folder], Allowance()
    for _ in range(DEEPEST_ENGINE + 1):
        paths = [path for place in level for path in sorted(place.iterdir()) if not is_clutter(path)]
        yield [path for path in paths if path.is_file() and is_inside(path, folder)]
        level = [path for path in paths if path.is_dir() and not path.is_symlink() and path.name != NODE_MODULES]
        for _place in level:
            allowance.add_folder()


def _read_config(path: Path) -> FolderEngine:
    document = Document(path)
    title, is_a_gauntlet = None, False
    if isinstance(document.data, dict):
        title, is_a_gauntlet = document.data.get("name"), document.data.get("format") == "gauntlet"
        unused = set(TOURNAMENT_KEYS) - {"engines", *FOLDER_DEFAULTS}
        document.data = {key: value for key, value in document.data.items() if key not in unused}
        document.data["openings"] = "none"
    tournament = check_config(document, fewest_engines=1).tournament
    own = {spec.name: index for index, spec in enumerate(tournament.engines) if not spec.is_bundled}
    if not own:
        raise SourceRefused(f"its {path.name} must have one engine with a command, and has only bundled ones")
    likeliest = title, path.parent.name, *(own if is_a_gauntlet or len(own) == 1 else ())
    if not (name := next((name for name in likeliest if isinstance(name, str) and name in own), None)):
        raise SourceRefused(
            f"its {path.name} must have one engine with a command, and has {listing(list(own))}; remove the others, or "
            "put yours first and write format: gauntlet"
        )
    warnings = [f"of {listing(list(own))} in its {path.name}, {name} is taken"] if len(own) > 1 else []
    section, spec = dict(document.data["engines"][own[name]]), tournament.engines[own[name]]
    defaults = {key: value for key, value in document.data.items() if key in FOLDER_DEFAULTS}
    if "limit" in section:
        defaults["limit"] = section.pop("limit")
    if path.name != FOLDER_CONFIG:  # No arena.yaml shows that the folder is its own.
        section["files"] = [*spec.files, relative_path(spec.base, working_folder(spec))]
        spec = replace(spec, files=tuple(section["files"]))
    return FolderEngine(path.parent, spec, tournament, section, defaults, warnings)


def with_a_python(found: FolderEngine, original: Path | None) -> FolderEngine:
    """Gives a revision its working folder's virtual environment, and replaces a missing Python by the arena's."""
    spec = with_its_environment(found.spec, original) if original else found.spec
    program, *arguments = spec.command
    is_here = (locate(spec, program) if has_folder(program) else find_tool(program)) or makes_its_environment(spec)
    if _PYTHON_ELSEWHERE.fullmatch(program) and not is_here:
        spec = replace(spec, command=(PYTHON, *(word for word in arguments if not re.fullmatch(r"-3[\d.]*", word))))
        found.warnings.append(
            f"there is no {program} here, so the arena's own Python runs it; write {PYTHON} in its place"
        )
    section = found.section | {"command": list(spec.command), "env": dict(spec.env)}
    section |= {"build": list(spec.build)} if spec.build else {}
    return found._replace(spec=spec, section=section)


def _main_source(sources: list[Path], folder: Path) -> Path:
    """The only one, or the only one that speaks the protocol, or the only one of those with a starter's name."""
    speaking = [path for path in sources if _SPEAKS_THE_PROTOCOL.search(_text(path))] or sources
    usual = [path for path in speaking if path.name in (language.source for language in LANGUAGES.values())]
    if len(usual or speaking) > 1:
        names = listing([str(path.relative_to(folder)) for path in usual or speaking], "or")
        raise SourceRefused(f"it has no {FOLDER_CONFIG} to say whether {names} is the engine; {_HOW_TO_SAY}")
    return (usual or speaking)[0]


def _read_source(source: Path) -> FolderEngine:
    """The engine in a source file, which is built and run as the starter of its language is."""
    language = language_of(source)
    assert language
    starter = Path(language.source)
    # The compilers of C and C++ must be told of the other files. The rest find them.
    parts = source.parent.glob(f"*{starter.suffix}") if starter.suffix in (".c", ".cpp") else ()
    others = sorted(part.name for part in parts if part != source and not re.search(r"\bmain\s*\(", _text(part)))
    spellings = {
        starter.name: [source.name, *others],
        starter.stem: [source.stem],
        f"./{starter.stem}": [f"./{source.stem}"],
    }
    section = {
        key: [new for word in shlex.split(line) for new in spellings.get(word, [word])]
        for key, line in (("build", language.build), ("command", language.command))
        if line
    }
    return _inferred(source.parent, section, "a starter is")


def _read_cargo(manifest: Path) -> FolderEngine:
    read = read_manifest(manifest)
    packages = [*programs] if isinstance(programs := read.get("bin"), list) else [read.get("package")]
    names = [package.get("name") for package in packages if isinstance(package, dict)]
    if len(names) != 1:
        raise SourceRefused(f"its {CARGO_MANIFEST} does not name one program; {_HOW_TO_SAY}")
    section = {
        "build": ["cargo", "build", "--release", "--target-dir", "target"],
        "command": [f"target/release/{names[0]}"],
    }
    return _inferred(manifest.parent, section, "a Cargo project")


def _inferred(folder: Path, section: dict[str, list[str]], how: str) -> FolderEngine:
    warning = f"it has no {FOLDER_CONFIG}, so it is run as {how}: {' and then '.join(map(' '.join, section.values()))}"
    document = Document({"openings": "none", "engines": [section := section | {"files": [os.curdir]}]})
    document.folder = folder
    tournament = check_config(document, fewest_engines=1).tournament
    return FolderEngine(folder, tournament.engines[0], tournament, section, {}, [warning])


def _the_only(what: str, paths: list[Path], folder: Path) -> Path:
    if len(paths) > 1:
        names = listing([str(path.relative_to(folder)) for path in paths])
        raise SourceRefused(f"it holds several {what}, {names}; keep only one, or name each by itself")
    return paths[0]


def _text(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(MOST_BYTES_READ)
