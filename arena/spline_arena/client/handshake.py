"""What an engine says of itself in answer to `ugi`."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from spline_protocol.messages import Id, Info, Ok, Option
from spline_protocol.replies import parse_reply

from ..process.engine_process import EngineFailure, EngineProcess, EngineSilent
from ..support.text import duration, printable
from .diagnosis import explain_silence

MOST_OPTIONS = 1000
SECONDS_TO_ANSWER_UCI = 0.5
UCI_HINT = "it answers as a chess engine does, with uciok; it must answer ugi with ugiok"


class Introduction(NamedTuple):
    name: str
    options: dict[str, Option]
    """Keyed in lower case."""


def greet(process: EngineProcess, allowed_ms: int, on_info: Callable[[Info], None]) -> Introduction:
    process.ask(b"ugi\n", allowed_ms / 1000)
    name, options, said_uciok = "", dict[str, Option](), False
    try:
        while (reply := parse_reply(process.read_line(process.deadline))) != Ok.UGI:
            said_uciok |= reply == Ok.UCI
            match reply:
                case Id("name", text):
                    name = printable(text[:200])
                case Option() if len(options) < MOST_OPTIONS:
                    options[reply.name.lower()] = reply
                case Info():
                    on_info(reply)
    except EngineSilent:
        hint = explain_silence(process)
        hint = UCI_HINT if said_uciok or answers_uci(process) else hint
        raise EngineSilent(f"no ugiok within {duration(allowed_ms)}; {hint}") from None
    return Introduction(name, options)


def answers_uci(process: EngineProcess) -> bool:
    """Whether an engine that has not answered `ugi` answers `uci`. One that now sends `ugiok` was merely slow."""
    with suppress(EngineFailure):
        process.ask(b"uci\n", SECONDS_TO_ANSWER_UCI)
        while (reply := parse_reply(process.read_line(process.deadline))) not in (Ok.UCI, Ok.UGI):
            continue
        return reply == Ok.UCI
    return False
