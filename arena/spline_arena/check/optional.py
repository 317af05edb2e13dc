"""What an engine may do. Each check raises Absent if the feature is missing, and Failed if it is there and wrong."""

from time import perf_counter

from spline_protocol.messages import BestMove, Go, Limits, Ok, Signal

from ..model.variation import Variation
from ..support.text import duration, plural
from .conversation import PROMPT_SECONDS, Absent, Crashed, Failed, Subject, Unanswered
from .positions import base_is_full, spread, stacked_games, start
from .rules import count_difference

SEARCH_SECONDS = 0.1
FEN_HINT = "A FEN lists the cells by level, then rank, then file (1a1 1b1 1c1 ...), and then the side to move."


def stop(subject: Subject) -> str:
    with subject.started() as engine:
        with engine.trying("go infinite"):
            engine.show(start(subject.game))
            engine.send(Go(Limits(infinite=True)))
            first = engine.listen(BestMove, seconds=SEARCH_SECONDS)
            if first is None:
                engine.send(Signal.IS_READY)
                first = engine.listen(Ok.READY, BestMove, seconds=PROMPT_SECONDS)
            if isinstance(first, BestMove):
                raise Absent("go infinite does not wait for stop")
        began = perf_counter()
        engine.send(Signal.STOP)
        reply = engine.listen(BestMove, seconds=PROMPT_SECONDS if first else PROMPT_SECONDS / 8)
        taken = round((perf_counter() - began) * 1000)
        if not isinstance(reply, BestMove):
            raise Absent("stop does not end a search")
        if first is None:
            raise Failed("obeys stop, but does not answer isready during a search", "Send readyok and search on.")
        engine.require_legal(reply.move)
        engine.send(Signal.STOP)
        engine.settle("sent a second bestmove for one go")
    return f"ends go infinite in {duration(taken)}"


def fen(subject: Subject) -> str:
    with subject.started() as engine:
        if engine.wants_legal_moves and "perft" not in subject.passed:
            raise Absent("it is sent the legal moves, so only go perft can show that it reads one")
    samples = sorted((s for game in stacked_games(subject.game) for s in spread(game, 8)), key=lambda s: len(s.moves))
    fullest = [game[-1] for game in stacked_games(subject.game)]
    # With the base full, no move that suits an empty board is legal. Otherwise one may be, by luck.
    enough = any if all(base_is_full(sample.position) for sample in fullest) else all
    if not enough(_reads_fen(subject, sample) for sample in fullest):
        raise Absent("no legal move after position fen")
    try:
        with subject.started() as engine:
            for sample in samples:
                for later_moves in (0, 1):
                    engine.show(shown := _as_fen(sample, later_moves))
                    if "perft" in subject.passed and (failure := count_difference(engine, 2, shown)):
                        raise failure
                engine.legal_move()
    except Failed as misread:
        misread.hint = FEN_HINT
        raise
    return f"reads {plural(len(samples), 'position')}, also with moves after them"


def _reads_fen(subject: Subject, sample: Variation) -> bool:
    try:
        with subject.started() as engine:
            engine.patience = min(engine.patience, PROMPT_SECONDS)
            engine.show(_as_fen(sample, 0))
            engine.legal_move()
    except (Crashed, Unanswered):
        raise Absent("no move after position fen") from None
    except Failed:
        return False
    return True


def _as_fen(sample: Variation, later_moves: int) -> Variation:
    game = sample.position.game
    split = max(len(sample.moves) - later_moves, 0)
    board, moves = game.start().after(sample.moves[:split]).fen(), sample.moves[split:]
    return Variation(game.from_fen(board).after(moves), moves, board)
