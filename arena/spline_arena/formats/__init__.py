"""Who plays whom."""

from ..model.file_names import DATABASE
from ..store import RunReader
from ..support.errors import ArenaError
from .base import Format
from .fixed import Gauntlet, RoundRobin
from .knockout import Knockout
from .league import LeagueFormat
from .sprt import Sprt
from .swiss import Swiss
from .tuning import Tuning

_ALL: tuple[type[Format], ...] = (RoundRobin, Gauntlet, Swiss, Knockout, Sprt, LeagueFormat, Tuning)
FORMATS = {kind.name: kind for kind in _ALL}


def format_of(run: RunReader) -> Format:
    name = run.tournament.format
    if name not in FORMATS:
        raise ArenaError(f"{run.folder / DATABASE} names the format {name!r}: it is damaged, or from a later version")
    return FORMATS[name](run)


__all__ = ["FORMATS", "Format", "format_of"]
