"""The hot code: the games and the searches.

These modules run as they stand. The build also joins them into one and compiles it twice, with sets of cells 64 and
128 bits wide (see engine/kernel_build.py). Compiled or not, the kernel searches the same nodes.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from spline_rules import Game, RulesError

if TYPE_CHECKING:
    from .kernels import Kernel

GAMES = {
    "spline": "SplineKernel",
    "spline-plus": "PlusKernel",
    "pylos": "PylosKernel",
    "spire": "SpireKernel",
    "spargo": "SpargoKernel",
}
"""The games that the kernel plays, each with its class in kernels.py."""
_NARROW, _WIDE = f"{__name__}._compiled64", f"{__name__}._compiled128"


def is_compiled() -> bool:
    return all(find_spec(name) for name in (_NARROW, _WIDE))


def load(game: Game, interpreted: bool = False) -> "Kernel":
    """The kernel for one of `GAMES`: compiled, if that was built."""
    if game.name not in GAMES:
        raise RulesError(f"the kernel does not play {game.name}; it plays {', '.join(GAMES)}")
    compiled = _NARROW if game.size <= 5 else _WIDE
    module = import_module(f"{__name__}.kernels" if interpreted or not find_spec(compiled) else compiled)
    kernel: Kernel = getattr(module, GAMES[game.name])(game)
    return kernel
