"""Makes pages from the assets. A page is one document, which holds its styles, its data and its one script."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..model.grades import LEAST_BLUNDER
from ..model.records import describe_fault
from ..presentation import figures
from ..support.text import local_time, plural, printable, shorten
from .charts import curve_chart, mistakes_axis

ASSETS = Path(__file__).with_name("assets")
STYLES = ("page.css", "charts.css", "replay.css", "versions.css")
BOARD_SCRIPTS = (
    "dom.js",
    "theme.js",
    "times.js",
    "address.js",
    "tables.js",
    "scene.js",
    "pyramid.js",
    "levels.js",
    "review.js",
    "replay.js",
)
BROWSING_SCRIPTS = (*BOARD_SCRIPTS, "shelf.js", "game_list.js", "navigation.js")

_HELPERS = (
    *(figures.chance, figures.percent, describe_fault, local_time, plural, shorten, curve_chart, mistakes_axis),
    *(figures.reason_in_words, figures.number, figures.short_number, figures.microseconds, figures.won_drawn_lost),
)


class Templates:
    """The report's assets, and those of any further `folders`. Every template can use the macros of macros.html."""

    def __init__(self, *folders: Path, styles: Sequence[str] = ()) -> None:
        self._folders = (ASSETS, *folders)
        self._styles = (*STYLES, *styles)
        self._jinja = jinja = Environment(
            loader=FileSystemLoader(self._folders),
            auto_reload=False,
            autoescape=True,
            finalize=lambda value: printable(value, keep="\n") if type(value) is str else value,
            optimized=False,  # A report renders each template once, so folding its constants costs more than it saves.
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        jinja.globals |= {helper.__name__: helper for helper in _HELPERS} | {"least_blunder": LEAST_BLUNDER}
        macros = vars(jinja.get_template("macros.html").module)
        jinja.globals |= {name: macro for name, macro in macros.items() if not name.startswith("_")}

    def fragment(self, template: str, context: Mapping[str, Any]) -> Markup:
        return Markup(self._jinja.get_template(template).render(context))

    def page(self, template: str, context: Mapping[str, Any], scripts: Sequence[str], data: object) -> str:
        """Render a whole page.

        `template` extends layout.html. The `scripts` are joined into one module, and know `data` as `run`.
        """
        script = _joined(self._folders, tuple(scripts))
        parts = {
            "style": _joined(self._folders, self._styles),
            "definitions": _joined(self._folders, ("balls.svg",)),
            "script": script,
            "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
            "data": data,
        }
        return str(self.fragment(template, {**context, **parts}))


@cache
def _joined(folders: tuple[Path, ...], assets: tuple[str, ...]) -> Markup:
    paths = (next(folder / asset for folder in folders if (folder / asset).is_file()) for asset in assets)
    return Markup("\n".join(path.read_text(encoding="utf-8") for path in paths))
