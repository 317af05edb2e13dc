"""When a newcomer to a league has played enough, and where it then stands."""

from collections.abc import Collection

from ..store import RunReader
from .converged import Fit
from .libraries import Flags, Floats, np
from .lineup import Lineup
from .pair_model import NOISE
from .results import Placement
from .table import converged_table
from .tally import tally

PLACED_SIGMA = 0.6
"""Against its opponents. The table's σ is wider, by the doubt about how far they are from the yardsticks."""
INFORMATION_TO_PLACE: float = (NOISE / PLACED_SIGMA) ** 2
MOST_GAMES_TO_PLACE = 400
"""For an entry that wins every game, or loses or splits them all, and so would never reach that σ."""


def is_unplaced(own_information: Floats, games: Floats) -> Flags:
    return (own_information < INFORMATION_TO_PLACE) & (games < MOST_GAMES_TO_PLACE)


def placements(run: RunReader, names: Collection[str]) -> list[Placement]:
    """Best first. An entry with no games has none."""
    counts, lineup = tally([run]), Lineup.of(run.engine_records())
    fit = Fit(lineup.names, counts.evidence, lineup.founders)
    games = np.array([counts.games_by_engine[name] for name in lineup.names], dtype=np.float64)
    placed = dict(zip(lineup.names, (~is_unplaced(fit.own_information(), games)).tolist(), strict=True))
    previous_versions = lineup.previous_versions(counts.players)
    return [
        Placement(
            *(row.name, row.rank, len(counts.players), row.mu, row.sigma, row.total.games, placed[row.name]),
            previous := previous_versions.get(row.name),
            fit.chance_better(row.name, previous) if previous else None,
        )
        for row in converged_table([run], counts, lineup, fit).standings
        if row.rank and row.name in names
    ]
