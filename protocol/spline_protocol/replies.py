"""The text form of what an engine sends. Reading is lenient: a line that means nothing is None, never an error."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import Any

from .messages import EMPTY, BestMove, Id, Info, NodeCount, Ok, Option, OptionValue, Reply, Response, Score, Solved

_OKS = {ok.value: ok for ok in Ok}
_INFO_NUMBERS = ("depth", "multipv", "nodes", "nps", "hashfull", "time")
_INFO_FIELDS = ("depth", "multipv", "score", "nodes", "nps", "hashfull", "time", "currmove")
_BOUNDS = {"lowerbound": "lower", "upperbound": "upper"}
# UCI's other fields are not kept, but they end a `pv`.
_IGNORED_FIELDS = ("seldepth", "currmovenumber", "tbhits", "sbhits", "cpuload", "refutation", "currline", "wdl")
_INFO_KEYWORDS = {*_INFO_FIELDS, *_BOUNDS, *_IGNORED_FIELDS, "pv", "string"}
_OPTION_TYPES = ("spin", "check", "combo", "string", "button")


def format_reply(reply: Reply) -> str:
    match reply:
        case Ok():
            return reply.value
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
        case Solved(value, move, winning):
            return " ".join(["solved", value, *([move] if move else []), *(["moves", *winning] if winning else [])])


def format_value(value: OptionValue) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def parse_reply(line: str) -> Reply | None:
    match line.split():
        case ["bestmove", *words]:
            return BestMove(words[0] if words else "")
        case ["info", *words]:
            return _parse_info(words)
        case [word, *_] if word in _OKS:
            return _OKS[word]
        case ["id", field, *words]:
            return Id(field, " ".join(words))
        case ["option", *words]:
            return _parse_option(words)
        case ["response", answer, *_]:
            return Response(answer)
        case ["nodes", count, *_] if isinstance(nodes := _number(count), int):
            return NodeCount(nodes)
        case ["solved", "win", move, "moves", *winning]:
            return Solved("win", move, tuple(winning))
        case ["solved", "win", move, *_]:
            return Solved("win", move)
        case ["solved", "loss", *_]:
            return Solved("loss")
        case ["solved", "unknown", *_]:
            return Solved("unknown")
    return None


def _format_option(option: Option) -> str:
    words = ["option name", option.name, "type", option.type]
    if option.type != "button":
        words += ["default", format_value(option.default) or EMPTY]
    words += [f"{name} {bound}" for name, bound in (("min", option.min), ("max", option.max)) if bound is not None]
    words += [f"var {choice or EMPTY}" for choice in option.choices]
    return " ".join(words)


def _format_info(info: Info) -> str:
    words = ["info"]
    for name in _INFO_FIELDS:
        if (value := getattr(info, name)) is not None:
            words.append(f"{name} {value}")
            if name == "score" and info.bound:
                words.append(f"{info.bound}bound")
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
                fields[word] = tuple(takewhile(lambda move: move not in _INFO_KEYWORDS, words[at + 1 :]))
            case "score", _:
                fields[word] = _parse_score([word for word in words[at + 1 : at + 4] if word not in _BOUNDS])
            case "currmove", [move, *_]:
                fields[word] = move
            case _, [text, *_] if word in _INFO_NUMBERS:
                fields[word] = None if (number := _decimal(text)) is None else round(number)
            case _ if word in _BOUNDS:
                fields["bound"] = _BOUNDS[word]
    return Info(**fields)


def _parse_score(words: Sequence[str]) -> Score | None:
    match words:
        case [("cp" | "mate") as unit, text, *_] if (value := _decimal(text)) is not None:
            return Score("cp" if unit == "cp" else "mate", value)  # type: ignore[arg-type]
    return None


def _parse_option(words: Sequence[str]) -> Option | None:
    """Read a declaration. A name or value may hold a keyword, so one counts only where the type expects it."""
    types = (at for at in range(2, len(words) - 1) if words[at] == "type" and words[at + 1] in _OPTION_TYPES)
    at = next(types, None)
    if at is None or words[0] != "name":
        return None
    name, rest = " ".join(words[1:at]), words[at + 2 :]
    word_after = dict(pairwise(rest))
    match words[at + 1]:
        case "spin":
            default, low, high = (_number(word_after.get(keyword, "")) for keyword in ("default", "min", "max"))
            return Option(name, "spin", 0 if default is None else default, low, high)
        case "check":
            return Option(name, "check", word_after.get("default", "").lower() == "true")
        case "combo":
            return _parse_combo(name, rest)
        case "string":
            return Option(name, "string", _text(rest[rest.index("default") + 1 :]) if "default" in rest else "")
    return Option(name, "button")


def _parse_combo(name: str, words: Sequence[str]) -> Option:
    default: list[str] | None = None
    choices: list[list[str]] = []
    phrase: list[str] | None = None
    for word, following in pairwise([*words, "var"]):
        # A value has at least one word, except that the default may be left out, as in `default var a`.
        needs_a_word = phrase == [] and (phrase is not default or following == "var")
        if word == "var" and not needs_a_word:
            choices.append(phrase := [])
        elif word == "default" and default is None and not needs_a_word:
            phrase = default = []
        elif phrase is not None:
            phrase.append(word)
    chosen = _text(default or ())
    return Option(name, "combo", chosen, choices=tuple(map(_text, choices)) or (chosen,))


def _text(words: Sequence[str]) -> str:
    text = " ".join(words)
    return "" if text == EMPTY else text


def _number(text: str) -> float | None:
    """An int if it is written as one, else a finite float."""
    with suppress(ValueError):
        if text.lstrip("+-").isdigit():
            # No count needs more than 64 bits, and a number of any length could not be stored.
            return int(text) if len(text) <= 20 else None
        return number if math.isfinite(number := float(text)) else None
    return None


def _decimal(text: str) -> float | None:
    """A figure of a report, which a language without integers may write as 6.67 or 1e3."""
    number = _number(text)
    return number if number is not None and abs(number) < 10**20 else None
