"""One private page for each entrant of a contest, and the marks of them all."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from ..model.grades import Blunder, GameGrade, Mistake
from ..model.records import Fault, GameRecord
from ..presentation.entries import Entry, entries_of
from ..presentation.marks import Mark, marks_as_csv, marks_of
from ..ratings import rate
from ..solving.grades import grades_by_engine
from ..store import RunReader, selections
from ..support.errors import ArenaError, BadInput
from .forfeits import find_forfeits
from .mistakes import sum_up_grades
from .page import write_page
from .public import public_game
from .replay import replay_data
from .templates import BROWSING_SCRIPTS, Templates
from .versions import lay_out_versions

MARKS = "marks.csv"
LATEST_GAMES, GAMES_WITH_MISTAKES = 100, 100


def write_feedback(run: RunReader, folder: Path) -> list[Mark]:
    pages = _Pages(run)
    if not (marks := marks_of(pages.entries)):
        raise BadInput(f"{run.folder} has no entrants yet, other than bundled engines")
    files = _file_names(marks)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ArenaError(f"cannot make the folder {folder}: {error.strerror}") from None
    for mark in marks:
        write_page(pages.render(mark), folder / files[mark.name])
    totals = {engine.name: engine for engine in grades_by_engine(run.tournament.names, run.grades())}
    write_page(marks_as_csv(marks, totals, files), folder / MARKS)
    return marks


class _Pages:
    def __init__(self, run: RunReader) -> None:
        self._run = run
        self._ratings = rate([run])
        self._templates = Templates()
        self.entries = entries_of(run.engine_records(), self._ratings)
        self._graded: dict[str, list[GameGrade]] = defaultdict(list)
        for grade in run.grades():
            for name in (grade.white, grade.black):
                self._graded[name].append(grade)

    def render(self, mark: Mark) -> str:
        run, ratings = self._run, self._ratings
        names = [entry.record.name for entry in mark.versions if entry.standing]
        forfeits = find_forfeits(run, names)
        grades = {grade.id: grade for name in names for grade in self._graded[name]}
        ids = {*(game.id for game in forfeits.reported), *_with_mistakes(grades.values(), names)}
        ids.update(selections.latest_ids_of(run, names, LATEST_GAMES))
        games = [self._as_seen_by(names, game) for game in map(run.game, sorted(ids)) if game]
        met = {name for game in games for name in (game.white, game.black)}
        ranking = [*names[::-1], *(row.name for row in ratings.standings if row.name in met and row.name not in names)]
        current, versions = mark.current.record.name, [self._without_paths(entry) for entry in mark.versions]
        context = {
            "public": False,
            "served": False,
            "for_an_entrant": True,
            "mark": mark,
            "tournament": run.tournament,
            "versions": lay_out_versions(versions, even_founders=True),
            "latest": versions[-1].record,
            "series": dict.fromkeys(names, "series-0"),
            "standings": [entry.standing for entry in mark.versions if entry.standing],
            "opponents": [
                (row, score) for row in ratings.standings if (score := ratings.crosstable.get((current, row.name)))
            ],
            "long": "scrolls",
            "has_games": bool(games),
            "forfeits": replace(forfeits, reported=[self._as_seen_by(names, game) for game in forfeits.reported]),
            "grades": sum_up_grades(run.tournament.names, grades.values(), ids, only=names),
            "games_played": self._games_of(names),
            "selection": f"{len(games):,} of your games: the latest, and some with a forfeit, a mistake or a blunder.",
        }
        # To the scripts it is public, so that they suggest no command: an entrant has no league to run one on.
        data = replay_data(run.tournament.rules, ranking, games, grades) | {"graded": bool(grades), "public": True}
        return self._templates.page("feedback.html", context, (*BROWSING_SCRIPTS, "main.js"), data)

    def _games_of(self, names: Collection[str]) -> int:
        """The crosstable has a game between two of them twice."""
        scores = self._ratings.crosstable.items()
        return sum(
            score.games for (one, other), score in scores if one in names and (other not in names or one < other)
        )

    def _as_seen_by(self, names: Collection[str], game: GameRecord) -> GameRecord:
        """It is as the public sees it, but for the entrant's own fault, less the command that ran on this machine."""
        seen, fault = public_game(game), game.fault
        if not fault or fault.engine not in names:
            return seen
        texts = self._local(fault.cause), fault.exit, self._local(fault.stderr), tuple(map(self._local, fault.dialogue))
        return seen._replace(fault=Fault(fault.engine, *texts, reproduce=""))

    def _without_paths(self, entry: Entry) -> Entry:
        reason = (entry.record.reason or "").partition("\nTo reproduce:")[0]
        return entry._replace(record=replace(entry.record, reason=self._local(reason)))

    def _local(self, text: str) -> str:
        return text.replace(os.path.abspath(self._run.folder) + os.sep, "")


def _with_mistakes(grades: Collection[GameGrade], names: Collection[str]) -> list[int]:
    """The latest games in which one of `names` made a mistake or, where nothing is proved, a blunder."""
    erred = (
        grade.id
        for grade in grades
        if any(grade.mover(error.ply) in names for error in chain[Mistake | Blunder](grade.mistakes, grade.blunders))
    )
    return sorted(erred)[-GAMES_WITH_MISTAKES:]


def _file_names(marks: Sequence[Mark]) -> dict[str, str]:
    """They differ even where capitals do not count, and do not depend on the ranks."""
    files: dict[str, str] = {}
    for name in sorted(mark.name for mark in marks):
        stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:50] or "entrant"
        taken = {file.lower() for file in files.values()}
        spellings = chain([f"{stem}.html"], (f"{stem}.{number}.html" for number in count(2)))
        files[name] = next(file for file in spellings if file.lower() not in taken)
    return files
