"""How hard each engine worked, as notes and as JSON."""

from collections.abc import Mapping

from ..ratings.search_stats import SearchStats
from .figures import microseconds, percent

MOST_OVERRUNS_NOTED = 6


def overrun_notes(by_engine: Mapping[str, SearchStats]) -> list[str]:
    notes = [_overrun_note(name, stats, limit) for name, stats in by_engine.items() for limit in stats.overruns]
    if len(notes) > MOST_OVERRUNS_NOTED:
        notes[MOST_OVERRUNS_NOTED - 1 :] = [f"{len(notes) - MOST_OVERRUNS_NOTED + 1} more limits seem ignored too."]
    return notes


def _overrun_note(name: str, stats: SearchStats, limit: str) -> str:
    if limit == "time":
        share = percent(stats.late_moves / stats.moves)
        return f"{name} took longer than its time on {share} of its moves, though within timeouts.margin."
    if limit in ("nodes", "depth"):
        figure, amount = (stats.nodes, "{:,} nodes") if limit == "nodes" else (stats.depth, "depth {:,}")
        return (
            f"{name} seems to ignore its limit of {amount.format(figure.limit)}, so its result may be unfair: it "
            f"reported far more on {percent(figure.overruns / figure.moves)} of its moves, "
            f"up to {amount.format(figure.highest)}."
        )
    return (
        f"{name} used {microseconds(stats.cpu_us)} of CPU time while its clock ran for "
        f"{microseconds(stats.metered_time_us)}, so it runs several threads or thinks on its opponent's time. "
        "For an equal share, set cores: 1 and pause: true."
    )


def search_stats_as_json(stats: SearchStats) -> dict[str, float | None]:
    means = {
        "depth": stats.depth.mean,
        "nodes": stats.nodes.mean,
        "nodes_per_second": stats.nodes_per_second,
        "time_us": stats.mean_time_us,
    }
    return {"moves": stats.moves, **{key: mean and round(mean, 2) for key, mean in means.items()}}
