"""An engine's side of the dialogue: one command in, its replies out. It reads and writes nothing itself."""

from collections.abc import Callable, Iterable
from random import Random
from threading import Event
from time import perf_counter

from spline_rules import Position, RulesError, Side, draw, get_game

from .commands import BadCommand, BadPosition
from .engine import Engine, chosen_move
from .messages import (
    NO_SCORE,
    BestMove,
    Command,
    Go,
    GoPerft,
    GoSolve,
    Id,
    Info,
    Limits,
    NodeCount,
    Ok,
    Option,
    OptionValue,
    Query,
    Reply,
    Response,
    SearchCommand,
    SetOption,
    SetPosition,
    Signal,
    Solved,
)
from .search import Search

LARGEST_SEED = 2**31 - 1
BARE_GO = Limits(movetime=1000)
SECONDS_BETWEEN_REPORTS = 1
NO_MOVE_IN_TIME = (
    "its search was stopped before it yielded a move, so the first legal move was played; yield one before searching"
)


class Session:
    def __init__(self, engine: Engine, send: Callable[[Reply | str], None]) -> None:
        self._engine = engine
        self._send = send
        self._declared = {option.name.lower(): option for option in (*_standard_options(engine), *engine.options)}
        self._values = default_values(self._declared.values())
        self._seed: int | None = None
        self._random = Random()
        self._setup: SetPosition | None = SetPosition()
        """The last `position` command, or None if it was rejected."""
        self._position: Position | None = None

    def handle(self, command: Command) -> None:
        match command:
            case SetPosition():
                self._set_position(command)
            case SetOption():
                self._set_option(command)
            case Query(topic):
                self._send(Response(answer_query(topic, self._current())))
            case Signal.IS_READY:
                self._send(Ok.READY)
            case Signal.NEW_GAME:
                self._new_game()
            case Signal.UGI:
                self._introduce(Ok.UGI)
            case Signal.UCI:
                self._introduce(Ok.UCI)
            case Signal.DISPLAY if position := self._current():
                self._send(f"{draw(position)}\nfen {position.fen()}")

    def search(self, command: SearchCommand, stop: Event) -> Reply:
        """Run a search and return its last line."""
        match command:
            case Go(limits):
                return BestMove(self._best_move(limits, stop))
            case GoSolve():
                return self._solve(command, stop)
            case GoPerft(depth):
                return self._perft(depth, stop)

    def reject(self, error: BadCommand) -> None:
        self._complain(error)
        if isinstance(error, BadPosition):
            self._setup = self._position = None

    def _complain(self, problem: object) -> None:
        self._send(Info(string=f"error: {problem}"))

    def _introduce(self, last_word: Reply) -> None:
        self._send(Id("name", self._engine.name))
        self._send(Id("author", self._engine.author))
        for option in self._declared.values():
            self._send(option)
        if self._engine.notice:
            self._send(Info(string=f"warning: {self._engine.notice}"))
        self._send(last_word)

    def _set_option(self, command: SetOption) -> None:
        try:
            option, text = self._find_option(command)
            if text is None and option.type != "button":
                raise ValueError(f"write setoption name {option.name} value VALUE")
            value = option.read(text or "")
        except ValueError as error:
            self._complain(error)
            return
        if option.type == "button":
            if value:
                self._engine.press(option.name)
            return
        self._values[option.name] = value
        if option.name == "Seed":
            self._seed = int(value)
            self._random.seed(self._seed)
        elif option.name in ("Game", "Size"):
            # The board is built when it is first needed, as the other of the two options may be about to change.
            self._setup, self._position = SetPosition(), None

    def _find_option(self, command: SetOption) -> tuple[Option, str | None]:
        """The option and the text of its value. The line may have been split early, at a `value` within the name."""
        name, words = command.name, None if command.value is None else command.value.split()
        while name.lower() not in self._declared:
            if words is None:
                raise ValueError(f"there is no option {command.name!r}")
            end = words.index("value") if "value" in words else len(words)
            name, words = " ".join([name, "value", *words[:end]]), words[end + 1 :] if end < len(words) else None
        return self._declared[name.lower()], None if words is None else " ".join(words)

    def _new_game(self) -> None:
        self._setup, self._position = SetPosition(), None
        if self._seed is not None:
            self._random.seed(self._seed)
        self._engine.new_game()

    def _set_position(self, setup: SetPosition) -> None:
        known, position = self._setup, self._position
        try:
            if known and position and known.fen == setup.fen and known.moves == setup.moves[: len(known.moves)]:
                position = position.after(setup.moves[len(known.moves) :])
            else:
                position = self._starting_position(setup.fen).after(setup.moves)
        except RulesError as error:
            self.reject(BadPosition(error))
        else:
            self._setup, self._position = setup, position

    def _starting_position(self, fen: str | None) -> Position:
        game = get_game(str(self._values["Game"]), int(self._values["Size"]))
        if game.size not in self._engine.games[game.name]:
            raise RulesError(f"{self._engine.name} does not play {game.name} on size {game.size}")
        return game.start() if fen is None else game.from_fen(fen)

    def _current(self) -> Position | None:
        if self._setup is None:
            self._complain("there is no position; the last one was rejected")
        elif self._position is None:
            self._set_position(self._setup)
        return self._position

    def _search(self, limits: Limits, position: Position, stop: Event) -> Search:
        return Search(limits, position, self._values, self._random, stop.is_set, self._send)

    def _best_move(self, limits: Limits, stop: Event) -> str:
        position = self._current()
        if position is None or position.outcome:
            return "none"
        search = self._search(limits if _has_limit(limits, position) else BARE_GO, position, stop)
        move = chosen_move(self._engine.choose, position, search)
        if move is None:
            move = position.legal_moves()[0]
            self._send(NO_SCORE)
            self._send(Info(string=f"warning: {NO_MOVE_IN_TIME}"))
        if limits.infinite:
            stop.wait()
        return move

    def _solve(self, command: GoSolve, stop: Event) -> Solved:
        position = self._current()
        if position is None:
            return Solved("unknown")
        if position.outcome:
            return Solved("loss" if position.outcome.winner is position.turn.other else "unknown")
        search = self._search(Limits(movetime=command.movetime), position, stop)
        solved = self._engine.solve(position, search, command.distance)
        if not (command.all and solved.value == "win"):
            return solved
        winning = self._winning_moves(position, solved.move, search)
        return Solved("unknown") if winning is None else Solved("win", solved.move, winning)

    def _winning_moves(self, position: Position, proved: str | None, search: Search) -> tuple[str, ...] | None:
        """Solve the position after each move, or return None if one stays unknown."""
        reported_at = perf_counter()

        def show_life(reply: Reply) -> None:
            """Now and then, pass on a report's count of nodes. The rest of it is about another position."""
            nonlocal reported_at
            if isinstance(reply, Info) and perf_counter() - reported_at > SECONDS_BETWEEN_REPORTS:
                reported_at = perf_counter()
                search.report(nodes=reply.nodes)

        quiet = Search(Limits(), position, self._values, self._random, search.should_stop, show_life)
        winning = []
        for move in position.legal_moves():
            after = position.play(move)
            if after.outcome or move == proved:
                wins = after.outcome.winner is position.turn if after.outcome else True
            elif (value := self._engine.solve(after, quiet, False).value) == "unknown":
                return None
            else:
                wins = value == "loss"
            if wins:
                winning.append(move)
        return tuple(winning)

    def _perft(self, depth: int, stop: Event) -> Reply:
        position = self._current()
        if position is None:
            return BestMove("none")
        leaves = self._engine.perft(position, depth, self._search(Limits(), position, stop))
        return Info(string="perft stopped") if leaves is None else NodeCount(leaves)


def _has_limit(limits: Limits, position: Position) -> bool:
    clock = limits.p1time if position.turn is Side.WHITE else limits.p2time
    return limits.infinite or any(limit is not None for limit in (limits.movetime, limits.depth, limits.nodes, clock))


def default_values(options: Iterable[Option]) -> dict[str, OptionValue]:
    return {
        option.name: float(option.default) if option.is_decimal else option.default
        for option in options
        if option.type != "button"
    }


def _standard_options(engine: Engine) -> list[Option]:
    games = tuple(engine.games)
    sizes = [size for game in games for size in engine.games[game]]
    usual_sizes = engine.games[games[0]]
    return [
        Option("Game", "combo", games[0], choices=games),
        Option("Size", "spin", 4 if 4 in usual_sizes else usual_sizes[0], min(sizes), max(sizes)),
        Option("Seed", "spin", 0, 0, LARGEST_SEED),
    ]


def answer_query(topic: str, position: Position | None) -> str:
    outcome = position.outcome if position else None
    if topic == "result":
        return {Side.WHITE: "p1win", Side.BLACK: "p2win", None: "draw"}[outcome.winner] if outcome else "none"
    truth = outcome is not None if topic == "gameover" else position is not None and position.turn is Side.WHITE
    return "true" if truth else "false"
