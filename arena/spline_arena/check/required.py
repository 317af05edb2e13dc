"""What every engine must do. Each check returns a few words on what it saw, or raises Failed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from spline_protocol.commands import format_command
from spline_protocol.messages import BestMove, Go, Limits, Ok, Reply, SetOption, Signal

from ..client.client import EngineClient
from ..client.handshake import UCI_HINT, answers_uci
from ..model.tournament import EngineSpec, Timeouts
from ..model.variation import Variation
from ..process.engine_process import EngineGone, EngineProcess
from ..process.launch import EngineRefused, explain_start_failure, resolve, working_folder
from ..programs.files import files_within, stamp_of
from ..support.paths import relative_path
from ..support.text import duration, listing, plural, shorten
from .conversation import (
    PROMPT_SECONDS,
    QUICK,
    SECONDS_FOR_A_CHECK,
    Conversation,
    Crashed,
    Failed,
    Subject,
    Unanswered,
    conversation,
)
from .positions import spread, stacked_games, start

POSITIONS_OF_A_GAME = 32
LONGEST_GAME = 40
TIMING_ATTEMPTS = 3
SECONDS_FOR_A_REPEAT = 0.4
OTHER_LIMITS = (Limits(nodes=50), Limits(depth=1), Limits(p1time=300, p2time=300, p1inc=5, p2inc=5))
# Each has the time that it allows, and is for White and Black in turn. The other side's clock is a trap.
TIME_LIMITS = (
    (200, Limits(movetime=200)),
    (20, Limits(movetime=20)),
    (200, Limits(p1time=200, p2time=60_000, p1inc=0, p2inc=0)),
    (200, Limits(p1time=60_000, p2time=200, p1inc=0, p2inc=0)),
)
UNKNOWN_LINES = ("xyzzy", "", "frobnicate 1 two 3", SetOption("Unheard", "1"))
FLUSH_HINT = (
    "Output to a pipe is buffered, so flush after every line: fflush(stdout) in C, std::endl in C++, "
    "print(..., flush=True) in Python, $|=1 in Perl. Also read one line at a time, not all of the input."
)


def handshake(subject: Subject) -> str:
    try:
        with _unintroduced(subject) as engine:
            _greet(engine)
    except Crashed as crash:
        if "No module named 'spline_" in crash.stderr:
            crash.hint = "This Python lacks the SDK. Use the arena's own: arena check -- '{python}' bot.py"
        raise
    except Unanswered as silence:
        if not _greets_when_input_ends(subject):
            raise
        silence.problem, silence.hint = "its answers arrive only when its input ends", FLUSH_HINT
        subject.unflushed = silence
        return "answers ugi and isready"
    try:
        with EngineClient(subject.spec, subject.game, Timeouts(startup_ms=subject.timeout_ms)) as client:
            name = shorten(client.reported_name, 30) or "no id name"
            return "; ".join([f"{name}, {plural(len(client.options), 'option')}", *client.warnings])
    except EngineRefused as refusal:
        hint = "Declare the Game and Size options for the games that it plays, or check it on another --game or --size."
        raise Failed(str(refusal), hint) from None


def flushing(subject: Subject) -> str:
    if subject.unflushed:
        raise subject.unflushed
    # A crash or a slow search is for the later checks to report.
    with suppress(Crashed), subject.started() as engine:
        engine.show(start(subject.game))
        engine.send(Go(QUICK))
        answered = engine.listen(BestMove, seconds=PROMPT_SECONDS)
        if not answered and not _still_searching(engine) and _moves_when_pushed(subject):
            raise Failed("its bestmove is held back until more input comes, or the input ends", FLUSH_HINT)
    return "no answer is held back"


def legal_moves(subject: Subject) -> str:
    """Ask for a move in the positions of several games.

    Each game has a process of its own, so that a failure to start afresh is left to `second_game`.
    """
    _answers_once(subject)
    asked: list[Variation] = []
    for samples in stacked_games(subject.game):
        with subject.started() as engine:
            chosen = spread(samples, POSITIONS_OF_A_GAME)
            deadline = perf_counter() + SECONDS_FOR_A_CHECK / 3
            for sample in chosen:
                if perf_counter() < deadline or sample is chosen[-1]:
                    engine.show(sample)
                    engine.legal_move()
                    asked.append(sample)
    with subject.started() as engine:
        for sample, limits in zip(stacked_games(subject.game)[0][4:], OTHER_LIMITS, strict=False):
            engine.show(sample)
            engine.legal_move(limits)
            asked.append(sample)
    stacked = sum((sample.position.white | sample.position.black) >> subject.game.size**2 > 0 for sample in asked)
    return f"one legal bestmove in {plural(len(asked), 'position')}, {stacked} of them stacked"


def time_keeping(subject: Subject) -> str:
    """Checks each kind of time limit. A busy machine can make any engine late, so only repeated lateness fails."""
    late = 0
    while True:
        try:
            return _time_each_limit(subject) + (f"; late in {late} of {late + 1} tries" if late else "")
        except Failed as failure:
            late += 1
            if late == TIMING_ATTEMPTS or isinstance(failure, Crashed | Unanswered):
                raise


def second_game(subject: Subject) -> str:
    first, second, _ = stacked_games(subject.game)
    with subject.started() as engine:
        try:
            for opening in (first[-1], start(subject.game), second[:4][-1]):
                _play_out(engine, opening)
                engine.new_game()
        except Failed as failure:
            failure.hint = "One process plays many games. Start from an empty board at every 'position startpos'."
            raise
    return "three games in one process"


def unknown_lines(subject: Subject) -> str:
    try:
        with subject.started() as engine:
            engine.show(stacked_games(subject.game)[0][-1])
            for line in UNKNOWN_LINES:
                engine.send(line)
                engine.settle("answered an unknown line with a move")
            engine.legal_move()
    except Failed as failure:
        failure.hint = "Ignore empty lines, and every command or option that the engine does not know."
        failure.position = None
        raise
    return "ignores them and plays on"


def quitting(subject: Subject) -> str:
    with subject.started() as engine:
        engine.send(Signal.QUIT)
        if not engine.process.wait(PROMPT_SECONDS):
            raise Failed(f"still runs {PROMPT_SECONDS:g} s after quit", "Exit on quit, and end any other threads.")
    with subject.started() as engine:
        engine.process.close_input()
        if not engine.process.wait(PROMPT_SECONDS):
            hint = "Exit when a read finds the end of input; a loop that takes it for an empty line spins for ever."
            raise Failed(f"still runs {PROMPT_SECONDS:g} s after its input ended", hint)
    return "exits on quit and at the end of input"


@contextmanager
def _unintroduced(subject: Subject) -> Iterator[Conversation]:
    hint = "Give the command that starts the engine from this folder, as in: arena check -- ./bot"
    try:
        process = EngineProcess(resolve(subject.spec, subject.spec.command))
    except EngineRefused as refusal:
        raise Failed(str(refusal), hint) from None
    except OSError as error:
        raise Failed(f"cannot be started: {explain_start_failure(error)}", hint) from None
    with conversation(process, subject.timeout_ms / 1000) as engine:
        yield engine


def _greet(engine: Conversation) -> None:
    engine.send(Signal.UGI)
    if not engine.listen(Ok.UGI):
        hint = "Answer ugi with a line that is just 'ugiok', on stdout, and flush. For a slow start, raise --timeout."
        if answers_uci(engine.process):
            raise Failed("sent no ugiok", f"{UCI_HINT.capitalize()}.")
        raise Unanswered(f"sent no ugiok within {duration(engine.patience * 1000)}", hint)
    engine.settle("sent a bestmove that no go asked for")


def _greets_when_input_ends(subject: Subject) -> bool:
    with suppress(Failed), _unintroduced(subject) as engine:
        engine.send(Signal.UGI, Signal.IS_READY, Signal.QUIT)
        engine.process.close_input()
        return all(engine.listen(expected, seconds=engine.patience / 2) for expected in (Ok.UGI, Ok.READY))
    return False


def _answers_once(subject: Subject) -> None:
    """Checks that no second answer follows, as a game would take it for the answer to the next question."""
    with subject.started() as engine:
        engine.show(start(subject.game))
        engine.send(Go(QUICK), Signal.IS_READY)
        answers: list[Reply] = []
        while reply := engine.listen(Ok.READY, BestMove, seconds=SECONDS_FOR_A_REPEAT if len(answers) > 1 else None):
            answers.append(reply)
            if sum(isinstance(answer, BestMove) for answer in answers) > 1:
                raise Failed("answered twice: two bestmove lines for one go", "Print exactly one bestmove for each go.")
            if answers.count(Ok.READY) > 1:
                raise Failed("answered twice: two readyok lines for one isready", "Print readyok only when asked.")


def _still_searching(engine: Conversation) -> bool:
    engine.send(Signal.IS_READY)
    return engine.listen(Ok.READY, BestMove, seconds=PROMPT_SECONDS / 4) == Ok.READY


def _moves_when_pushed(subject: Subject) -> bool:
    """Whether the move that did not come by itself comes at once when more output, or an exit, follows it."""
    with subject.started() as engine, suppress(EngineGone):
        engine.show(start(subject.game))
        engine.send(Go(QUICK), Signal.IS_READY)
        engine.process.close_input()
        return engine.listen(BestMove, seconds=min(PROMPT_SECONDS, engine.patience) / 2) is not None
    return False


def _time_each_limit(subject: Subject) -> str:
    margin = Timeouts().margin_ms
    hint = f"Times are in milliseconds, and p1time is White's clock. A move over {margin} ms late loses the game."
    worst = 0.0
    with subject.started() as engine:
        for sample, (allowed, limits) in zip(stacked_games(subject.game)[0], TIME_LIMITS, strict=False):
            engine.show(sample)
            began = perf_counter()
            engine.send(Go(limits))
            answered = engine.listen(BestMove, seconds=allowed / 1000 + PROMPT_SECONDS)
            taken = round((perf_counter() - began) * 1000)
            if not answered:
                raise Unanswered(f"no move {duration(taken)} after '{format_command(Go(limits))}'", hint)
            if taken > allowed + margin:
                raise Failed(f"took {duration(taken)} for a move that was allowed {duration(allowed)}", hint)
            worst = max(worst, taken - allowed)
    return "keeps to movetime and to the clock" + (f", at worst {duration(worst)} over" if worst else "")


def _play_out(engine: Conversation, sample: Variation) -> None:
    deadline = perf_counter() + SECONDS_FOR_A_CHECK / 3
    for _ in range(LONGEST_GAME):
        engine.show(sample)
        sample = sample.then(engine.legal_move())
        if sample.position.outcome or perf_counter() > deadline:
            return


def files_of(spec: EngineSpec) -> dict[Path, tuple[int, ...]]:
    return {path: stamp_of(path) for path in files_within(Path(spec.base))}


def own_folder(subject: Subject) -> str:
    """If the engine wrote in its folder, checks that it also plays where that is read-only, as in a contest."""
    stamps = set() if subject.as_built is None else files_of(subject.spec).items() - subject.as_built.items()
    if not (written := sorted(path for path, _ in stamps)):
        return ""
    wrote = f"it wrote {listing([relative_path(path, subject.spec.base) for path in written])}"
    with suppress(Failed, EngineRefused):
        legal_moves(replace(subject, spec=replace(subject.spec, sandbox="folder")))
        return f"{wrote}, and also plays where it cannot"
    outputs = [os.path.normpath(working_folder(subject.spec) / output) for output in subject.spec.outputs]
    if all(any(map(path.is_relative_to, outputs)) for path in written):
        return f"{wrote}, among its outputs; only a contest would turn it away for that"
    hint = "Write to stderr, or under $TMPDIR. If the engine is for no contest, list the file under outputs."
    raise Failed(f"{wrote}, which a contest's sandbox does not allow", hint)
