"""Games that other packages add through an entry point."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, reduce
from importlib import import_module

from .errors import BrokenGame, IllegalMove, RulesError
from .game import Game, Position
from .geometry import SIZES

GROUP = "spline_rules.games"
# A name is one word of the protocol.
NAME = r"[a-z0-9][a-z0-9_.+-]*"


def plugin_names() -> list[str]:
    return sorted(name for name in _entries() if re.fullmatch(NAME, name))


def load_plugin(name: str) -> type[Game] | None:
    if name not in _entries():
        return None
    (_, target), *rivals = _entries()[name]
    with _loading(name):
        if rivals:
            raise RulesError(f"{rivals[0][0]} adds a game of the same name")
        module, _, path = target.partition("[")[0].partition(":")
        found: object = reduce(getattr, path.strip().split("."), import_module(module.strip()))
        if not (isinstance(found, type) and issubclass(found, Game)):
            raise RulesError("that is not a subclass of spline_rules.Game")
        require_declarations(found)
        if found.name != name:
            raise RulesError(f"its class calls the game {found.name!r}")
    return found


def plugin_files() -> Iterator[str]:
    """The metadata and the top module or package of each plug-in, found without importing any."""
    from importlib.util import find_spec

    for folder in _installed().values():
        for _, target in _declared_in(folder):
            yield folder
            with suppress(ImportError, ValueError):
                if found := find_spec(re.split("[.:]", target)[0].strip()):
                    module = [found.origin] if found.has_location and found.origin else []
                    yield from found.submodule_search_locations or module


def require_declarations(kind: type[Game]) -> None:
    undeclared = [member for member in ("name", "sizes", "has_draws") if not hasattr(kind, member)]
    if missing := [*undeclared, *sorted(kind.__abstractmethods__)]:
        raise RulesError(f"it does not define {', '.join(missing)}")
    if not re.fullmatch(NAME, kind.name):
        raise RulesError(f"its name must be one word in lower case, not {kind.name!r}")
    if not kind.sizes or not set(kind.sizes) <= set(SIZES):
        raise RulesError(f"its sizes must be among {SIZES}, not {kind.sizes!r}")


def guarded(kind: type[Game], size: int) -> Game:
    """A plug-in's game, in which a fault of the rules is named as one, and never taken for a player's."""
    with _loading(kind.name):
        game = kind(size)
    list_moves, play_move = game.legal_moves, game.play

    def broken(position: Position, error: Exception) -> BrokenGame:
        advice = f"To test it: python -m spline_rules.contract {kind.name}"
        return BrokenGame(f"{_blame(kind.name, error)}, in {position.fen()}. {advice}")

    def legal_moves(position: Position) -> list[str]:
        try:
            return list_moves(position)
        except Exception as error:
            raise broken(position, error) from error

    def play(position: Position, move: str) -> Position:
        try:
            after = play_move(position, move)
            if not (after.outcome or list_moves(after)):
                raise BrokenGame(f"{move} leaves no legal move, but no outcome")
        except Exception as error:
            if move.lower() in legal_moves(position):
                raise broken(position, error) from error
            if isinstance(error, RulesError | BrokenGame):
                raise
            raise IllegalMove(f"{move!r} is not a legal move") from error
        return after

    vars(game).update(legal_moves=legal_moves, play=play)
    return game


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise RulesError(_blame(name, error)) from error


def _blame(name: str, error: BaseException) -> str:
    package, target = _entries()[name][0]
    cause = error if isinstance(error, RulesError | BrokenGame) else f"{type(error).__name__}: {error}"
    return f"the plug-in for {name} ({target}, from {package}) is broken: {cause}"


@cache
def _entries() -> dict[str, list[tuple[str, str]]]:
    """The package and `module:Class` under each name. Read here, as importlib.metadata would slow every engine."""
    entries: dict[str, list[tuple[str, str]]] = {}
    for package, folder in _installed().items():
        for name, target in _declared_in(folder):
            entries.setdefault(name, []).append((package, target))
    return entries


def _installed() -> dict[str, str]:
    """Each package's folder of metadata. Of two versions, the one that comes first on the path counts."""
    folders: dict[str, str] = {}
    for root in sys.path:
        with suppress(OSError):
            for child in os.listdir(root or "."):
                if child.endswith((".dist-info", ".egg-info")):
                    folders.setdefault(child.rpartition(".")[0].partition("-")[0].lower(), f"{root or '.'}/{child}")
    return folders


def _declared_in(folder: str) -> Iterator[tuple[str, str]]:
    try:
        with open(f"{folder}/entry_points.txt", "rb", buffering=0) as file:
            section = file.read().decode(errors="replace").partition(f"[{GROUP}]")[2]
    except OSError:
        return
    for line in map(str.strip, section.splitlines()):
        if line.startswith("["):
            return
        name, equals, target = line.partition("=")
        if equals and not line.startswith(("#", ";")):
            yield name.strip(), target.strip()
