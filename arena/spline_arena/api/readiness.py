"""From the ENGINEs of a command that plays no tournament to engines that can be started."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from spline_rules import Game, get_game

from ..config.engine_overrides import overridden, overrides_by_engine
from ..config.match_config import distinctly_named
from ..config.notation import NamedEngine, read_engine
from ..model.events import Listener, Warned, ignore
from ..model.file_names import COPIES_MARK
from ..model.tournament import EngineSpec, Limit, Timeouts, Tournament
from ..process.launch import EngineRefused
from ..programs.build import build
from ..programs.files import remove_folder
from ..programs.limits import SourceRefused
from ..programs.snapshot import describe_left_out
from ..support.errors import ArenaError


class ReadyEngines(NamedTuple):
    specs: list[EngineSpec]
    game: Game
    timeouts: Timeouts
    left_out: str = ""
    """Of a copy, a sentence about what it lacks."""
    given_limit: Limit | None = None
    """The limit from `--set`, for a command that would otherwise choose its own."""
    is_a_copy: bool = False

    @property
    def spec(self) -> EngineSpec:
        return self.specs[0]


def make_ready(
    typed: Sequence[str | Sequence[str]],
    game_name: str | None,
    size: int | None,
    listener: Listener = ignore,
    settings: Sequence[str] = (),
) -> ReadyEngines:
    """Build the engines. The first folder gives every limit, and the game and size if they were not given."""
    return _built(_read(typed, settings), game_name, size, listener)


@contextmanager
def ready_as_copies(typed: Sequence[str], listener: Listener, settings: Sequence[str]) -> Iterator[ReadyEngines]:
    """Engines that stay as they are now, as a run's do, if they have folders of their own."""
    from ..running.copies import copy_engines, in_play

    ready = _described(_read(typed, settings), None, None, listener)
    with TemporaryDirectory(prefix="arena-") as scratch:
        records = copy_engines(Tournament(tuple(ready.specs), timeouts=ready.timeouts), Path(scratch), False, listener)
        with in_play(records):
            yield ready._replace(specs=[record.spec for record in records if record.spec])


@contextmanager
def ready_as_an_entry(
    words: Sequence[str], game_name: str | None, size: int | None, listener: Listener, settings: Sequence[str] = ()
) -> Iterator[ReadyEngines]:
    """One engine, copied and built as a league would do it. A command that can be started is run where it lies."""
    scratch = Path(mkdtemp(prefix="arena-"))
    try:
        engine, left_out = _copied(_read([words], settings, scratch)[0], scratch)
        try:
            ready = _built([engine], game_name, size, listener)
        except EngineRefused as error:
            raise EngineRefused(f"{error}\nNote: {left_out}" if left_out else str(error)) from None
        yield ready._replace(left_out=left_out, is_a_copy=Path(ready.spec.base).is_relative_to(scratch))
    finally:
        remove_folder(scratch)


def _read(typed: Sequence[str | Sequence[str]], settings: Sequence[str], into: Path | None = None) -> list[NamedEngine]:
    engines = distinctly_named([read_engine(words, into) for words in typed])
    overrides = overrides_by_engine([engine.spec.name for engine in engines], settings, shared=("limit", "timeouts"))
    return [overridden(engine, overrides[engine.spec.name]) for engine in engines]


def _copied(engine: NamedEngine, scratch: Path) -> tuple[NamedEngine, str]:
    """The engine as it is in its copy, and a sentence about what that lacks."""
    source = engine.source
    program = source.words[0] if len(source.words) == 1 else ""
    if not (engine.folder or (os.path.isfile(program) and not os.access(program, os.X_OK))):
        return engine, ""
    try:
        (scratch / COPIES_MARK).touch()
        copy = engine.copy(scratch / "copy")
    except (SourceRefused, OSError) as error:
        remedy = "To check it where it lies, build it and give its command: arena check -- COMMAND"
        raise ArenaError(f"a league would refuse {source.typed}: {error}\n{remedy}") from None
    return replace(engine, spec=copy.spec), describe_left_out(copy.snapshot.left_out)


def _built(engines: Sequence[NamedEngine], game_name: str | None, size: int | None, listener: Listener) -> ReadyEngines:
    ready = _described(engines, game_name, size, listener)
    for spec, engine in zip(ready.specs, engines, strict=True):
        if spec.build:
            build(spec, engine.settings.timeouts, listener=listener)
    return ready


def _described(
    engines: Sequence[NamedEngine], game_name: str | None, size: int | None, listener: Listener
) -> ReadyEngines:
    if not engines:
        return ReadyEngines([], get_game(game_name or Tournament.game, size or Tournament.size), Timeouts())
    first = next((engine for engine in engines if engine.folder), engines[0])
    game = get_game(game_name or first.settings.game, size or first.settings.size)
    for engine in engines:
        for warning in engine.warnings:
            listener(Warned(f"{engine.spec.name}: {warning}"))
    specs = [replace(engine.spec, limit=engine.given_limit or first.spec.limit) for engine in engines]
    return ReadyEngines(specs, game, first.settings.timeouts, given_limit=first.given_limit)
