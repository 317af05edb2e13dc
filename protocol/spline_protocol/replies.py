"""The text form of what an engine sends. Reading is lenient: a line that means nothing is None, never an error."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from .messages import (
    READY_OK,
    UCI_OK,
    UGI_OK,
    BestMove,
    Id,
    Info,
    NodeCount,
    Option,
    OptionValue,
    Reply,
    Response,
    Score,
    Signal,
    Solved,
)

_SIGNALS = {signal.word: signal for signal in (UGI_OK, UCI_OK, READY_OK)}
_INFO_NUMBERS = ("depth", "nodes", "nps", "hashfull", "time")
_INFO_FIELDS = ("depth", "score", "nodes", "nps", "hashfull", "time", "currmove")
_INFO_KEYWORDS = {*_INFO_FIELDS, "pv", "string"}
_OPTION_KEYWORDS = ("name", "type", "default", "min", "max", "var")
_EMPTY = "<empty>"


def format_reply(reply: Reply) -> str:
    match reply:
        case Signal(word):
            return word
        case Id(field, value):
            return f"id {field} {value}"
        case Option():
            return _format_option(reply)
        case Info():
            return _format_info(reply)
        case BestMove(move):
            return f"bestmove {move}"
        case Response(answer):
            return f"response {answer}"
        case NodeCount(nodes):
            return f"nodes {nodes}"
        case Solved(value, move):
            return f"solved {value} {move}" if move else f"solved {value}"


def format_value(value: OptionValue) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def parse_reply(line: str) -> Reply | None:
    match line.split():
        case ["bestmove", *words]:
            return BestMove(words[0] if words else "")
        case ["info", *words]:
            return _parse_info(words)
        case [word, *_] if word in _SIGNALS:
            return _SIGNALS[word]
        case ["id", field, *words]:
            return Id(field, " ".join(words))
        case ["option", *words]:
            return _parse_option(words)
        case ["response", answer, *_]:
            return Response(answer)
        case ["nodes", count, *_] if (nodes := _number(count)) is not None:
            return NodeCount(nodes)
        case ["solved", "win", move, *_]:
            return Solved("win", move)
        case ["solved", "loss", *_]:
            return Solved("loss")
        case ["solved", "unknown", *_]:
            return Solved("unknown")
    return None


def _format_option(option: Option) -> str:
    words = ["option name", option.name, "type", option.type, "default", format_value(option.default) or _EMPTY]
    words += [f"{name} {bound}" for name, bound in (("min", option.min), ("max", option.max)) if bound is not None]
    words += [f"var {choice}" for choice in option.choices]
    return " ".join(words)


def _format_info(info: Info) -> str:
    words = ["info", *(f"{name} {value}" for name in _INFO_FIELDS if (value := getattr(info, name)) is not None)]
    if info.pv:
        words += ["pv", *info.pv]
    if info.string is not None:
        words += ["string", *info.string.split()]
    return " ".join(words)


def _parse_info(words: Sequence[str]) -> Info:
    fields: dict[str, Any] = {}
    for at, word in enumerate(words):
        if word not in _INFO_KEYWORDS:
            continue
        match word, words[at + 1 : at + 3]:
            case "string", _:
                fields[word] = " ".join(words[at + 1 :])
                break
            case "pv", _:
                end = next((end for end in range(at + 1, len(words)) if words[end] in _INFO_KEYWORDS), len(words))
                fields[word] = tuple(words[at + 1 : end])
            case "score", [("cp" | "mate") as unit, text] if (value := _number(text)) is not None:
                fields[word] = Score("cp" if unit == "cp" else "mate", value)
            case "currmove", [move, *_]:
                fields[word] = move
            case _, [text, *_] if word in _INFO_NUMBERS:
                fields[word] = _number(text)
    return Info(**fields)


def _parse_option(words: Sequence[str]) -> Option | None:
    phrases: list[tuple[str, list[str]]] = []
    for word in words:
        inside_name = len(phrases) == 1 and word != "type"
        if word in _OPTION_KEYWORDS and not inside_name:
            phrases.append((word, []))
        elif phrases:
            phrases[-1][1].append(word)
    fields = {keyword: " ".join(phrase) for keyword, phrase in phrases}
    name, kind = fields.get("name"), fields.get("type")
    default = fields.get("default", "").replace(_EMPTY, "")
    if not name:
        return None
    match kind:
        case "spin":
            low, high = (_number(fields.get(bound, "")) for bound in ("min", "max"))
            return Option(name, "spin", _number(default) or 0, low, high)
        case "check":
            return Option(name, "check", default.lower() == "true")
        case "combo":
            choices = tuple(" ".join(phrase) for keyword, phrase in phrases if keyword == "var")
            return Option(name, "combo", default, choices=choices or (default,))
        case "string":
            return Option(name, "string", default)
    return None


def _number(text: str) -> int | None:
    # No count needs more than 64 bits, and a number of any length could not be stored.
    with suppress(ValueError):
        return int(text) if len(text) <= 20 else None
    return None
