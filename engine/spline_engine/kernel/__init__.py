"""The hot code: the games and the searches.

These modules run as they stand. The build also joins them into one and compiles it twice, with sets of cells 64 and
128 bits wide (see engine/kernel_build.py). Compiled or not, the kernel searches the same nodes.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from spline_rules import Game

if TYPE_CHECKING:
    from .entry import Kernel

_NARROW, _WIDE = f"{__name__}._compiled64", f"{__name__}._compiled128"


def is_compiled() -> bool:
    return all(find_spec(name) for name in (_NARROW, _WIDE))


def load(game: Game) -> "Kernel":
    """The fastest kernel at hand for a game."""
    compiled = _NARROW if game.size <= 5 else _WIDE
    kernel: Kernel = import_module(compiled if find_spec(compiled) else f"{__name__}.entry").Kernel(game)
    return kernel
