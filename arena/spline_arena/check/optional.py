"""What an engine may do. Each check raises Absent if the feature is missing, and Failed if it is there and wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import monotonic

from spline_protocol.commands import QUERY_TOPICS
from spline_protocol.messages import (
    IS_READY,
    READY_OK,
    STOP,
    BestMove,
    Go,
    GoPerft,
    Limits,
    NodeCount,
    Query,
    Response,
)
from spline_protocol.session import answer_query
from spline_rules import Game, perft

from ..model.variation import Variation
from ..process.engine_process import EngineGone
from ..support.text import duration, plural, shorten
from .comparison import compare
from .conversation import PROMPT_SECONDS, Absent, Conversation, Crashed, Failed, Subject, Unanswered, is_move
from .samples import base_is_full, rule_samples, spread, stacked_games, start

SEARCH_SECONDS = 0.1
MOST_MOVES_FOR_DEPTH_3 = 100
FEN_HINT = "A FEN lists the cells by level, then rank, then file (1a1 1b1 1c1 ...), and then the side to move."


def stop(subject: Subject) -> str:
    with subject.started() as engine:
        with _absent_if_it_ends("go infinite"):
            engine.show(start(subject.game))
            engine.send(Go(Limits(infinite=True)))
            first = engine.listen(is_move, SEARCH_SECONDS)
            if first is None:
                engine.send(IS_READY)
                first = engine.listen(lambda reply: reply == READY_OK or is_move(reply), PROMPT_SECONDS)
            if isinstance(first, BestMove):
                raise Absent("go infinite does not wait for stop")
        began = monotonic()
        engine.send(STOP)
        reply = engine.listen(is_move, PROMPT_SECONDS if first else PROMPT_SECONDS / 8)
        taken = round((monotonic() - began) * 1000)
        if not isinstance(reply, BestMove):
            raise Absent("stop does not end a search")
        if first is None:
            raise Failed("obeys stop, but does not answer isready during a search", "Send readyok and search on.")
        engine.require_legal(reply.move)
        engine.send(STOP)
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
                    _show_as_fen(engine, sample, later_moves)
                    if "perft" in subject.passed and (problem := _count_difference(engine, 2)):
                        raise Failed(problem, position=engine.position)
                engine.legal_move()
    except Failed as failure:
        failure.hint = FEN_HINT
        raise
    return f"reads {plural(len(samples), 'position')}, also with moves after them"


def query(subject: Subject) -> str:
    with subject.started() as engine:
        with _absent_if_it_ends("query"):
            engine.show(start(subject.game))
            topics = [topic for topic in QUERY_TOPICS if _response(engine, topic) is not None]
        if not topics:
            raise Absent("no response")

        def difference(sample: Variation) -> str | None:
            engine.show(sample)
            for topic in topics:
                answer, truth = _response(engine, topic), answer_query(topic, sample.position)
                if answer != truth:
                    return f"query {topic} gives {shorten(answer or 'nothing', 40)}; the referee says {truth}"
            return None

        compared = compare(rule_samples(subject.game), difference, f"Player 1 is White. {_rules_hint(subject.game)}")
    return f"{', '.join(topics)}: agreed in {plural(compared, 'position')}"


def counts(subject: Subject) -> str:
    with subject.started() as engine:
        with _absent_if_it_ends("go perft"):
            engine.show(start(subject.game))
            engine.send(GoPerft(1))
            first = engine.listen(lambda reply: isinstance(reply, NodeCount | BestMove), PROMPT_SECONDS)
            if not isinstance(first, NodeCount):
                raise Absent("add go perft to have its rules compared")

        def difference(depth: int, sample: Variation) -> str | None:
            engine.show(sample)
            return _count_difference(engine, depth)

        samples = rule_samples(subject.game)
        compared = compare(samples, partial(difference, 1), _rules_hint(subject.game))
        hint = "Its counts at depth 1 were right, so look at how the search makes a move, ends a game and takes back."
        compare(spread(samples, 60), partial(difference, 2), hint)
        deepest = (samples[0], stacked_games(subject.game)[0][-4:][0])
        within_reach = [sample for sample in deepest if len(sample.position.legal_moves()) <= MOST_MOVES_FOR_DEPTH_3]
        compare(within_reach, partial(difference, 3), hint)
    return f"its rules agree with the referee's in {plural(compared, 'position')}"


def _rules_hint(game: Game) -> str:
    lines = ["Every row, column and long diagonal wins, on each level but the top."]
    rules = lines if game.winning_lines == game.geometry.lines else game.instructions[:1]
    reference = f"See: arena rules {game.name}"
    return " ".join(["A finished game has no moves.", *rules, "A ball needs all four below it.", reference])


@contextmanager
def _absent_if_it_ends(command: str) -> Iterator[None]:
    try:
        yield
    except EngineGone:
        raise Absent(f"{command} ends the engine") from None


def _reads_fen(subject: Subject, sample: Variation) -> bool:
    try:
        with subject.started() as engine:
            engine.patience = min(engine.patience, PROMPT_SECONDS)
            _show_as_fen(engine, sample, 0)
            engine.legal_move()
    except (Crashed, Unanswered):
        raise Absent("no move after position fen") from None
    except Failed:
        return False
    return True


def _show_as_fen(engine: Conversation, sample: Variation, later_moves: int) -> None:
    game = sample.position.game
    split = max(len(sample.moves) - later_moves, 0)
    board, moves = game.start().after(sample.moves[:split]).fen(), sample.moves[split:]
    engine.show(Variation(game.from_fen(board).after(moves), moves, board))


def _response(engine: Conversation, topic: str) -> str | None:
    engine.send(Query(topic), IS_READY)
    reply = engine.listen(lambda reply: reply == READY_OK or isinstance(reply, Response))
    if not isinstance(reply, Response):
        return None
    engine.listen(lambda reply: reply == READY_OK)
    return reply.answer


def _count_difference(engine: Conversation, depth: int) -> str | None:
    assert engine.position is not None
    engine.send(GoPerft(depth))
    reply = engine.listen(lambda reply: isinstance(reply, NodeCount | BestMove))
    if reply is None:
        hint = "End every go perft with 'nodes COUNT', in a finished game too."
        raise Unanswered(f"did not answer go perft {depth}", hint, engine.position)
    answer, truth = reply.nodes if isinstance(reply, NodeCount) else "a move", perft(engine.position, depth)
    return None if answer == truth else f"go perft {depth} gives {answer}; the referee counts {truth}"
