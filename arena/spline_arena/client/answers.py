"""Matches each line from an engine with the question that it answers.

The protocol has no ids, so an engine that answers twice could have its second answer taken for the next question's.
"""

from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from spline_protocol.messages import Info, Solved
from spline_protocol.replies import parse_reply
from spline_rules import Position, RulesError

from ..model.searches import InfoLines
from ..process.engine_process import EngineFailure, EngineProcess, EngineSilent
from ..support.text import printable, shorten

OnInfo = Callable[[Info], None]

# How long the true answer is awaited when the one that came is illegal, and may be a second answer to an earlier go.
SECONDS_FOR_THE_TRUE_ANSWER = 1.0
MOST_WARNINGS = 20
REPEATS_MOVES = "it has sent the same bestmove twice for one go"
REPEATS_READYOK = "it has answered one isready twice"


class AnsweredTwice(EngineFailure):
    """The engine answered one `go` with two different moves, so nobody can know which was meant."""

    reason = "illegal"

    def __init__(self, first: str | None, second: str) -> None:
        both = f"{shorten(first or '', 40)} and then {shorten(second, 40)}"
        super().__init__(f"answered one go twice, with {both}")


class Answers:
    """Reads an engine's answers. `repetitions` are the ways in which it has repeated itself, and are `warnings` too."""

    def __init__(self, process: EngineProcess) -> None:
        self.last_move: str | None = None
        self.last_position: Position | None = None
        """Where it last made a legal move."""
        self.repeated_in: Position | None = None
        """The last position in which it gave the same move as the time before."""
        self.readyoks_owed = 0
        self.repetitions: list[str] = []
        self.warnings: list[str] = []
        self._process = process
        self._was_awaited_in_vain = False

    def unasked(self, lines: list[str]) -> None:
        """Take note of what came between two questions."""
        for line in lines:
            if "ok" in line or "bestmove" in line or "warning" in line:
                self._aside(line)

    def wait_for_readyok(self) -> None:
        while self.readyoks_owed:
            self._aside(self._process.read_line(self._process.deadline))

    def best_move(
        self, position: Position, deadline: Callable[[], float], on_info: OnInfo | None
    ) -> tuple[str, InfoLines, float]:
        """The move, what the engine said of it, and the seconds that it took."""
        said = InfoLines()
        move = self._next_move(deadline, said, on_info)
        assert move is not None
        if move == self.last_move:
            return self._after_repeat(move, position, deadline(), said, on_info)
        self.last_move = move
        return move, said, self._process.seconds_taken()

    def solved(self, deadline: Callable[[], float], on_info: OnInfo | None) -> tuple[Solved, Info | None]:
        said = InfoLines()
        while not isinstance(reply := parse_reply(line := self._process.read_line(deadline())), Solved):
            if line.startswith("bestmove"):  # It has taken this for a plain `go`.
                return Solved("unknown"), None
            self._in_search(line, said, on_info)
        return reply, said.best()

    def end_of_search(self) -> None:
        """Skip to the answer that follows `stop`."""
        while (words := self._process.read_line(self._process.deadline).split())[:1] not in (["bestmove"], ["solved"]):
            self._aside(" ".join(words))

    def require_no_other_move(self, move: str) -> None:
        """Raises AnsweredTwice if another move follows this illegal one, which was then meant for an earlier go."""
        if (other := self._await_true_answer(InfoLines(), None)) not in (None, move):
            raise AnsweredTwice(move, str(other))

    def note_warning(self, info: Info) -> None:
        if info.string and info.string.startswith("warning: "):
            self._warn(printable(info.string.removeprefix("warning: ")[:500]))

    def _after_repeat(
        self, move: str, position: Position, deadline: float, said: InfoLines, on_info: OnInfo | None
    ) -> tuple[str, InfoLines, float]:
        """Tells a late repeat of the last move from a new answer, by whether another move comes before `readyok`."""
        true_move = None
        with suppress(EngineSilent):
            self.readyoks_owed += 1
            self._process.write(b"isready\n")
            true_move = self._next_move(lambda: deadline, said, on_info, until_ready=True)
        seconds = self._process.seconds_taken()
        # An engine that thinks on another thread answers isready first, so its true move may still come.
        repeats, is_illegal = REPEATS_MOVES in self.repetitions, not is_legal(position, move)
        if true_move is None and (repeats or is_illegal):
            true_move = self._await_true_answer(said, on_info, deadline if repeats and is_illegal else None)
        if true_move is None:
            self.repeated_in = position
            return move, said, seconds
        self._note_repetition(REPEATS_MOVES)
        self.last_move = true_move
        return true_move, said, self._process.seconds_taken()

    def _await_true_answer(self, said: InfoLines, on_info: OnInfo | None, deadline: float | None = None) -> str | None:
        """Waits for a move that may still come: until the deadline, or else briefly, unless that has failed before."""
        if self._was_awaited_in_vain and deadline is None:
            return None
        until = deadline or min(perf_counter() + SECONDS_FOR_THE_TRUE_ANSWER, self._process.deadline)
        try:
            return self._next_move(lambda: until, said, on_info)
        except EngineSilent:
            self._was_awaited_in_vain = True
            return None

    def _next_move(
        self, deadline: Callable[[], float], said: InfoLines, on_info: OnInfo | None, until_ready: bool = False
    ) -> str | None:
        while not until_ready or self.readyoks_owed:
            line = self._process.read_line(deadline())
            if line.startswith("bestmove") and (move := _move_in(line)) is not None:
                return move
            self._in_search(line, said, on_info)
        return None

    def _in_search(self, line: str, said: InfoLines, on_info: OnInfo | None) -> None:
        if not line.startswith("info"):
            self._aside(line)
            return
        said.add(line)
        if (on_info or "warning" in line) and isinstance(info := parse_reply(line), Info):
            self.note_warning(info)
            if on_info:
                on_info(info)

    def _aside(self, line: str) -> None:
        """Takes note of a line that is not the answer to a search."""
        match line.split(maxsplit=1):
            case ["readyok", *_] if self.readyoks_owed:
                self.readyoks_owed -= 1
            case ["readyok", *_]:
                self._note_repetition(REPEATS_READYOK)
            case ["bestmove", *_] if self.last_move is not None:
                if (move := _move_in(line)) != self.last_move:
                    raise AnsweredTwice(self.last_move, str(move))
                self._note_repetition(REPEATS_MOVES)
            case ["info", *_] if "warning" in line and isinstance(info := parse_reply(line), Info):
                self.note_warning(info)

    def _note_repetition(self, repetition: str) -> None:
        if repetition not in self.repetitions:
            self.repetitions.append(repetition)
            self._warn(f"{repetition}; the arena skips the second answer where it can tell it from the next")

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings and len(self.warnings) < MOST_WARNINGS:
            self.warnings.append(warning)


def is_legal(position: Position, move: str) -> bool:
    try:
        position.play(move)
    except RulesError:
        return False
    return True


def _move_in(line: str) -> str | None:
    first, move, *_ = *line.split(), "", ""
    return move if first == "bestmove" else None
