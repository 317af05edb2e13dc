"""A run's overview as text: the rating table, and a format's verdict, bracket or match points."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from ..formats.conclusion import Bracket, Conclusion, Findings, Part, Ranking, Snippet, Tie
from ..presentation.figures import microseconds, percent, short_number
from ..presentation.overview import Advice, Overview
from ..presentation.rating_columns import describe_endings, describe_head_to_head, describe_pairs, table_cells
from ..ratings.results import Ratings, Results
from ..support.text import printable
from .console import note, results
from .layout import Block, columns, pad, paragraph, print_blocks

KEY = ">Next: chance of being better than the next. White, Black: score as that colour."
CROSSTABLE_NAME = 16


def print_result(overview: Overview, keeps_table: bool) -> None:
    """The end of a run. A test or a tuning has its verdict in place of the table, as has a match of two by default."""
    is_a_test = overview.conclusion and overview.conclusion.verdict
    if is_a_test or (overview.is_a_match and not keeps_table):
        print_search_stats(overview)
        print_blocks([*_grounds(overview), paragraph(overview.last_word, "bold")])
    else:
        print_overview(overview)


def print_overview(overview: Overview) -> None:
    print_blocks([*_table_blocks(overview), paragraph(overview.last_word, "bold") if overview.verdict else []])


def print_search_stats(overview: Overview) -> None:
    """Print each engine's depth, nodes and time on stderr, so that the same games always give the same stdout."""
    rows = []
    for name, stats in overview.search_stats.items():
        depth = "-" if stats.depth.mean is None else f"{stats.depth.mean:.1f}"
        counts = stats.nodes.mean, stats.nodes_per_second
        nodes = ("-" if count is None else short_number(float(f"{count:.3g}")) for count in counts)
        rows.append([str(overview.ratings.ranks.get(name, "-")), name, depth, *nodes, microseconds(stats.mean_time_us)])
    if rows:
        table = columns(["#", "Mean of a move", "Depth", "Nodes", "Nodes/s", "Time"], rows)
        note("\n".join(["", *(line.plain for line in table), ""]))


def _grounds(overview: Overview) -> list[Block]:
    """What a verdict rests on, with one count of games and one Elo figure."""
    ratings = overview.ratings
    figures = describe_pairs(ratings.match) if ratings.match else []
    findings, *others = _conclusion_blocks(overview.conclusion) or [paragraph(overview.title)]
    if not (overview.conclusion and overview.conclusion.verdict):
        figures += [f"{row.name} forfeited {row.forfeits:,} of its games." for row in ratings.standings if row.forfeits]
    figures.append(overview.describe_commits())
    return [findings + _indented(figures), *others, _notes(overview.cautions, overview.advice)]


def _table_blocks(overview: Overview) -> list[Block]:
    ratings = overview.ratings
    blocks = [paragraph(overview.title, "bold") + paragraph(overview.describe_commits())]
    blocks.append(columns(*table_cells(ratings)))
    if ratings.games:
        blocks[-1] += paragraph(KEY, "dim")
        scores = _indented(describe_head_to_head(ratings.match), 0) if ratings.match else _crosstable(ratings)
        blocks += [scores, paragraph(describe_endings(ratings))]
    return [*blocks, _notes(ratings.notes, overview.advice), *_conclusion_blocks(overview.conclusion)]


def _notes(notes: Sequence[str], advice: Sequence[Advice]) -> Block:
    """The notes and the advice. A command is never wrapped, so that it can be copied."""
    lines = [line for note in notes for line in paragraph(note, bullet="Note: ")]
    for text, command in advice:
        lines += [*paragraph(text, bullet="Note: "), Text(f"      {printable(command)}")]
    return lines


def _indented(sentences: Sequence[str], spaces: int = 2) -> Block:
    return [line for sentence in sentences for line in paragraph(sentence, bullet=" " * spaces)]


def _crosstable(ratings: Ratings) -> Block:
    standings, ranks = [standing for standing in ratings.standings if standing.rank], ratings.ranks
    headings = [f"#{ranks[row.name]}".rjust(4) if row.name in ranks else row.name for row in standings]
    if sum(len(heading) + 1 for heading in headings) + CROSSTABLE_NAME > results().width:
        return paragraph("The crosstable is too wide to print; arena report and arena ratings --format json have it.")
    rows = []
    for standing in standings:
        scores = (ratings.crosstable.get((standing.name, other.name), Results()) for other in standings)
        rows.append([str(ranks.get(standing.name, "-")), standing.name, *(percent(score.share) for score in scores)])
    return columns(["#", "Score v", *headings], rows)


def _conclusion_blocks(conclusion: Conclusion | None) -> list[Block]:
    return [block for part in conclusion.parts for block in _blocks(part)] if conclusion else []


def _blocks(part: Part) -> list[Block]:
    match part:
        case Findings(heading, evidence):
            return [paragraph(heading) + _indented(evidence)]
        case Ranking(heading, titles, rows):
            cells = [[str(rank), row.name, *map(_points, row.figures)] for rank, row in enumerate(rows, start=1)]
            return [paragraph(heading) + columns(["#", "Engine", *titles], cells)]
        case Snippet(text):
            return [[Text(printable(text))]]
        case Bracket():
            return _bracket(part)
    return []


def _bracket(bracket: Bracket) -> list[Block]:
    every_tie = [tie for ties in bracket.rounds.values() for tie in ties]
    width = max(cell_len(printable(name or "")) for tie in every_tie for name in (tie.first, tie.second))
    blocks = [[Text(name, "bold"), *(Text(_tie(tie, width)) for tie in ties)] for name, ties in bracket.rounds.items()]
    if any(tie.how_decided for tie in every_tie):
        blocks.append(paragraph(bracket.tie_break_rule, "dim"))
    if bracket.champion:
        blocks.append(paragraph(f"Winner: {bracket.champion}", "bold"))
    return blocks


def _tie(tie: Tie, width: int) -> str:
    first, second = (pad(printable(name or "?"), width) for name in (tie.first, tie.second))
    if tie.decided_by == "bye":
        return f"  {first}  {'bye':^11}".rstrip()
    played = tie.first_points + tie.second_points
    score = f"{_points(tie.first_points):>4} - {_points(tie.second_points):<4}" if played else f"{'v':^11}"
    result = f"-> {printable(tie.winner)} {tie.how_decided}" if tie.winner else ""
    return f"  {first}  {score}  {second}  {result}".rstrip()


def _points(points: float) -> str:
    return f"{points:.1f}".removesuffix(".0")
