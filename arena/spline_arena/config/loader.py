"""Finds a config, checks it and fills in its defaults."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import ValidationError

from spline_rules import get_game

from ..books.choice import choose_openings, find_source, read_source
from ..formats import FORMATS
from ..model.records import Opening
from ..model.tournament import EngineSpec, Limit, SprtSettings, Timeouts, Tournament, builtin_command
from ..support.bundled import configs_folder
from ..support.errors import BadInput
from ..support.text import printable, suggestion
from .document import Document
from .model import Board, Config, EngineSection, LimitSection, TimeoutsSection
from .problems import add_entrant_problems, add_validation_problems, list_problems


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


def load_config(source: Path | Mapping[str, object]) -> tuple[Tournament, list[Opening]]:
    """Read a file, or a mapping with a config's keys. Raises BadInput with every problem of it and of its book."""
    document = Document(source)
    if not isinstance(document.data, dict):
        found = "is empty" if document.data is None else "is not a mapping of key: value lines"
        raise BadInput(
            f"{document.where(1)}: the config {found}; it needs at least engines: with a list of two engines"
        )
    config = None
    try:
        config = Config.model_validate(document.data)
    except ValidationError as error:
        add_validation_problems(document, error.errors())
    add_entrant_problems(document)
    openings, book, book_problems = _read_openings(document)
    if config is None or document.problems or book_problems:
        problems = list_problems(document) + book_problems
        raise BadInput("\n".join(problems if len(problems) == 1 else [f"{len(problems)} problems", *problems]))
    tournament = _resolve(config, document, openings)
    return tournament, choose_openings(book, tournament.rules, tournament.games // 2, tournament.seed)


def _read_openings(document: Document) -> tuple[str, Sequence[Opening] | None, list[str]]:
    try:
        board = Board.model_validate(document.data)
        game = get_game(board.game, board.size)
        source = find_source(board.openings, game, document.folder)
        return source, read_source(source, game), []
    except ValidationError:
        pass  # These errors are the config's too, and are already listed.
    except ValueError as error:
        document.problems.append((document.line_of(("openings",)), f"openings: {error}"))
    except BadInput as error:
        return "", None, str(error).split("\n")
    return "", None, []


def _resolve(config: Config, document: Document, openings: str) -> Tournament:
    timeouts = config.timeouts or TimeoutsSection()
    base = os.path.abspath(document.folder)
    return Tournament(
        engines=tuple(_resolve_engine(engine, config.limit, base) for engine in config.engines),
        name=config.name or (printable(document.path.stem) if document.path else Tournament.name),
        game=config.game,
        size=config.size,
        format=config.format,
        games=config.games or FORMATS[config.format].usual_games,
        openings=printable(openings),
        concurrency=config.concurrency,
        seed=config.seed,
        timeouts=Timeouts(timeouts.startup, timeouts.move, timeouts.margin, timeouts.build, timeouts.quit),
        rounds=config.rounds,
        sprt=SprtSettings(**dict(config.sprt or {})),
    )


def _resolve_engine(engine: EngineSection, usual_limit: LimitSection | None, base: str) -> EngineSpec:
    limit = engine.limit or usual_limit
    return EngineSpec(
        name=engine.shown_name,
        command=engine.command or builtin_command(engine.builtin),
        limit=Limit(limit.movetime, limit.nodes, limit.depth, limit.clock, limit.increment)
        if limit
        else EngineSpec.limit,
        base=base,
        dir=os.path.expanduser(engine.dir),
        build=engine.build,
        files=tuple(engine.files),
        outputs=tuple(engine.outputs),
        env=engine.env,
        options=engine.options,
        memory_bytes=engine.memory,
    )
