"""Sentences that the terminal prints too, as HTML. Every note and headline reaches a template through here."""

import re
from collections.abc import Iterable

from markupsafe import Markup, escape

from ..support.text import printable


class Prose:
    """Words in backticks become code. A backtick in one of the `names` is only a part of that name."""

    def __init__(self, names: Iterable[str]) -> None:
        guarded = sorted((printable(name) for name in names if "`" in name), key=len, reverse=True)
        self._code = re.compile("|".join([*(re.escape(escape(name)) for name in guarded), "`(?P<code>[^`]+)`"]))

    def __call__(self, text: str) -> Markup:
        escaped = str(escape(printable(text)))
        return Markup(
            self._code.sub(lambda found: f"<code>{found['code']}</code>" if found["code"] else found[0], escaped)
        )

    def each(self, texts: Iterable[str]) -> list[Markup]:
        return [*map(self, texts)]
