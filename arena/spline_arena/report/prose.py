"""Sentences that the terminal prints too, as HTML. Every note and headline reaches a template through here."""

import re
from collections.abc import Callable, Iterable

from markupsafe import Markup, escape

from ..support.text import printable


class Prose:
    """Words in backticks become code. A backtick in one of the `names` is only a part of that name."""

    def __init__(self, names: Iterable[str], censor: Callable[[str], str] | None = None) -> None:
        guarded = sorted((printable(name) for name in names if "`" in name), key=len, reverse=True)
        self._code = re.compile("|".join([*(re.escape(escape(name)) for name in guarded), "`(?P<code>[^`]+)`"]))
        self._censor = censor or str

    def __call__(self, text: str) -> Markup:
        escaped = str(escape(printable(self._censor(text))))
        return Markup(
            self._code.sub(lambda found: f"<code>{found['code']}</code>" if found["code"] else found[0], escaped)
        )

    def each(self, texts: Iterable[str]) -> list[Markup]:
        """Less those that the censor has emptied, or made alike."""
        return [*dict.fromkeys(filter(None, map(self, texts)))]
