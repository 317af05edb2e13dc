"""Identifies a bundled engine by how it plays, so that a changed search counts and a changed comment does not.

A signature is a digest of the moves that the engine makes in a fixed series of games. It is measured once for each
installation, engine and board, and remembered in the user's cache. To change this series changes every signature, and
so retires every league's bundled entries.
"""

import hashlib
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import count, cycle
from pathlib import Path
from time import perf_counter

from spline_protocol.messages import Limits
from spline_rules import Game, get_game
from spline_rules.errors import BrokenGame
from spline_rules.plugins import plugin_files

from ..model.events import Listener, Warned, ignore
from ..model.tournament import EngineSpec, builtin_command
from ..process.sandbox.toolchains import PYTHON_PACKAGES
from ..programs.files import cache_folder, files_within, stamp_of
from ..support.errors import ArenaError
from ..support.text_file import replace_text
from .bundled import PATIENT
from .client import EngineClient

SIGNATURE = "how it plays"
NOTICEABLE_SECONDS = 3

USUAL_MOVES = 96
MOVES = {"alphabeta": 400}
"""`alphabeta` draws no random numbers for a change to disturb, so a small change shows in few of its moves."""
OPENING_PLIES = 4
MOST_MOVES_OF_A_GAME = 24
LIMITS = {
    "mcts": [Limits(nodes=nodes) for nodes in (20, 100, 500)],
    "alphabeta": [Limits(nodes=nodes) for nodes in (100, 1000, 10_000)],
    "perfect": [Limits(depth=30)],
}

_known: dict[tuple[str, str, int], str] = {}


def bundled_fingerprint(spec: EngineSpec, game: Game, listener: Listener) -> dict[str, str]:
    return {SIGNATURE: signature_of(spec.command[-1], game.name, game.size, listener)}


def signature_of(name: str, game: str, size: int, listener: Listener = ignore) -> str:
    """The engine's signature, or nothing if its games cannot be played. The run's own games will then show why."""
    if (name, game, size) not in _known:
        _known[name, game, size] = _recall_or_measure(name, game, size, listener)
    return _known[name, game, size]


def _recall_or_measure(name: str, game: str, size: int, listener: Listener) -> str:
    place, state = _installation()
    folder = cache_folder() / place
    memo = folder / f"{name}-{game}-{size}"
    with suppress(OSError, ValueError):
        measured_in, signature = memo.read_text("utf-8").split()
        if measured_in == state:
            return signature
    started = perf_counter()
    try:
        signature = measure(EngineSpec(name, builtin_command(name)), get_game(game, size), listener)
    except (ArenaError, BrokenGame):
        return ""
    try:
        if folder.is_absolute():  # A user who has no home has no cache.
            folder.mkdir(parents=True, exist_ok=True)
            replace_text(memo, [f"{state} {signature}\n"])
    except OSError as error:
        if perf_counter() - started > NOTICEABLE_SECONDS:
            problem = f"{name} is measured anew by every command, as {folder} cannot be written ({error.strerror})"
            listener(Warned(f"{problem}; set XDG_CACHE_HOME to another folder"))
    return signature


def measure(spec: EngineSpec, game: Game, listener: Listener = ignore) -> str:
    """Play the series of games, and return the digest of the engine's moves."""
    played, limits = list[str](), cycle(LIMITS.get(spec.name, [Limits(nodes=1)]))
    wanted = MOVES.get(spec.name, USUAL_MOVES)
    with EngineClient(spec, game, PATIENT) as engine:
        if engine.warnings and spec.name in LIMITS:  # It warns that it is not compiled.
            wait = f"measuring how {spec.name} plays, which is done once for each board, may take minutes"
            listener(Warned(f"{wait}: {engine.warnings[0]}"))
        if "hash" in engine.options:
            engine.configure({"Hash": "16"})
        for number in count(1):
            engine.new_game(number)
            position, moves = game.start(), list[str]()
            while not position.outcome and len(moves) < OPENING_PLIES + MOST_MOVES_OF_A_GAME:
                if len(moves) < OPENING_PLIES:
                    move = min(position.legal_moves(), key=lambda move: _digest(f"{number} {len(moves)} {move}"))
                else:
                    played.append(move := engine.think(moves, next(limits), PATIENT.move_ms / 1000).move)
                position, moves = position.after([move]), [*moves, move]
            if len(played) >= wanted or number == wanted:
                break
    return _digest(" ".join(played))


@cache
def _installation() -> tuple[str, str]:
    """Digests of where the engines' code is, and of the state of its files."""
    folders = [Path(found.origin).parent for name in PYTHON_PACKAGES if (found := find_spec(name)) and found.origin]
    paths = (path for folder in (*folders, *map(Path, plugin_files())) for path in files_within(folder))
    return _digest(repr(folders)), _digest(repr([stamp_of(path) for path in (Path(__file__), *paths)]))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
