"""One game: move by move, or in brief on one screen."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from spline_rules import Position

from ..model.grades import Blunder, GameGrade, Mistake
from ..model.records import GameRecord, describe_fault
from ..presentation.game_list import RESULTS
from ..presentation.grades import describe_blunder, some_of
from ..presentation.played_moves import PlayedMove, describe_search, played_moves
from ..solving.grades import chances_of
from ..solving.judge import expected_score, read_score
from ..store import RunReader
from ..support.text import duration, listing, local_time, plural, printable, shell_command, shorten
from .board import board, board_after, legend
from .layout import Block, paragraph, print_blocks

SCREEN_LINES = 24
CHART_WIDTH = 62
BARS = "▁▂▃▄▅▆▇█"
_FORFEITS = {"time": "on time", "illegal": "by an illegal move", "crash": "by a crash"}


def print_replay(run: RunReader, game: GameRecord) -> None:
    opening, grade = game.moves[: game.opening_plies], run.grade(game.id)
    mistakes = {mistake.ply: mistake for mistake in grade.mistakes} if grade else {}
    blunders = {blunder.ply: blunder for blunder in grade.blunders} if grade else {}
    rules = run.tournament.rules
    position = rules.start().after(opening)
    blocks = [
        _heading(run, game),
        [legend(rules)],
        [*paragraph(" ".join(opening) or "none", bullet="Opening: "), board_after(rules, opening)],
    ]
    for played in played_moves(game):
        mover = f"{game.mover(played.ply)} ({position.turn.title()})"
        effect, position = rules.effect(position, played.move), position.play(played.move)
        slip = mistakes.get(played.ply) or blunders.get(played.ply)
        blocks.append([*_describe_move(played, mover, slip), board(position, effect)])
    blocks.append(paragraph(" ".join(game.moves) or "none", bullet="Moves: ") + _ending(game, position))
    if grade:
        blocks[-1] += paragraph(_describe_grade(grade), bullet="Graded: ")
    if game.fault:
        blocks.append([Text(printable(describe_fault(game.fault), keep="\n"))])
    print_blocks(blocks)


def print_brief(run: RunReader, game: GameRecord) -> None:
    rules, grade = run.tournament.rules, run.grade(game.id)
    top = _heading(run, game) + _ending(game, rules.start().after(game.moves))
    if game.fault:
        top += paragraph(shorten(f"{game.fault.engine} {game.fault.cause}", 150))
    chances = {chance.ply: chance.white for chance in chances_of(grade, game, rules)} if grade else {}
    # Blunders are only looked for before the part that is proved, so this is in the order of play.
    slips: list[Mistake | Blunder] = [*grade.blunders, *grade.mistakes] if grade else []
    blocks = [top, _chart(game, chances, slips)]
    if not slips:
        graded = paragraph(_describe_grade(grade), bullet="Graded: ") if grade else _command("grade", run.folder)
        print_blocks([*blocks, [board_after(rules, game.moves)], graded])
        return
    # The loser's last slip is the one that it did not recover from.
    decisive = next((slip for slip in reversed(slips) if rules.turn_at(slip.ply - 1) != game.winner), slips[-1])
    picture = [*paragraph(f"Before ply {decisive.ply}:"), board_after(rules, game.moves[: decisive.ply - 1])]
    last = _command("analyse", "--from", f"{run.folder}:{game.id}:{decisive.ply}")
    used = sum(line.plain.count("\n") + 1 for block in (*blocks, picture, last) for line in block) + 4
    room = max(SCREEN_LINES - used, 2)
    gravest = sorted(slips, key=lambda slip: (slip is not decisive, -slip.ply))[: room - (len(slips) > room)]
    lines = [_slip_line(game, slip) for slip in slips if slip in gravest]
    if left_out := len(slips) - len(gravest):
        lines.append(Text(f"... and {left_out:,} more, which the whole replay marks."))
    print_blocks([*blocks, lines, picture, last])


def _heading(run: RunReader, game: GameRecord) -> Block:
    lines = paragraph(f"Game {game.id} of {run.tournament.name}: {game.white} (White) v {game.black} (Black)", "bold")
    if game.fault and game.ended:
        lines += paragraph(f"It ended at {local_time(game.ended).replace('T', ' ')}.")
    return lines + ([] if game.voided is None else paragraph(game.voided, "bold red", "Voided: "))


def _chart(game: GameRecord, graded: Mapping[int, float], slips: Sequence[Mistake | Blunder]) -> Block:
    """White's expected score over the plies, by the grade and by each engine's own scores."""
    rows = {"the grade": dict(graded)} if graded else {}
    for played in played_moves(game):
        if played.score and (score := read_score(played.score)):
            own, is_white = expected_score(score), played.ply % 2 == 1
            said = rows.setdefault("White's scores" if is_white else "Black's scores", {})
            said[played.ply] = said[played.ply + 1] = own if is_white else 1 - own
    first, end = game.opening_plies + 1, len(game.moves) + 2
    step = -((first - end) // CHART_WIDTH)
    spans = [range(start, start + step) for start in range(first, end, step)]

    def bar(chances: Mapping[int, float], span: range) -> str:
        known = [chances[ply] for ply in span if ply in chances]
        return BARS[round(known[-1] * (len(BARS) - 1))] if known else " "

    lines = [Text(f"  {name:15}{''.join(bar(chances, span) for span in spans)}") for name, chances in rows.items()]
    for name, kind in (("mistakes", Mistake), ("blunders", Blunder)):
        if plies := {slip.ply for slip in slips if isinstance(slip, kind)}:
            marks = "".join(" " if plies.isdisjoint(span) else "^" for span in spans)
            lines.insert(1, Text(f"    {name:13}{marks.rstrip()}"))
    return [Text(f"White's chances from ply {first} to the end, by"), *lines] if lines else []


def _slip_line(game: GameRecord, slip: Mistake | Blunder) -> Text:
    start = f"Ply {slip.ply}: {slip.move} by {shorten(printable(game.mover(slip.ply)), 16)}"
    if isinstance(slip, Mistake):
        return Text(shorten(f"{start} is a mistake; winning: {some_of(slip.winning, 3)}", 80), "red")
    fall = f"{'White' if slip.ply % 2 else 'Black'} {slip.before:.0%} to {slip.after:.0%}"
    return Text(f"{start} is a blunder, {fall}; try {slip.better}", "yellow")


def _command(*words: object) -> Block:
    return [Text(f"Next: {shell_command('arena', *words)}")]


def _describe_move(played: PlayedMove, mover: str, slip: Mistake | Blunder | None) -> Block:
    depth, nodes, pv = played.search or (None, None, ())
    details = (
        duration(round(played.time_us / 1000, 2)),
        played.score and f"score {played.score}",
        describe_search(depth, nodes),
    )
    lines = paragraph(f"Ply {played.ply}: {mover} plays {played.move} ({', '.join(filter(None, details))})")
    if len(pv) > 1:
        lines += paragraph(" ".join(pv), "dim", bullet="Expects: ")
    if isinstance(slip, Mistake):
        lines += paragraph(f"it throws away the win that {listing(slip.winning, 'or')} keeps", "bold red", "Mistake: ")
    elif slip:
        lines += paragraph(describe_blunder(slip), "bold yellow", "Blunder: ")
    return lines


def _describe_grade(grade: GameGrade) -> str:
    mistakes = ", ".join(
        f"{mistake.move} by {grade.mover(mistake.ply)} on ply {mistake.ply}" for mistake in grade.mistakes
    )
    found = f"{plural(len(grade.mistakes), 'mistake')}: {mistakes}" if mistakes else "no mistake"
    if grade.unsolved:
        found += f"; too hard to solve before ply {grade.first_ply + grade.unsolved}"
    return found + (f", where {grade.judge} finds {plural(len(grade.blunders), 'blunder')}" if grade.judge else "")


def _ending(game: GameRecord, position: Position) -> Block:
    winner, loser = (game.white, game.black) if game.winner == "white" else (game.black, game.white)
    if game.reason in _FORFEITS:
        how = f"{winner} wins, as {loser} forfeits {_FORFEITS[game.reason]}"
    else:
        how = f"{f'{winner} wins' if game.winner else 'drawn'} {position.game.describe_ending(position)}"
    return paragraph(f"Result: {RESULTS[game.winner]}, {how}", "bold")
