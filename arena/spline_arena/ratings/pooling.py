"""Decides whether runs can share a table."""

from collections import defaultdict
from collections.abc import Sequence

from ..store import RunReader
from ..support.errors import BadInput


def pool(runs: Sequence[RunReader]) -> tuple[list[RunReader], list[str]]:
    """The distinct runs, and warnings about rating them together. Runs of different games or sizes are refused."""
    distinct = list({run.folder.resolve(): run for run in runs}.values())
    first = distinct[0]
    for run in distinct:
        if _board(run) != _board(first):
            raise BadInput(
                f"cannot pool different games or sizes: {first.folder} is {_board(first)} "
                f"and {run.folder} is {_board(run)}"
            )
    repeated = ["a run that is named twice counts once"] if len(distinct) < len(runs) else []
    return distinct, repeated + _changed_engines(distinct)


def _board(run: RunReader) -> str:
    return f"{run.tournament.game} of size {run.tournament.size}"


def _changed_engines(runs: Sequence[RunReader]) -> list[str]:
    versions: dict[tuple[str, str], dict[object, str]] = defaultdict(dict)
    for run in runs:
        programs, where = run.programs, str(run.folder)
        for engine in run.tournament.engines:
            program = programs[engine.name]
            identity = engine.command, program.reported_name, *sorted(program.fingerprint.values())
            settings = tuple(sorted(engine.options.items())), tuple(sorted(engine.env.items()))
            versions[engine.name, "programs"].setdefault(identity, f"one in {where}")
            versions[engine.name, "options"].setdefault(settings, f"one set in {where}")
            versions[engine.name, "limits"].setdefault(engine.limit, f"{engine.limit} in {where}")
    return [
        f"{name} had different {aspect} but is rated as one engine: {'; '.join(seen.values())}"
        for (name, aspect), seen in versions.items()
        if len(seen) > 1
    ]
