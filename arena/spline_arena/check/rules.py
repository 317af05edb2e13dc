"""Compares an engine's rules with the referee's, and finds a short game on which they differ."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations, product, zip_longest
from time import perf_counter

from spline_protocol.commands import QUERY_TOPICS, format_command
from spline_protocol.messages import BestMove, GoPerft, Info, NodeCount, Ok, Query, Response, SetPosition, Signal
from spline_protocol.session import answer_query
from spline_rules import Game, Position, RulesError, perft

from ..model.variation import Variation, variations_along
from ..support.text import plural, shorten
from .conversation import PROMPT_SECONDS, SECONDS_FOR_A_CHECK, Absent, Conversation, Failed, Subject, Unanswered
from .positions import key_positions, ordinary_positions, spread, stacked_games, start

MOST_MOVES_FOR_DEPTH_3 = 100
MOST_PLIES_OF_SHORTER_GAMES = 30_000
LONGEST_LIST = 600
LONGEST_SHOWN_GAME = 60
DIVIDE_HINT = "To have the wrong moves named, print 'info string MOVE: COUNT' for each move before 'nodes'."

Difference = Callable[[Variation], Failed | None]
"""Asks the engine about a position, and says how its answer differs from the referee's, if it does."""


def check_perft(subject: Subject) -> str:
    game = subject.game
    with subject.started() as engine:
        with engine.trying("go perft"):
            engine.show(start(game))
            engine.send(GoPerft(1))
            first = engine.listen(NodeCount, BestMove, seconds=PROMPT_SECONDS)
        if not isinstance(first, NodeCount):
            raise Absent("add go perft to have its rules compared")
        at_depth = [partial(count_difference, engine, depth) for depth in range(4)]
        keys, others = key_positions(game), ordinary_positions(game)
        compared = _compare(keys, others, at_depth[1], _rules_hint(game))
        hint = "Its counts at depth 1 were right, so look at how the search makes a move, ends a game and takes back."
        _compare((), [*spread(keys, 40), *spread(others, 30)], at_depth[2], hint)
        deepest = (start(game), stacked_games(game)[0][-4:][0])
        within_reach = [sample for sample in deepest if len(sample.position.legal_moves()) <= MOST_MOVES_FOR_DEPTH_3]
        _compare((), within_reach, at_depth[3], hint)
    return f"its rules agree with the referee's in {plural(compared, 'position')}"


def check_queries(subject: Subject) -> str:
    game = subject.game
    with subject.started() as engine:
        with engine.trying("query"):
            engine.show(start(game))
            topics = [topic for topic in QUERY_TOPICS if _response(engine, topic) is not None]
        if not topics:
            raise Absent("no response")

        def difference(sample: Variation) -> Failed | None:
            engine.show(sample)
            for topic in topics:
                answer, truth = _response(engine, topic), answer_query(topic, sample.position)
                if answer != truth:
                    return Failed(f"query {topic} gives {shorten(answer or 'nothing', 40)}; the referee says {truth}")
            return None

        hint = f"Player 1 is White. {_rules_hint(game)}"
        compared = _compare(key_positions(game), ordinary_positions(game), difference, hint)
    return f"{', '.join(topics)}: agreed in {plural(compared, 'position')}"


def count_difference(engine: Conversation, depth: int, sample: Variation) -> Failed | None:
    """Compare `go perft`: its total, and the count of each move if the engine gives those."""
    position, listed = sample.position, list[tuple[str, int]]()
    engine.show(sample)
    engine.send(GoPerft(depth))
    for reply in engine.replies():
        if isinstance(reply, NodeCount | BestMove):
            break
        if isinstance(reply, Info) and (found := re.fullmatch(r"(\S{1,40}): (\d{1,20})", reply.string or "")):
            listed.append((found[1], int(found[2])))
    else:
        hint = "End every go perft with 'nodes COUNT', in a finished game too."
        raise Unanswered(f"did not answer go perft {depth}", hint, position)
    truth = {move: perft(position.play(move), depth - 1) if depth > 1 else 1 for move in position.legal_moves()}
    answer, total = reply.nodes if isinstance(reply, NodeCount) else "a move", sum(truth.values())
    # Other lines may have the same form, such as `time: 12`.
    counts = [
        (name if name in truth else _spelled(position, name), count)
        for name, count in listed
        if name in truth or position.game.geometry.cells_in(name)
    ]
    can_tell = sum(count for _, count in counts) == answer
    wrong = list(_wrong_moves(counts, truth)) if can_tell else []
    if answer == total and not wrong:
        return None
    verdict = f"the referee counts {total}" if answer != total else "so does the referee, but for other moves"
    lines = [f"go perft {depth} gives {answer}; {verdict}", _referees_list(position, truth, depth), *wrong]
    exchange = (
        f"> {format_command(SetPosition(sample.moves, sample.fen))}",
        f"> go perft {depth}",
        f"< nodes {answer}" if isinstance(reply, NodeCount) else "< bestmove",
    )
    return Failed("\n".join(lines), "" if can_tell else DIVIDE_HINT, position, exchange)


def _spelled(position: Position, move: str) -> str:
    try:
        position.play(move)
    except RulesError:
        return move
    return position.game.spelling(move)


def _wrong_moves(counts: Sequence[tuple[str, int]], truth: dict[str, int]) -> Iterator[str]:
    """A line for each way in which the engine's list is wrong. It may leave out a move whose count is 0."""
    times = Counter(move for move, _ in counts)
    groups = {
        "It lacks": [move for move, count in truth.items() if count and move not in times],
        "It invents": [move for move in times if move not in truth],
        "It lists twice": [move for move in times if times[move] > 1],
        "It miscounts after": [
            f"{move} ({count}, not {truth[move]})" for move, count in counts if truth.get(move, count) != count
        ],
    }
    return (f"{label}: {shorten(' '.join(moves), LONGEST_LIST)}" for label, moves in groups.items() if moves)


def _referees_list(position: Position, truth: dict[str, int], depth: int) -> str:
    if position.outcome:
        return f"The referee has no moves: the game has ended {position.game.describe_ending(position)}"
    moves = (move if depth == 1 else f"{move}:{count}" for move, count in truth.items())
    return f"The referee's moves: {' '.join(moves)}"


def _response(engine: Conversation, topic: str) -> str | None:
    engine.send(Query(topic), Signal.IS_READY)
    reply = engine.listen(Ok.READY, Response)
    if not isinstance(reply, Response):
        return None
    engine.listen(Ok.READY)
    return reply.answer


def _rules_hint(game: Game) -> str:
    lines = ["Every row, column and long diagonal wins, on each level but the top."]
    rules = lines if game.winning_lines == game.geometry.lines else game.instructions[:1]
    reference = f"See: arena rules {game.name}"
    return " ".join(["A finished game has no moves.", *rules, "A ball needs all four below it.", reference])


def _compare(keys: Sequence[Variation], others: Sequence[Variation], difference: Difference, hint: str) -> int:
    """Ask about all the `keys`, and as many `others` as time allows. Return how many agreed, or raise Failed."""
    for sample in keys:
        if found := difference(sample):
            raise _shortest(sample, found, difference, hint)
    deadline = perf_counter() + SECONDS_FOR_A_CHECK
    # In this order most positions go on from the one before, so the engine need not replay the whole game.
    for compared, sample in enumerate(sorted(others, key=lambda sample: sample.moves)):
        if perf_counter() > deadline:
            return len(keys) + compared
        if found := difference(sample):
            raise _shortest(sample, found, difference, hint)
    return len(keys) + len(others)


def _shortest(sample: Variation, found: Failed, difference: Difference, hint: str) -> Failed:
    """The failure in the shortest game that can be made of this one."""
    sample = _shrink(sample, difference)
    # It is asked once more, so that the exchange that is shown ends with this position.
    failure = difference(sample) or found
    if len(sample.moves) > LONGEST_SHOWN_GAME:
        where = f"after the {len(sample.moves)} moves below"
    else:
        where = f"after {' '.join(sample.moves)}" if sample.moves else "on the empty board"
    failure.problem += f"\nShortest difference found: {where}"
    failure.hint, failure.position = f"{hint}\n{failure.hint}".strip(), sample.position
    return failure


def _shrink(sample: Variation, difference: Difference) -> Variation:
    deadline, plies_left = perf_counter() + SECONDS_FOR_A_CHECK, MOST_PLIES_OF_SHORTER_GAMES
    game = sample.position.game
    while True:
        known = variations_along(game, sample.moves)
        for moves in _shorter(sample.moves):
            plies_left -= len(moves)
            if plies_left < 0 or perf_counter() > deadline:
                return sample
            shared = next((at for at, move in enumerate(moves) if move != sample.moves[at]), len(moves))
            try:
                candidate = Variation(known[shared].position.after(moves[shared:]), moves)
            except RulesError:
                continue
            if difference(candidate):
                sample = candidate
                break
        else:
            return sample


def _shorter(moves: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The game cut short, then without a move of each side, with the colours swapped, and without any one or two."""
    for length in range(len(moves)):
        yield moves[:length]
    white, black = moves[::2], moves[1::2]
    for first, second in product(range(len(white)), range(len(black))):
        yield _in_turn(_without(white, first), _without(black, second))
    for first in range(len(white)):
        yield _in_turn(black, _without(white, first))
    for count in (1, 2):
        for dropped in combinations(range(len(moves)), count):
            yield _without(moves, *dropped)


def _without(moves: tuple[str, ...], *dropped: int) -> tuple[str, ...]:
    return tuple(move for at, move in enumerate(moves) if at not in dropped)


def _in_turn(white: Sequence[str], black: Sequence[str]) -> tuple[str, ...]:
    return tuple(move for move in chain.from_iterable(zip_longest(white, black)) if move)
