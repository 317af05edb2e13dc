"""What a format has to show beyond the ratings: a verdict, a bracket or match points."""

from rich.cells import cell_len
from rich.text import Text

from ..formats.knockout import TIE_BREAK_RULE, Tie, bracket, round_name
from ..formats.sprt import Sprt
from ..formats.swiss import round_count, swiss_standings
from ..presentation.verdict import describe_sprt, sprt_as_json
from ..store import RunReader
from ..support.text import plural, printable
from .layout import Block, columns, pad, paragraph

_HOW_DECIDED = {"tie-break": " after a tie-break", "seed": " on seeding"}


def outcome_blocks(run: RunReader) -> list[Block]:
    show = {"sprt": _sprt, "knockout": _bracket, "swiss": _swiss}.get(run.tournament.format)
    return show(run) if show else []


def outcome_as_json(run: RunReader) -> dict[str, object]:
    match run.tournament.format:
        case "sprt":
            return {"sprt": sprt_as_json(Sprt(run))}
        case "knockout":
            return {"bracket": [[tie._asdict() for tie in ties] for ties in bracket(run)]}
        case "swiss":
            return {"swiss": [row._asdict() for row in swiss_standings(run)]}
    return {}


def _sprt(run: RunReader) -> list[Block]:
    settings = run.tournament.sprt
    verdict, *figures = describe_sprt(Sprt(run))
    heading = (
        f"SPRT of {' against '.join(run.tournament.names)}: H0 {settings.elo0:g} Elo, H1 {settings.elo1:g} Elo, "
        f"alpha {settings.alpha:g}, beta {settings.beta:g}"
    )
    lines = [line for sentence in figures for line in paragraph(sentence, bullet="  ")]
    return [paragraph(heading) + lines + paragraph(verdict, "bold")]


def _bracket(run: RunReader) -> list[Block]:
    rounds = bracket(run)
    width = max(cell_len(printable(name)) for name in run.tournament.names)
    blocks = [[Text(round_name(len(ties)), "bold"), *(Text(_tie(tie, width)) for tie in ties)] for ties in rounds]
    if any(tie.decided_by in _HOW_DECIDED for ties in rounds for tie in ties):
        blocks.append(paragraph(TIE_BREAK_RULE, "dim"))
    if champion := rounds[-1][0].winner:
        blocks.append(paragraph(f"Winner: {champion}", "bold"))
    return blocks


def _tie(tie: Tie, width: int) -> str:
    first, second = (pad(printable(name or "?"), width) for name in (tie.first, tie.second))
    if tie.decided_by == "bye":
        return f"  {first}  {'bye':^11}".rstrip()
    played = tie.first_points + tie.second_points
    score = f"{_points(tie.first_points):>4} - {_points(tie.second_points):<4}" if played else f"{'v':^11}"
    result = f"-> {printable(tie.winner)}{_HOW_DECIDED.get(tie.decided_by or '', '')}" if tie.winner else ""
    return f"  {first}  {score}  {second}  {result}".rstrip()


def _swiss(run: RunReader) -> list[Block]:
    table = swiss_standings(run)
    heading = f"Swiss standings after {len(table[0].opponents)} of {plural(round_count(run.tournament), 'round')}"
    rows = [
        [
            str(rank),
            row.name,
            *map(_points, (row.points, row.opponents_points, row.game_points, row.opponents.count(None))),
        ]
        for rank, row in enumerate(table, start=1)
    ]
    return [paragraph(heading) + columns(["#", "Engine", "Points", "Opponents' points", "Game points", "Byes"], rows)]


def _points(points: float) -> str:
    return f"{points:.1f}".removesuffix(".0")
