"""Plays games on a Dask cluster. Nothing outside this package imports Dask."""

from importlib.util import find_spec

from ....model.events import Listener
from ....model.tournament import Tournament
from ....support.errors import ArenaError
from ..base import Executor


def connect(address: str, tournament: Tournament, log: bool, listener: Listener) -> Executor:
    if not find_spec("distributed"):
        raise ArenaError(
            "--cluster needs Dask, which comes with the cluster extra; in a clone of spline-arena: "
            "pip install '.[cluster]'"
        )
    from .executor import ClusterExecutor

    return ClusterExecutor(address, tournament, log, listener)
