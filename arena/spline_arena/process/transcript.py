"""What passed between the arena and an engine, kept within bounds whatever the engine writes."""

import time
from collections import deque
from collections.abc import Callable

from ..support.text import printable, shorten

SENT, RECEIVED, STDERR = ">", "<", "!"
RECENT_LINES = 16
LONGEST_SHOWN_LINE = 1000
STDERR_BYTES = 4096
LOGGED_BYTES_PER_GAME = 1 << 20


class Transcript:
    """The last few lines, and the end of stderr."""

    def __init__(self) -> None:
        self._recent: deque[tuple[str, bytes]] = deque(maxlen=RECENT_LINES)
        self._stderr = b""
        self.add: Callable[[tuple[str, bytes]], None] = self._recent.append
        """Takes a direction with its lines. It runs twice a ply, so it is no method."""

    def add_stderr(self, data: bytes) -> None:
        self._stderr = (self._stderr + data)[-STDERR_BYTES:]

    def last_reply(self) -> bytes | None:
        """The engine's last line, if it has printed any since the arena last wrote to it."""
        direction, lines = self._recent[-1] if self._recent else (SENT, b"")
        return lines.strip().rpartition(b"\n")[2] if direction == RECEIVED else None

    def dialogue(self) -> tuple[str, ...]:
        lines = [(direction, line) for direction, data in self._recent for line in data.splitlines()[-RECENT_LINES:]]
        return tuple(
            f"{direction} {shorten(_text(line), LONGEST_SHOWN_LINE)}" for direction, line in lines[-RECENT_LINES:]
        )

    def stderr(self) -> str:
        return "\n".join(_text(line.expandtabs(4)) for line in self._stderr.rstrip().splitlines()[-40:])


class EchoedTranscript(Transcript):
    """Also passes on each line of stderr as it comes. One that has no end is passed on once it is long."""

    def __init__(self, on_line: Callable[[str], None]) -> None:
        super().__init__()
        self._on_line = on_line
        self._unfinished = b""

    def add_stderr(self, data: bytes) -> None:
        super().add_stderr(data)
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        for line in lines:
            self._on_line(_text(line.rstrip().expandtabs(4)))
        if len(self._unfinished) > STDERR_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._unfinished:
            self._on_line(_text(self._unfinished))
        self._unfinished = b""


class GameLog:
    """Every line of one game, from both engines, with the time of day."""

    def __init__(self) -> None:
        self._entries: list[str] = []
        self._room: dict[tuple[str, str], int] = {}

    def add(self, engine: str, direction: str, data: bytes) -> None:
        room = self._room.get((engine, direction), LOGGED_BYTES_PER_GAME)
        if room <= 0:
            return
        now = time.time()
        prefix = f"{time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(now))}.{int(now % 1 * 1e6):06} {engine}"
        text = "".join(f"{prefix} {direction} {_text(line)}\n" for line in data.splitlines())
        self._room[engine, direction] = room - len(text)
        if len(text) >= room:
            text = f"{text[:room].rstrip()}\n{prefix} {direction} [the log of this stream is cut here for this game]\n"
        self._entries.append(text)

    def take(self) -> str:
        text, self._entries, self._room = "".join(self._entries), [], {}
        return text


class LoggedTranscript(Transcript):
    def __init__(self, log: GameLog, engine: str) -> None:
        super().__init__()
        self._log = log
        self._engine = engine
        self.add = self._add_and_log

    def _add_and_log(self, line: tuple[str, bytes]) -> None:
        self._recent.append(line)
        self._log.add(self._engine, *line)

    def add_stderr(self, data: bytes) -> None:
        super().add_stderr(data)
        self._log.add(self._engine, STDERR, data)


def _text(line: bytes) -> str:
    return printable(line.decode(errors="replace"))
