"""Fills the templates and writes the file."""

import os
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..errors import ArenaError
from ..store import Run

ASSETS = Path(__file__).with_name("assets")


def write_report(run: Run, path: Path) -> None:
    """The page appears whole or not at all."""
    templates = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, undefined=StrictUndefined)
    page = templates.get_template("page.html").render(tournament=run.tournament, games=run.count())
    draft = path.parent / f".report-{os.getpid()}.draft"
    try:
        draft.write_text(page, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise ArenaError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
