"""The file in which a run of format 1 keeps its grades, until it is migrated."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ..model.grades import GameGrade
from ..support.errors import ArenaError
from ..support.text_file import replace_text
from .rows import UNREADABLE, grade_text, read_grade

GRADES_FILE = "grades.jsonl"
GRADES_FILE_VERSION = 1


def read_grades_file(folder: Path, run_started: str) -> Iterator[GameGrade]:
    """A heading, then a game a line. A file that is another run's holds no grades of this one."""
    path, number = folder / GRADES_FILE, 1
    try:
        with path.open("rb") as file:
            heading = json.loads(file.readline())
            if (version := heading["format_version"]) > GRADES_FILE_VERSION:
                raise ArenaError(f"{path} has format version {version}; upgrade spline-arena to open it")
            for line in file if heading["run_started"] == run_started else ():
                number += 1
                yield read_grade(line)
    except FileNotFoundError:
        return
    except UNREADABLE:
        raise damaged_grades_file(folder, f"line {number} cannot be read") from None


def write_grades_file(folder: Path, run_started: str, grades: Iterable[GameGrade]) -> None:
    heading = json.dumps({"format_version": GRADES_FILE_VERSION, "run_started": run_started})
    replace_text(folder / GRADES_FILE, (f"{line}\n" for line in chain([heading], map(grade_text, grades))))


def damaged_grades_file(folder: Path, damage: str) -> ArenaError:
    return ArenaError(f"{folder / GRADES_FILE} is damaged: {damage}; delete it, and arena grade will make it again")
