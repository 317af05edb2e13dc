"""Finds a config, checks it and fills in its defaults."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from spline_rules import RulesError, get_game

from ..books.choice import choose_openings, find_source, lasting_source, random_source, read_source
from ..formats import FORMATS
from ..formats.tuning import Tuning
from ..model.records import Opening
from ..model.tournament import EngineSpec, Limit, SprtSettings, Timeouts, Tournament, builtin_command
from ..programs.sandbox_files import in_the_sandbox
from ..support.bundled import configs_folder
from ..support.errors import BadInput
from ..support.text import printable, suggestion
from .document import Document
from .model import BookKeys, Config, EngineSection, LimitSection, RandomOpenings, TimeoutsSection
from .overrides import Override, apply_overrides
from .problems import add_engine_problems, add_validation_problems, list_problems

ConfigSource = Path | Mapping[str, object] | Document
Keys = TypeVar("Keys", bound=Config)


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


@dataclass(frozen=True)
class CheckedConfig(Generic[Keys]):
    """`keys` also has those that its model adds to a tournament's. `book` is None where the openings are random."""

    keys: Keys
    tournament: Tournament
    book: Sequence[Opening] | None

    def openings(self, pairs: int | None = None) -> list[Opening]:
        """For so many pairs of games, or else for one match."""
        tournament = self.tournament
        pairs = pairs or (tournament.games + tournament.check) // 2
        return choose_openings(self.book, tournament.rules, pairs, tournament.seed, tournament.openings)


def load_config(source: ConfigSource, overrides: Sequence[str | Override] = ()) -> tuple[Tournament, list[Opening]]:
    checked = check_config(source, Config, overrides)
    return checked.tournament, checked.openings()


def check_config(
    source: ConfigSource, model: type[Keys], overrides: Sequence[str | Override] = ()
) -> CheckedConfig[Keys]:
    """Read a file, or a mapping with a config's keys. Raises BadInput with every problem of it and of its book.

    A subclass of Config varies the checks: it may add keys, and change `fewest_engines`.
    """
    document = source if isinstance(source, Document) else Document(source)
    if document.data is None and not model.fewest_engines:
        document.data = {}
    if not isinstance(document.data, dict):
        found = "is empty" if document.data is None else "is not a mapping of key: value lines"
        needed = "two engines" if model.fewest_engines == 2 else "engines"
        raise BadInput(f"{document.where(1)}: the config {found}; it needs at least engines: with a list of {needed}")
    if not model.fewest_engines and document.data.get("engines") is None:
        document.data["engines"] = []
    apply_overrides(document, overrides)
    if "tune" in document.data:
        document.data.setdefault("format", Tuning.name)
    config = None
    try:
        config = model.model_validate(document.data)
    except ValidationError as error:
        add_validation_problems(document, error.errors(), model)
    add_engine_problems(document, model)
    openings, book, book_problems = _read_openings(document)
    if config is None or document.problems or book_problems:
        problems = list_problems(document) + book_problems
        raise BadInput("\n".join(problems if len(problems) == 1 else [f"{len(problems)} problems", *problems]))
    return CheckedConfig(config, FORMATS[config.format].complete(_resolve(config, document, openings)), book)


def _read_openings(document: Document) -> tuple[str, Sequence[Opening] | None, list[str]]:
    try:
        board = BookKeys.model_validate(document.data)
        game = get_game(board.game, board.size)
        if isinstance(board.openings, RandomOpenings):
            return random_source(board.openings.random, game), None, []
        typed_here = document.is_overridden(("openings",))
        source = find_source(board.openings, game, Path() if typed_here else document.folder)
        return lasting_source(source), read_source(source, game), []
    except ValidationError:
        pass  # These errors are the config's too, and are already listed.
    except RulesError as error:
        document.problems.append((document.line_of(("game",)), f"game: {error}"))
    except ValueError as error:
        document.problems.append((document.line_of(("openings",)), f"openings: {error}"))
    except BadInput as error:
        return "", None, str(error).split("\n")
    return "", None, []


def _resolve(config: Config, document: Document, openings: str) -> Tournament:
    timeouts = config.timeouts or TimeoutsSection()
    bases = [
        os.path.abspath(document.engine_folders.get(index, document.folder)) for index in range(len(config.engines))
    ]
    engines = tuple(_resolve_engine(engine, config, base) for engine, base in zip(config.engines, bases, strict=True))
    tournament = Tournament(
        engines=engines,
        name=config.name or (printable(document.path.stem) if document.path else Tournament.name),
        game=config.game,
        size=config.size,
        format=config.format,
        games=config.games or FORMATS[config.format].usual_games,
        openings=printable(openings),
        concurrency=config.concurrency,
        cores=config.cores,
        sandbox=config.sandbox,
        pause=config.pause,
        memory_bytes=config.memory,
        seed=config.seed,
        timeouts=Timeouts(timeouts.startup, timeouts.move, timeouts.margin, timeouts.build, timeouts.quit),
        limit=_resolve_limit(config.limit),
        newest_only=config.newest_only,
        rounds=config.rounds,
        tune=config.tune,
        check=config.check,
        sprt=SprtSettings(**dict(config.sprt or {})),
    )
    return in_the_sandbox(tournament, with_own_config=document.engine_folders) if config.sandbox else tournament


def _resolve_limit(limit: LimitSection | None) -> Limit:
    return Limit(limit.movetime, limit.nodes, limit.depth, limit.clock, limit.increment) if limit else EngineSpec.limit


def _resolve_engine(engine: EngineSection, config: Config, base: str) -> EngineSpec:
    return EngineSpec(
        name=engine.shown_name,
        command=engine.command or builtin_command(engine.builtin),
        limit=_resolve_limit(engine.limit or config.limit),
        base=base,
        dir=os.path.expanduser(engine.dir),
        build=engine.build,
        files=tuple(engine.files),
        outputs=tuple(engine.outputs),
        env=engine.env,
        options=engine.options,
        memory_bytes=engine.memory or config.memory,
        pause=config.pause,
    )
