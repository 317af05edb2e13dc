"""The rating table as JSON, CSV and Markdown."""

import csv
import io
import json
import re
from collections.abc import Sequence
from dataclasses import asdict

from ..ratings import Ratings, Standing
from ..store import RunReader
from ..support.text import printable
from ..terminal.outcome import outcome_as_json
from ..terminal.rating_table import describe_endings, table_cells
from .head_to_head import describe_head_to_head

_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]|~$]")
_HTML_ENTITIES = str.maketrans({"<": "&lt;", "&": "&amp;"})


def as_json(runs: Sequence[RunReader], ratings: Ratings) -> str:
    crosstable: dict[str, dict[str, object]] = {standing.name: {} for standing in ratings.standings}
    for (name, opponent), score in sorted(ratings.crosstable.items()):
        crosstable[name][opponent] = vars(score)
    document = {
        "engines": [_fields(standing) for standing in ratings.standings],
        **(outcome_as_json(runs[0]) if len(runs) == 1 else {}),
        "game": runs[0].tournament.game,
        "size": runs[0].tournament.size,
        "games": ratings.games,
        "duplicates": ratings.duplicates,
        "anchor": ratings.anchor,
        "advantage": ratings.advantage and ratings.advantage._asdict(),
        "colour": ratings.colour and ratings.colour._asdict(),
        "match": ratings.match and ratings.match._asdict(),
        "endings": ratings.endings,
        "notes": ratings.notes,
        "crosstable": crosstable,
    }
    return json.dumps(document, indent=2) + "\n"


def as_csv(ratings: Ratings) -> str:
    rows = [{**_fields(standing), "name": _inert_in_a_spreadsheet(standing.name)} for standing in ratings.standings]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_markdown(ratings: Ratings) -> str:
    heading, rows = table_cells(ratings)
    cells = [[_inert_in_markdown(cell.strip()) for cell in row] for row in (heading, *rows)]
    cells.insert(1, ["---:", ":---", *["---:"] * (len(heading) - 2)])
    table = "\n".join(f"| {' | '.join(row)} |" for row in cells)
    sentences = [describe_endings(ratings)] if ratings.games else []
    sentences += describe_head_to_head(ratings.match) if ratings.match else []
    return "\n\n".join([table, *map(_inert_in_markdown, sentences + ratings.notes)]) + "\n"


def _fields(standing: Standing) -> dict[str, object]:
    return {
        "rank": standing.rank,
        "name": standing.name,
        "mu": round(standing.mu, 6),
        "sigma": round(standing.sigma, 6),
        "games": standing.total.games,
        **asdict(standing.total),
        "forfeits": standing.forfeits,
        "white_score": _rounded(standing.as_white.share),
        "black_score": _rounded(standing.as_black.share),
        "better_than_next": _rounded(standing.better_than_next),
    }


def _rounded(share: float | None) -> float | None:
    return None if share is None else round(share, 6)


def _inert_in_a_spreadsheet(text: str) -> str:
    return ("'" if _STARTS_A_FORMULA.match(text) else "") + printable(text)


def _inert_in_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text)).translate(_HTML_ENTITIES)
