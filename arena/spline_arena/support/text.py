"""Small helpers for messages."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence

# Controls, line separators, direction overrides and lone surrogates: each could move the cursor or break the output.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
MOST_LISTED = 6
# Where a backslash parts folders it escapes nothing, and the shells know only double quotes.
_BACKSLASH_PARTS_FOLDERS = os.sep == "\\"


class Private(str):
    """A sentence that may name a person, a file or a command. Public pages and documents leave it out."""


def printable(text: str, keep: str = "") -> str:
    """Spell out every character that a terminal would act on, but for those in `keep`."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def shell_command(*words: object) -> str:
    """A command to print, which works when it is pasted. Give a file or a folder as a Path, and not as text."""
    return " ".join(map(_shell_word, words))


def split_command(line: str) -> list[str]:
    """The words of a command as it was typed. Raises ValueError."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if _BACKSLASH_PARTS_FOLDERS:
        words.escape = ""
    return list(words)


def _shell_word(word: object) -> str:
    text = str(word)
    if isinstance(word, os.PathLike) and text.startswith(("-", "~")):
        text = f"./{text}"
    if _BACKSLASH_PARTS_FOLDERS:
        is_plain = re.fullmatch(r"(?!@)[\w@+=:./\\-]+", text)
        return text if is_plain else '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", text) + '"'
    if not _UNPRINTABLE.search(text):
        return shlex.quote(text)
    # What `printable` would spell out is given as bytes, in the $'...' that bash and zsh read.
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b"'\\!" else f"\\x{byte:02x}" for byte in os.fsencode(text)
    )
    return f"$'{''.join(escaped)}'"


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) > MOST_LISTED:
        items = [*items[: MOST_LISTED - 1], f"{len(items) - MOST_LISTED + 1} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else items[0]


def duration(milliseconds: float) -> str:
    return f"{milliseconds / 1000:g} s" if milliseconds >= 1000 else f"{milliseconds:g} ms"


def megabytes(size: int) -> str:
    return f"{size / 2**20:,.6g} MB"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of an error message: the nearest valid spelling, or else all of them."""
    from difflib import get_close_matches

    spellings = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower()[:100], spellings, n=1):
        return f"did you mean {spellings[nearest[0]]!r}?"
    return f"choose from {', '.join(spellings.values())}" if spellings else "there are none"


def file_stem(name: str, length: int) -> str:
    """A name in characters that are safe in any path. It may be empty."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:length]


def local_time(seconds: float | None = None) -> str:
    """A time of day, or else the present, in ISO 8601 with this machine's offset."""
    from datetime import datetime

    moment = datetime.now() if seconds is None else datetime.fromtimestamp(seconds)
    return moment.astimezone().isoformat(timespec="seconds")
