"""One game: move by move, or in brief on one screen."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from spline_protocol.messages import Score
from spline_rules import Position

from ..model.grades import Slip
from ..model.records import GameRecord, describe_fault
from ..presentation.game_list import RESULTS, PlayedMove, played_moves
from ..presentation.grades import describe_grade, some_of
from ..solving.grades import chances_of, marked_slips, turning_point
from ..solving.judge import expected_score
from ..store import RunReader
from ..support.text import duration, local_time, printable, shell_command, shorten
from .analysis import describe_search
from .board import board, board_after, legend
from .layout import Block, paragraph, print_blocks

SCREEN_LINES = 24
CHART_WIDTH = 62
WINS_IN_A_LINE = 3
BARS = "▁▂▃▄▅▆▇█"
_FORFEITS = {"time": "on time", "illegal": "by an illegal move", "crash": "by a crash"}


def print_replay(run: RunReader, game: GameRecord) -> None:
    opening, grade = game.moves[: game.opening_plies], run.grade(game.id)
    slips = {slip.ply: slip for slip in marked_slips(grade, game)} if grade else {}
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
        lines = _describe_move(played, mover)
        if slip := slips.get(played.ply):
            lines.append(_slip_line(game, slip))
            if len(slip.better) > WINS_IN_A_LINE:
                lines += paragraph(" ".join(slip.better), bullet="All that win: ")
        blocks.append([*lines, board(position, effect)])
    blocks.append(paragraph(" ".join(game.moves) or "none", bullet="Moves: ") + _ending(game, position))
    if grade:
        blocks[-1] += paragraph(describe_grade(rules, game, grade))
    if game.fault:
        blocks.append([Text(printable(describe_fault(game.fault), keep="\n"))])
    print_blocks(blocks)


def print_brief(run: RunReader, game: GameRecord) -> None:
    rules, grade = run.tournament.rules, run.grade(game.id)
    top = _heading(run, game) + _ending(game, rules.start().after(game.moves))
    if game.fault:
        top += paragraph(shorten(f"{game.fault.engine} {game.fault.cause}", 150))
    estimated, proved = chances_of(grade, game) if grade else ({}, {})
    slips = marked_slips(grade, game) if grade else []
    blocks = [top, _chart(game, estimated | proved, slips)]
    if not (grade and slips):
        last = paragraph(describe_grade(rules, game, grade)) if grade else []
        if not grade or (game.winner and grade.lesser_slips is None):
            last += _command("grade", run.folder)
        print_blocks([*blocks, [board_after(rules, game.moves)], last])
        return
    turning = turning_point(grade, game)
    decisive = turning or slips[-1]
    caption = f"Before ply {decisive.ply}{', the turning point' if turning else ''}:"
    picture = [*paragraph(caption), board_after(rules, game.moves[: decisive.ply - 1])]
    last = _command("analyse", "--from", f"{run.folder}:{game.id}:{decisive.ply}")
    used = sum(line.plain.count("\n") + 1 for block in (*blocks, picture, last) for line in block) + 4
    room = max(SCREEN_LINES - used, 2)
    gravest = sorted(slips, key=lambda slip: (slip != decisive, -slip.ply))[: room - (len(slips) > room)]
    lines = [_slip_line(game, slip) for slip in slips if slip in gravest]
    if left_out := len(slips) - len(gravest):
        lines.append(Text(f"... and {left_out:,} more, which the whole replay marks."))
    print_blocks([*blocks, lines, picture, last])


def _heading(run: RunReader, game: GameRecord) -> Block:
    lines = paragraph(f"Game {game.id} of {run.tournament.name}: {game.white} (White) v {game.black} (Black)", "bold")
    if game.fault and game.ended:
        lines += paragraph(f"It ended at {local_time(game.ended).replace('T', ' ')}.")
    return lines + ([] if game.voided is None else paragraph(game.voided, "bold red", "Voided: "))


def _chart(game: GameRecord, graded: Mapping[int, float], slips: Sequence[Slip]) -> Block:
    """White's expected score over the plies, by the grade and by each engine's own scores."""
    rows = {"the grade": dict(graded)} if graded else {}
    for played in played_moves(game):
        if played.score:
            unit, value, *_ = played.score.split()
            own, is_white = expected_score(Score("mate" if unit == "mate" else "cp", int(value))), played.ply % 2 == 1
            said = rows.setdefault("White's scores" if is_white else "Black's scores", {})
            said[played.ply] = said[played.ply + 1] = own if is_white else 1 - own
    first, end = game.opening_plies + 1, len(game.moves) + 2
    step = -((first - end) // CHART_WIDTH)
    spans = [range(start, start + step) for start in range(first, end, step)]

    def bar(chances: Mapping[int, float], span: range) -> str:
        known = [chances[ply] for ply in span if ply in chances]
        return BARS[round(known[-1] * (len(BARS) - 1))] if known else " "

    lines = [Text(f"  {name:15}{''.join(bar(chances, span) for span in spans)}") for name, chances in rows.items()]
    for name in ("mistakes", "blunders", "inaccuracy", "shortening"):
        if plies := {slip.ply for slip in slips if name.startswith(slip.kind)}:
            marks = "".join(" " if plies.isdisjoint(span) else "^" for span in spans)
            lines.insert(1, Text(f"    {name:13}{marks.rstrip()}"))
    return [Text(f"White's chances from ply {first} to the end, by"), *lines] if lines else []


def _slip_line(game: GameRecord, slip: Slip) -> Text:
    start = f"Ply {slip.ply}: {slip.move} by {shorten(printable(game.mover(slip.ply)), 16)}"
    if slip.kind == "mistake":
        return Text(shorten(f"{start} is a mistake; winning: {some_of(slip.better, WINS_IN_A_LINE)}", 80), "red")
    if slip.kind == "shortening":
        ends = f"loses by ply {slip.after:.0f}; {slip.better[0]} holds out until {slip.before:.0f}"
        return Text(f"{start} {ends}", "yellow")
    fall = f"{'White' if slip.ply % 2 else 'Black'} {slip.before:.0%} to {slip.after:.0%}"
    kind = "a blunder" if slip.kind == "blunder" else "an inaccuracy"
    return Text(f"{start} is {kind}, {fall}; try {slip.better[0]}", "yellow")


def _command(*words: object) -> Block:
    return [Text(f"Next: {shell_command('arena', *words)}")]


def _describe_move(played: PlayedMove, mover: str) -> Block:
    details = (
        duration(round(played.time_us / 1000, 2)),
        played.score and f"score {played.score}",
        describe_search(played.depth, played.nodes),
    )
    lines = paragraph(f"Ply {played.ply}: {mover} plays {played.move} ({', '.join(filter(None, details))})")
    if len(played.pv) > 1:
        lines += paragraph(" ".join(played.pv), "dim", bullet="Expects: ")
    return lines


def _ending(game: GameRecord, position: Position) -> Block:
    winner, loser = (game.white, game.black) if game.winner == "white" else (game.black, game.white)
    if game.reason in _FORFEITS:
        how = f"{winner} wins, as {loser} forfeits {_FORFEITS[game.reason]}"
    else:
        how = f"{f'{winner} wins' if game.winner else 'drawn'} {position.game.describe_ending(position)}"
    return paragraph(f"Result: {RESULTS[game.winner]}, {how}", "bold")
