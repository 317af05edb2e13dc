"""Fills the templates and writes the file."""

import os
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..model.faults import describe_fault
from ..presentation import wording
from ..presentation.figures import chance, percent
from ..store import RunReader
from ..support.errors import ArenaError
from ..support.text import plural, printable, shorten
from ..support.text_file import replace_text
from .content import gather
from .prose import prose

ASSETS = Path(__file__).with_name("assets")
STYLES = ("page.css", "charts.css", "replay.css")
SCRIPTS = (
    *("dom.js", "theme.js", "address.js", "tables.js", "scene.js", "pyramid.js", "levels.js", "replay.js"),
    *("shelf.js", "game_list.js", "navigation.js", "main.js"),
)


def write_report(run: RunReader, path: Path) -> None:
    page = _render(run)
    try:
        if path.exists() and not path.is_file():
            path.write_text(page, encoding="utf-8")  # A pipe or a device must not be replaced by a file.
        else:
            replace_text(Path(os.path.realpath(path)), [page])
    except OSError as error:
        raise ArenaError(f"cannot write {path}: {error.strerror}") from None


def _render(run: RunReader) -> str:
    script = _joined(SCRIPTS)
    return (
        _templates()
        .get_template("page.html")
        .render(
            gather(run),
            style=_joined(STYLES),
            definitions=_joined(["balls.svg"]),
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        finalize=lambda value: printable(value, keep="\n") if type(value) is str else value,
        optimized=False,  # A template is rendered once, so folding its constants costs more than it saves.
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    helpers = (
        chance,
        describe_fault,
        percent,
        plural,
        prose,
        shorten,
        wording.number,
        wording.short_number,
        wording.microseconds,
        wording.record,
    )
    templates.globals |= {"wording": wording, **{helper.__name__: helper for helper in helpers}}
    return templates


def _joined(assets: Iterable[str]) -> Markup:
    return Markup("\n".join((ASSETS / asset).read_text(encoding="utf-8") for asset in assets))
