"""Sentences that the terminal prints too, as HTML."""

import re
from collections.abc import Iterable

from markupsafe import Markup, escape

from ..support.text import printable


def prose(sentence: str, names: Iterable[str] = ()) -> Markup:
    """Words in backticks become code. A backtick in one of the `names` is only a part of that name."""
    guarded = sorted((printable(name) for name in names if "`" in name), key=len, reverse=True)
    pattern = "|".join([*(re.escape(escape(name)) for name in guarded), "`(?P<code>[^`]+)`"])
    text = str(escape(printable(sentence)))
    return Markup(re.sub(pattern, lambda found: f"<code>{found['code']}</code>" if found["code"] else found[0], text))
