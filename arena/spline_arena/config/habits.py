"""What people who know cutechess, fastchess or OpenBench type, and the line to write in its place."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from .fields import squash

_SECONDS = r"\d{1,6}(?:\.\d{1,3})?"
_TIME_CONTROL = re.compile(rf"(?:(\d+)/)?(?:(\d{{1,4}}):)?({_SECONDS}) ?s?(?: ?\+ ?({_SECONDS}) ?s?)?", re.ASCII)
_TWO_TIMES = re.compile(r"([\d.:]+ ?[a-z]*) ?\+ ?([\d.]+ ?[a-z]+)", re.ASCII)
_NUMBER = r"-?\d+(?:\.\d+)?"
_PLAIN = re.compile(r"[\w./~][\w ./~+-]*")
_SPRT_KEYS = ("elo0", "elo1", "alpha", "beta")
LONGEST_VALUE = 200


class Rewrite(NamedTuple):
    """`value` is YAML. The key goes at the top of the config, unless it is one that an engine has too."""

    key: str
    value: str
    remark: str = ""


# For each of these the arena has no setting, and needs none.
_NEEDLESS = {
    ("repeat", "noswap", "reverse"): "every opening is played with both colours",
    ("recover", "restart"): "an engine that fails is always restarted",
    ("proto", "protocol"): "every engine speaks the one protocol, which arena protocol prints",
    ("draw", "resign", "maxmoves", "tb", "adjudication"): "no game is adjudicated; each is played to its end",
    ("pgnout", "epdout"): "every game is stored, and arena games RUN --format pgn exports them",
    ("ratinginterval", "scoreinterval", "report"): "arena ratings RUN prints the table at any time",
    ("ponder",): "no engine thinks on its opponent's time",
    ("each",): "a limit at the top is for each engine, and options go in an engine's entry",
    ("debug", "log"): "arena run --log keeps every transcript",
}
_NEEDLESS_FOR_A_BOOK = ("format", "order", "start", "policy")
_SAME_MEANING = {
    "cmd": "command",
    "workingdirectory": "dir",
    "cwd": "dir",
    "book": "openings",
    "bookfile": "openings",
    "tournament": "format",
    "variant": "game",
    "srand": "seed",
    "maxgames": "games",
    "threads": "concurrency",
}


def needless(section: str | None, key: str) -> str | None:
    """Why an unknown key can go."""
    if section == "openings" and key in _NEEDLESS_FOR_A_BOOK:
        return "a book's format is recognised, and the seed chooses its openings"
    return next((reason for keys, reason in _NEEDLESS.items() if squash(key) in keys), None)


def for_unknown_key(section: str | None, key: str, value: Any) -> Rewrite | None:
    """`section` is the key that this one stands under: `engines` in an engine's entry, and None at the top."""
    word, text = squash(key), value.strip() if isinstance(value, str) and len(value) <= LONGEST_VALUE else ""
    if word in _LIMITS and section in (None, "engines", "limit"):
        return _LIMITS[word](text)
    if word == "plies" and section != "openings":
        return _LIMITS["depth"](text)
    if section == "engines":
        if key.lower().startswith("option.") or word in ("hash", "threads"):
            return Rewrite("options", f"{{{_yaml(key.partition('.')[2] or key.title())}: {_yaml(text or '1')}}}")
        if word in ("arg", "args", "arguments"):
            return Rewrite("command", _yaml(f"./bot {text or '--fast'}"), "the arguments follow the program")
    if word in ("timemargin", "margin") and section != "timeouts":
        return Rewrite("timeouts", f"{{margin: {text + 'ms' if text.isdecimal() else _yaml(text or '100ms')}}}")
    if word in _SPRT_KEYS and section is None:
        return Rewrite("sprt", f"{{{word}: {_yaml(text or '0')}}}")
    if section == "openings" and word in ("file", "book", "path"):
        return Rewrite("openings", _yaml(text or "book.txt"))
    if section == "openings" and word == "plies":
        return Rewrite("openings", f"{{random: {_yaml(text or '8')}}}", "a book's openings are played whole")
    if word in _SAME_MEANING and section in (None, "engines"):
        return Rewrite(_SAME_MEANING[word], _yaml(text or "..."))
    return None


def for_bad_value(key: str, value: Any, neighbours: dict[str, Any]) -> Rewrite | None:
    """`neighbours` is the section that holds the key."""
    text = value.strip() if isinstance(value, str) and len(value) <= LONGEST_VALUE else ""
    if key == "limit" or (key in ("clock", "movetime") and re.search("[+/]", text[1:])):
        return _limit_in_words(text) or _clock(text)
    if key == "rounds" and text.isdecimal() and int(text):
        in_each = str(neighbours.get("games"))
        games = int(text) * (int(in_each) if in_each.isdecimal() and len(in_each) < 10 else 2)
        return Rewrite("games", str(games + games % 2), "that is the length of each match")
    if key == "sprt" and not isinstance(value, dict):
        return _bounds(" ".join(map(str, value))[:LONGEST_VALUE] if isinstance(value, list) else text)
    return None


def _clock(text: str) -> Rewrite | None:
    if found := _TIME_CONTROL.fullmatch(text):
        moves, minutes, seconds, increment = found.groups()
        clock = _time(Decimal(minutes or 0) * 60 + Decimal(seconds))
        added = f", increment: {_time(Decimal(increment))}" if Decimal(increment or 0) else ""
        return Rewrite("limit", f"{{clock: {clock}{added}}}", "a clock is for the whole game" if moves else "")
    if found := _TWO_TIMES.fullmatch(text):
        clock = found[1].strip()
        return Rewrite("limit", f"{{clock: {clock}{'s' if clock[-1].isdecimal() else ''}, increment: {found[2]}}}")
    return None


def _limit_in_words(text: str) -> Rewrite | None:
    """Such as `nodes=1000`, `depth 6`, OpenBench's `N=1000`, or just `100ms`."""
    if found := re.fullmatch(r"([a-z]+) ?[= ] ?(\S+)", text.lower()):
        word = {"n": "nodes", "d": "depth", "mt": "movetime"}.get(found[1], found[1])
        return _LIMITS[word](found[2]) if word in _LIMITS else None
    return _move_time(text) if re.fullmatch(r"[\d.]+ ?ms", text) else None


def _time_control(text: str) -> Rewrite:
    return _limit_in_words(text) or _clock(text) or Rewrite("limit", "{clock: 10s, increment: 100ms}", "for example")


def _move_time(text: str) -> Rewrite:
    """A bare number is seconds, as it is after `st`."""
    time = _time(Decimal(text)) if re.fullmatch(_SECONDS, text, re.ASCII) else _yaml(text or "1s")
    return Rewrite("limit", f"{{movetime: {time}}}")


def _increment(text: str) -> Rewrite:
    time = _time(Decimal(text)) if re.fullmatch(_SECONDS, text, re.ASCII) else _yaml(text or "100ms")
    return Rewrite("limit", f"{{clock: 10s, increment: {time}}}", "with a clock of your choice")


def _counted(kind: str, example: str) -> Callable[[str], Rewrite]:
    return lambda text: Rewrite("limit", f"{{{kind}: {_yaml(text or example)}}}")


_LIMITS: dict[str, Callable[[str], Rewrite]] = {
    **dict.fromkeys(("tc", "timecontrol", "clock", "time"), _time_control),
    **dict.fromkeys(("st", "timepermove"), _move_time),
    **dict.fromkeys(("inc", "increment"), _increment),
    **dict.fromkeys(("nodes", "maxnodes"), _counted("nodes", "5000")),
    **dict.fromkeys(("depth", "maxdepth", "sd"), _counted("depth", "6")),
    "movetime": _counted("movetime", "100ms"),
}


def _bounds(text: str) -> Rewrite | None:
    """From `elo0=0 elo1=5 alpha=0.05 beta=0.05`, `[0, 5]`, or `true`."""
    named = re.findall(rf"({'|'.join(_SPRT_KEYS)}) ?[=:] ?({_NUMBER})", text)
    if pairs := named or list(zip(_SPRT_KEYS, re.findall(_NUMBER, text), strict=False)):
        return Rewrite("sprt", f"{{{', '.join(f'{key}: {value}' for key, value in pairs)}}}")
    return Rewrite("format", "sprt") if text.lower() in ("true", "yes", "on") else None


def _time(seconds: Decimal) -> str:
    return f"{int(seconds)}s" if seconds == int(seconds) else f"{int(seconds * 1000)}ms"


def _yaml(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else json.dumps(text, ensure_ascii=False)
