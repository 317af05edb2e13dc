"""One private page for each entrant of a contest, and the marks of them all."""

import os
import re
import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..contest.marks import EntrantResult, Mark, entrant_results, games_of, marks_of
from ..league.playing import require_rated
from ..model.events import Advanced, Listener, Warned, ignore
from ..model.grades import GameGrade
from ..model.records import GameRecord
from ..presentation.entrants import marks_as_csv
from ..ratings.libraries import Flags, np
from ..ratings.results import Entry
from ..ratings.table import rate
from ..ratings.tally import tally
from ..solving.grades import counted_slips, sum_up_grades, turning_point
from ..store import RunReader, selections
from ..support.errors import ArenaError, BadInput
from ..support.text import listing
from .public import public_game
from .replay import replay_data
from .studies import find_forfeits
from .templates import BROWSING_SCRIPTS, Templates
from .versions import lay_out_versions

MARKS = "marks.csv"
LATEST_GAMES, GAMES_WITH_SLIPS = 100, 100
MARKING_IDS = 10**12
"""On a page, it is added to the ids of the marks' games, as the league's games have the same."""


def write_feedback(run: RunReader, folder: Path, listener: Listener = ignore) -> list[EntrantResult]:
    pages = FeedbackPages(run, marks_of(run))
    if not (results := pages.results):
        raise BadInput(f"{run.folder} has no entrants yet, other than bundled engines")
    counting = {result.entrant.counting.name: result for result in results if result.entrant.counting}
    require_rated(run, counting, listener, or_stop=True)
    if unmarked := [name for name, result in counting.items() if result.is_unmarked]:
        listener(Warned(f"there are marks still to be found for {listing(unmarked)}; run arena league mark again"))
    files = _file_names(results)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ArenaError(f"cannot make the folder {folder}: {error.strerror}") from None
    for done, result in enumerate(results):
        listener(Advanced("pages", done, len(results)))
        _write(run, pages.render(run, result), folder / files[result.name])
    grades = sum_up_grades(run.tournament.names, run.grades(), tally([run]).evidence())
    totals = {engine.name: engine for engine in grades.engines}
    _write(run, marks_as_csv(run, results, totals, files), folder / MARKS)
    return results


def _write(run: RunReader, text: str, path: Path) -> None:
    """Writes a file whole. Its draft is in the league's folder, so that a kill leaves none among the pages."""
    try:
        with TemporaryDirectory(prefix=".", dir=run.folder if os.access(run.folder, os.W_OK) else None) as drafts:
            (draft := Path(drafts, path.name)).write_text(text, encoding="utf-8", newline="")
            shutil.move(draft, path)
    except OSError as error:
        raise ArenaError(f"cannot write {path}: {error.strerror}") from None


class FeedbackPages:
    """What each entrant may see of a league. It holds what all the pages share, and may outlive the reader."""

    def __init__(self, run: RunReader, marks: Mapping[str, list[Mark]]) -> None:
        self._names = run.tournament.names
        self._games = tally([run])
        self._ratings = rate([run], counts=self._games)
        self.results = entrant_results(run, self._ratings, marks)
        self._is_graded = np.isin(self._games.games["id"], np.fromiter(selections.graded_ids(run), np.int64))
        self._graded = dict(zip(self._games.names, self._games.by_engine(self._is_graded.astype(float)), strict=True))

    def render(self, run: RunReader, result: EntrantResult) -> str:
        """A page that stands alone, and so holds some of the entrant's games."""
        context, names = self.context(run, result), _played(result)
        grades, featured = self._grades_of(run, names), self.featured(run, result)
        ids = {game.id for game in context["forfeits"].reported}.union(_with_slips(grades.values(), names))
        ids.update(selections.latest_ids_of(run, names, LATEST_GAMES), [featured] if featured else [])
        games = [_as_seen_by(names, game) for game in run.games_with(sorted(ids))]
        own = {entry.record.name for entry in result.versions}
        marked = [_as_seen_by(own, game)._replace(id=MARKING_IDS + game.id) for game in games_of(run, result.marks)]
        context["marking_forfeits"] = [game for game in marked if game.fault and game.fault.engine in own]
        context["selection"] = (
            f"{len(games):,} of your games: the latest, and some with a forfeit or a costly move."
            + (f" Then all {len(marked):,} of your marks' games, whose numbers begin with M." if marked else "")
        )
        games += marked
        ranks = {row.name: place for place, row in enumerate(self._ratings.standings)}
        met = {name for game in games for name in (game.white, game.black)}
        others = sorted(met - {*names}, key=lambda name: ranks.get(name, len(ranks)))
        # To the scripts it is public, so that they suggest no command: an entrant has no league to run one on.
        data = replay_data(run.tournament.rules, [*names[::-1], *others], games, grades)
        data |= {"graded": bool(grades), "public": True, "featured": featured or data["featured"], "own_page": True}
        for game in data["games"][len(games) - len(marked) :]:
            game["label"] = f"M{game['id'] - MARKING_IDS}"
        return self._templates.page("feedback.html", context, (*BROWSING_SCRIPTS, "main.js"), data)

    def context(self, run: RunReader, result: EntrantResult) -> dict[str, Any]:
        """What the page's templates are given, all but the `selection` of games."""
        ratings, names = self._ratings, _played(result)
        forfeits, grades = find_forfeits(run, names), self._grades_of(run, names)
        current = result.current.record.name if result.current else ""
        versions = [_for_its_entrant(entry) for entry in result.versions]
        latest, evidence = result.entrant.latest, self._games.evidence(self._is_graded & self._games_of(names))
        return {
            "public": False,
            "served": False,
            "for_an_entrant": True,
            "result": result,
            "marks": result.marks,
            "tournament": run.settings,
            "versions": lay_out_versions(versions, even_founders=True),
            "latest": latest and _for_its_entrant(Entry(latest, None)).record,
            "series": dict.fromkeys(names, "series-0"),
            "standings": [entry.standing for entry in result.versions if entry.standing],
            "opponents": [
                (row, score) for row in ratings.standings if (score := ratings.crosstable.get((current, row.name)))
            ],
            "long": "scrolls",
            "has_games": bool(names),
            "forfeits": replace(forfeits, reported=[_as_seen_by(names, game) for game in forfeits.reported]),
            "grades": sum_up_grades(self._names, grades.values(), evidence, only=names) if grades else None,
            "games_played": int(self._games_of(names).sum()),
        }

    def featured(self, run: RunReader, result: EntrantResult) -> int | None:
        """The game that the page opens on: the newest version's last loss with a turning point, or else its last."""
        newest = _played(result)[-1:]
        grades = self._grades_of(run, newest)
        for game in filter(None, map(run.game, _with_slips(grades.values(), newest))):
            if (slip := turning_point(grades[game.id], game)) and game.mover(slip.ply) in newest:
                return game.id
        return next(iter(selections.latest_ids_of(run, newest, 1)), None)

    def count_graded(self, result: EntrantResult) -> int:
        return int(sum(self._graded[name] for name in _played(result)))

    @cached_property
    def _templates(self) -> Templates:
        return Templates()

    def _games_of(self, names: Collection[str]) -> Flags:
        """For each game, whether one of `names` played it."""
        games, own = self._games.games, np.array([name in names for name in self._games.names], bool)
        return np.asarray(own[games["white"]] | own[games["black"]])

    def _grades_of(self, run: RunReader, names: Collection[str]) -> dict[int, GameGrade]:
        return selections.grades_of(run, self._games.games["id"][self._is_graded & self._games_of(names)].tolist())


def _as_seen_by(names: Collection[str], game: GameRecord) -> GameRecord:
    """The game as the public sees it, but with the entrant's own fault, less that fault's command."""
    seen, fault = public_game(game), game.fault
    return seen._replace(fault=replace(fault, reproduce="")) if fault and fault.engine in names else seen


def _for_its_entrant(entry: Entry) -> Entry:
    failure = entry.record.failure
    return entry._replace(record=replace(entry.record, failure=failure.for_its_entrant())) if failure else entry


def _played(result: EntrantResult) -> list[str]:
    """The versions that have games, oldest first."""
    return [entry.record.name for entry in result.versions if entry.standing]


def _with_slips(grades: Iterable[GameGrade], names: Collection[str]) -> list[int]:
    """The latest games in which one of `names` made a slip, newest first."""
    slips = ((grade, (*counted_slips(grade), *(grade.lesser_slips or ()))) for grade in grades)
    own = (grade.id for grade, some in slips if any(grade.mover(slip.ply) in names for slip in some))
    return sorted(own, reverse=True)[:GAMES_WITH_SLIPS]


def _file_names(results: Sequence[EntrantResult]) -> dict[str, str]:
    """Each page's file name, from the ID, the team or the name. They differ even where capitals do not count."""
    files: dict[str, str] = {}
    taken = set()
    for result in sorted(results, key=lambda result: result.name):
        person = result.people[0]
        stem = re.sub(r"[^\w-]+", "-", person.team or person.id if person else result.name).strip("-")[:50] or "entrant"
        spellings = chain([f"{stem}.html"], (f"{stem}.{number}.html" for number in count(2)))
        files[result.name] = next(file for file in spellings if file.lower() not in taken)
        taken.add(files[result.name].lower())
    return files
