"""The rating table as JSON, CSV and Markdown."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..support.text import printable
from .overview import Overview
from .rating_columns import COLUMNS, describe_endings, describe_head_to_head, standing_as_json, table_cells
from .search_stats import search_stats_as_json

_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]|~$]")
_HTML_ENTITIES = str.maketrans({"<": "&lt;", "&": "&amp;"})


def ratings_as_json(overview: Overview) -> dict[str, Any]:
    ratings = overview.ratings
    crosstable: dict[str, dict[str, object]] = {standing.name: {} for standing in ratings.standings}
    for (name, opponent), score in sorted(ratings.crosstable.items()):
        crosstable[name][opponent] = vars(score)
    return {
        "engines": [standing_as_json(standing, ratings) for standing in ratings.standings],
        **(overview.conclusion.data if overview.conclusion else {}),
        "run": overview.folder,
        "game": overview.game,
        "size": overview.size,
        "seed": overview.seed,
        "commits": overview.commits,
        "games": ratings.games,
        "planned": overview.planned,
        "finished": overview.finished,
        "duplicates": ratings.duplicates,
        "anchor": ratings.anchor,
        "advantage": ratings.advantage and ratings.advantage._asdict(),
        "colour": ratings.colour and ratings.colour._asdict(),
        "match": ratings.match and ratings.match._asdict(),
        "endings": ratings.endings,
        "efforts": {name: search_stats_as_json(stats) for name, stats in overview.search_stats.items()},
        "notes": [*ratings.notes, *map(str, overview.advice)],
        "crosstable": crosstable,
    }


def as_json(overview: Overview) -> str:
    return json.dumps(ratings_as_json(overview), indent=2) + "\n"


def as_csv(overview: Overview) -> str:
    rows = [standing_as_json(standing, overview.ratings) for standing in overview.ratings.standings]
    return rows_as_csv(rows, [column.key for column in COLUMNS if column.key])


def rows_as_csv(rows: Sequence[Mapping[str, object]], heading: Sequence[str] = ()) -> str:
    """A CSV that a spreadsheet opens safely. Its heading is by default the keys of the first row."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for cells in (heading or rows[0], *(row.values() for row in rows)):
        writer.writerow(_inert_in_a_spreadsheet(cell) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue()


def as_markdown(overview: Overview) -> str:
    ratings = overview.ratings
    heading, rows = table_cells(ratings)
    cells = [[_inert_in_markdown(cell.strip()) for cell in row] for row in (heading, *rows)]
    cells.insert(1, ["---:", ":---", *["---:"] * (len(heading) - 2)])
    table = "\n".join(f"| {' | '.join(row)} |" for row in cells)
    sentences = [describe_endings(ratings)] if ratings.games else []
    sentences += describe_head_to_head(ratings.match) if ratings.match else []
    sentences += [overview.describe_commits(), *ratings.notes, overview.last_word if overview.verdict else ""]
    return "\n\n".join([table, *map(_inert_in_markdown, filter(None, sentences))]) + "\n"


def _inert_in_a_spreadsheet(text: str) -> str:
    return ("'" if _STARTS_A_FORMULA.match(text) else "") + printable(text)


def _inert_in_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text)).translate(_HTML_ENTITIES)
