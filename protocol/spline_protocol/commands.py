"""The text form of what the arena sends. A line that cannot be read is an error that says what is wrong with it."""

from collections.abc import Sequence

from .messages import Command, Go, GoPerft, GoSolve, Limits, Query, SetOption, SetPosition, Signal

QUERY_TOPICS = ("p1turn", "gameover", "result")
LARGEST_NUMBER = 2**62

_SIGNALS = {signal.value: signal for signal in Signal} | {"ucinewgame": Signal.NEW_GAME}
_NUMERIC_LIMITS = ("movetime", "depth", "nodes", "p1time", "p2time", "p1inc", "p2inc")
_UCI_SPELLINGS = {"wtime": "p1time", "btime": "p2time", "winc": "p1inc", "binc": "p2inc"}


class BadCommand(ValueError):
    """The arena, or the person typing, is at fault."""


class BadPosition(BadCommand):
    """A `position` line that cannot be read, after which the engine must not search the old position."""


def format_command(command: Command) -> str:
    match command:
        case Signal():
            return command.value
        case SetOption(name, value):
            return f"setoption name {name}" + ("" if value is None else f" value {value}")
        case SetPosition(moves, fen):
            start = "position startpos" if fen is None else f"position fen {fen}"
            return f"{start} moves {' '.join(moves)}" if moves else start
        case Go(limits, searchmoves):
            numbers = [f"{name} {value}" for name in _NUMERIC_LIMITS if (value := getattr(limits, name)) is not None]
            listed = ["searchmoves", *searchmoves] if searchmoves else []
            return " ".join(["go", *numbers, *(["infinite"] if limits.infinite else []), *listed])
        case GoPerft(depth):
            return f"go perft {depth}"
        case GoSolve(movetime, distance, every_win):
            time = "" if movetime is None else f" movetime {movetime}"
            return f"go solve{time}{' distance' * distance}{' all' * every_win}"
        case Query(topic):
            return f"query {topic}"


def parse_command(line: str) -> Command | None:
    """The command on a line, or None for a blank line."""
    match line.split():
        case []:
            return None
        case [word, *_] if word in _SIGNALS:
            return _SIGNALS[word]
        case ["position", *words]:
            return _parse_position(words)
        case ["go", *words]:
            return _parse_go(words)
        case ["setoption", "name", *words] if "value" in words[1:]:
            split = words.index("value", 1)
            return SetOption(" ".join(words[:split]), " ".join(words[split + 1 :]))
        case ["setoption", "name", *words] if words:
            return SetOption(" ".join(words))
        case ["setoption", *_]:
            raise BadCommand("write setoption name NAME value VALUE")
        case ["query", topic] if topic in QUERY_TOPICS:
            return Query(topic)
        case ["query", *_]:
            raise BadCommand(f"query takes one of {', '.join(QUERY_TOPICS)}")
    raise BadCommand(f"unknown command {line.split()[0][:40]!r}")


def _parse_position(words: Sequence[str]) -> SetPosition:
    split = words.index("moves") if "moves" in words else len(words)
    moves = tuple(words[split + 1 :])
    match words[:split]:
        case ["startpos"]:
            return SetPosition(moves)
        case ["fen", *fen] if fen:
            return SetPosition(moves, " ".join(fen))
    raise BadPosition("write position startpos [moves ...] or position fen FEN [moves ...]")


def _parse_go(words: Sequence[str]) -> Go | GoPerft | GoSolve:
    match words:
        case ["perft", *_]:
            return GoPerft(_read_fields(words, ("perft",), ())["perft"])
        case ["solve", *rest]:
            fields = _read_fields(rest, ("movetime",), ("distance", "all"))
            return GoSolve(fields.get("movetime"), "distance" in fields, "all" in fields)
    fields = _read_fields(words, _NUMERIC_LIMITS, ("infinite",))
    return Go(Limits(**{name: fields.get(name) for name in _NUMERIC_LIMITS}, infinite="infinite" in fields))


def _read_fields(words: Sequence[str], numbers: Sequence[str], flags: Sequence[str]) -> dict[str, int]:
    """The known words' values. Other words are skipped, as UCI asks: the sender is waiting for an answer."""
    fields: dict[str, int] = {}
    remaining = iter(words)
    for word in remaining:
        name = _UCI_SPELLINGS.get(word, word)
        if name in flags:
            fields[name] = 1
        elif name in numbers:
            fields[name] = _read_number(name, next(remaining, ""))
    return fields


def _read_number(name: str, text: str) -> int:
    try:
        number = int(text)
    except ValueError:
        raise BadCommand(f"{name} needs a whole number") from None
    # Some runners send a clock that has gone below zero.
    if number < 0 and name not in ("p1time", "p2time"):
        raise BadCommand(f"{name} cannot be negative")
    return min(max(number, 0), LARGEST_NUMBER)
