"""A contest's final: an ordinary run among a league's entries, on the league's terms, hidden until it is published."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from ..books.openings import choose_openings
from ..config.loader import check_config
from ..config.overrides import Override
from ..formats import FORMATS
from ..formats.fixed import Gauntlet
from ..model.events import Warned
from ..model.file_names import UNPUBLISHED, finals_in, is_a_run
from ..model.records import Opening
from ..model.tournament import EngineSpec, Tournament
from ..ratings.table import rate
from ..store import RunReader
from ..store.connection import find_database, writing
from ..store.writer import require_no_run
from ..support.errors import BadInput
from .league import League, make_private
from .live_field import set_aside_the_changed
from .playing import require_rated

KEYS_OF_A_FINAL = ("name", "format", "games", "rounds", "limit", "openings", "seed", "concurrency")
_WHY_HIDDEN = "No public server shows this run while this file is here. `arena league publish` removes it.\n"


def plan_final(
    opened: League, overrides: Sequence[Override], *, top: int | None, with_yardsticks: bool, on_a_cluster: bool
) -> tuple[Tournament, list[Opening]]:
    """The tournament and the openings of a league's final.

    Each version that counts plays, seeded by its rating. The seed is new, so nobody knows the openings.
    """
    given = {override.key.partition(".")[0] for override in overrides}
    if fixed := sorted(given - set(KEYS_OF_A_FINAL)):
        raise BadInput(f"--set {fixed[0]}: a final keeps that as the league has it; set {', '.join(KEYS_OF_A_FINAL)}")
    set_aside_the_changed(opened)
    run, listener = opened.run, opened.listener
    league, book, finalists = run.settings, run.openings(), finalists_of(run, with_yardsticks)
    require_rated(run, [spec.name for spec in finalists], listener, or_stop=len(finalists[:top]) < len(finalists))
    finalists = finalists[:top]
    if len(finalists) < 2:
        hint = "" if with_yardsticks else "; bundled engines take part only with --yardsticks"
        raise BadInput(f"a final needs two active entries of different names, and there are {len(finalists)}{hint}")
    defaults = {"name": f"{league.name[:90]} final", "game": league.game, "size": league.size, "games": league.games}
    # The config's checks need only the number of engines. The finalists' own specs are put in below.
    engines = [{"name": spec.name, "command": spec.command} for spec in finalists]
    settings = {**defaults, "openings": "none", "seed": secrets.randbelow(10**9), "engines": engines}
    checked = check_config(settings, overrides)
    chosen = checked.tournament
    if not FORMATS[chosen.format].has_an_end:
        raise BadInput(f"a final cannot have the format {chosen.format}")
    if chosen.format == Gauntlet.name:
        listener(Warned(f"a gauntlet sets {finalists[0].name}, the highest rated, against each of the others"))
    if not on_a_cluster:
        finalists = [replace(spec, build=()) for spec in finalists]
    if "limit" in given:
        finalists = [replace(spec, limit=chosen.limit) if spec.limit == league.limit else spec for spec in finalists]
    tournament = replace(
        league,
        engines=tuple(finalists),
        name=chosen.name,
        format=chosen.format,
        games=chosen.games,
        rounds=chosen.rounds,
        seed=chosen.seed,
        newest_only=False,
        roster=None,
        deadline=None,
        concurrency=chosen.concurrency or league.concurrency,
    )
    if "openings" in given:
        return replace(tournament, openings=chosen.openings), checked.openings()
    return tournament, choose_openings(book, league.rules, chosen.games // 2, chosen.seed)


@contextmanager
def hidden_folder(league: Path, out: Path | None) -> Iterator[Path]:
    """The folder for a new final. It is its owner's alone, and is marked as unpublished before any game is in it."""
    places = (league / ("final" if number == 1 else f"final-{number}") for number in count(1))
    folder = out or next(place for place in places if not place.exists())
    require_no_run(folder)
    is_new = not folder.exists()
    make_private(folder)
    with writing(folder):
        (folder / UNPUBLISHED).write_text(_WHY_HIDDEN)
    try:
        yield folder
    finally:
        if not is_a_run(folder):
            with suppress(OSError):
                (folder / UNPUBLISHED).unlink()
                if is_new:
                    folder.rmdir()


def publish(league: Path, final: Path | None, undo: bool) -> Path:
    """Let the public see a final, which is by default the league's newest, or hide it again. Returns its folder."""
    if not final and not (final := max(finals_in(league), key=_age_order, default=None)):
        raise BadInput(f"{league} holds no final; if it was played with --out, give its folder too")
    final = find_database(league / final if is_a_run(league / final) else final).parent
    with writing(final):
        if undo:
            (final / UNPUBLISHED).write_text(_WHY_HIDDEN)
        else:
            (final / UNPUBLISHED).unlink(missing_ok=True)
    return final


def _age_order(final: Path) -> tuple[datetime, int, str]:
    """A key that sorts finals from the oldest. Within one second, final-10 comes after final-9."""
    with RunReader.open(final) as run:
        return datetime.fromisoformat(run.started), len(final.name), final.name


def finalists_of(run: RunReader, with_yardsticks: bool) -> list[EngineSpec]:
    state = run.state()
    records = state.entries.values() if with_yardsticks else state.counting
    specs = {each.name: each.spec for each in records if each.counts and each.spec}
    ranking = [standing.name for standing in rate([run]).standings if standing.name in specs] if specs else []
    return [specs[name] for name in ranking]
