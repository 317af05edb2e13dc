"""Grades as text, and as a book to practise on."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from ..books.book_file import format_book
from ..model.grades import LEAST_BLUNDER
from ..model.records import Opening
from ..model.variation import up_to_symmetry
from ..presentation.grades import Found, GradeView, some_of
from ..solving.grades import EngineGrade
from ..support.text import listing, plural, printable, shell_command
from .console import warn
from .layout import Block, columns, pad, paragraph

MOST_SHOWN = 10
MOST_PLY_COLUMNS = 8
WIDEST_NAME_COLUMN = 24
DEFINITIONS = "A decision is a move in a won position in which some move loses. A mistake is playing such a move."


def as_text(view: GradeView) -> Iterator[Block]:
    """The tables of mistakes, and then those of blunders."""
    engines, judges = view.totals.engines, view.totals.judges
    moves, graded = sum(engine.moves for engine in engines), sum(engine.graded for engine in engines)
    mistakes, blunders = view.found("mistake"), view.found("blunder")
    if graded or not judges:
        yield _table_of_engines(engines, with_coverage=graded < moves)
        yield paragraph(DEFINITIONS) + paragraph(_coverage(graded, moves, len(view.games)))
    elif view.run.tournament.rules.solvable != "no":
        yield paragraph(_coverage(graded, moves, len(view.games)))
    if mistakes:
        yield _table_of_plies([engine for engine in engines if engine.mistakes])
        shown = mistakes if view.only else mistakes[:MOST_SHOWN]
        yield _table_of_mistakes(shown) + _more(len(mistakes) - len(shown))
    if judges:
        yield _table_of_blunder_counts(view.totals.by_blunders)
        yield paragraph(
            f"A blunder is a move that lowers its side's chances by {LEAST_BLUNDER * 100:.0f} percentage points or "
            f"more, as estimated by {listing(judges)}. It is no proof, and is only looked for in the moves that "
            "were not proved."
        )
    if blunders:
        blunders.sort(key=lambda found: -found.slip.cost)
        worst = blunders if view.only else blunders[:MOST_SHOWN]
        yield _table_of_blunders(worst) + _more(len(blunders) - len(worst))
    if first := [*mistakes, *blunders][:1]:
        command = shell_command("arena", "show", view.run.folder, first[0][0], "--brief")
        yield [Text(f"To see where a game turned: {command}")]


def as_book(view: GradeView) -> str:
    """The position before each mistake, and then before each blunder, once up to symmetry."""
    start, positions = view.run.tournament.rules.start(), dict[object, tuple[str, Opening]]()
    for game_id, _, slip in view.found("mistake") + view.found("blunder"):
        # A book has no way to write the empty board.
        if opening := tuple(view.run.require_game(game_id).moves[: slip.ply - 1]):
            positions.setdefault(up_to_symmetry(start.after(opening)), (slip.kind, opening))
    if not positions:
        warn("no mistake or blunder was found, so the book is empty")
    proved = [opening for kind, opening in positions.values() if kind == "mistake"]
    estimated = [opening for kind, opening in positions.values() if kind == "blunder"]
    who, where, book = printable(view.only or "an engine"), printable(view.run.tournament.name), ""
    if proved or not estimated:
        book += format_book(proved, f"{plural(len(proved), 'position')} in which {who} threw a win away, in {where}.")
    if estimated:
        heading = f"{plural(len(estimated), 'position')} in which {who} made a blunder, in {where}."
        caution = f"Blunders are estimated by {printable(listing(view.totals.judges))}, and not proved."
        book += format_book(estimated, f"{heading}\n{caution}")
    return book


def _more(count: int) -> Block:
    return paragraph(f"... and {count:,} more; --engine NAME lists all of one engine's.") if count else []


def _coverage(graded: int, moves: int, games: int) -> str:
    if graded == moves:
        return f"Proved all {plural(moves, 'move')} in {plural(games, 'game')}."
    return (
        f"Proved {graded:,} of {plural(moves, 'move')} ({100 * graded // moves}%) in {plural(games, 'game')}. "
        "The earlier moves were too hard to solve in the time; --time gives more."
    )


def _table_of_blunder_counts(engines: Sequence[EngineGrade]) -> Block:
    rows = [["", e.name, f"{e.estimated:,}", f"{e.blunders:,}", f"{e.blunder_rate:.1%}"] for e in engines]
    return columns(["", "Engine", "Moves estimated", "Blunders", "Rate"], rows)


def _table_of_blunders(blunders: Sequence[Found]) -> Block:
    rows = [
        [str(game), engine, str(b.ply), b.move, b.better[0], f"{b.before:.0%}", f"{b.after:.0%}"]
        for game, engine, b in blunders
    ]
    return columns(["  Game", "Engine", "Ply", "Played", "Better", "Chances", "After it"], rows)


def _table_of_engines(engines: Sequence[EngineGrade], with_coverage: bool) -> Block:
    rows = []
    for engine in engines:
        low, high = engine.interval
        rate = ["-", "-"] if engine.rate is None else [f"{engine.rate:.1%}", f"{low * 100:.1f}-{high:.1%}"]
        coverage = [f"{100 * engine.graded // engine.moves}%" if engine.moves else "-"] * with_coverage
        rows.append(["", engine.name, f"{engine.decisions:,}", f"{engine.mistakes:,}", *rate, *coverage])
    return columns(["", "Engine", "Decisions", "Mistakes", "Rate", "95% interval", *["Proved"] * with_coverage], rows)


def _table_of_plies(engines: Sequence[EngineGrade]) -> Block:
    plies = [ply for engine in engines for ply in engine.mistakes_by_ply]
    first, last = min(plies), max(plies)
    step = (last - first) // MOST_PLY_COLUMNS + 1
    spans = [range(start, start + step) for start in range(first, last + 1, step)]
    rows = []
    for engine in engines:
        counts = (sum(engine.mistakes_by_ply[ply] for ply in span) for span in spans)
        rows.append(["", engine.name, *(f"{count:,}" if count else "." for count in counts)])
    headings = (f"{span[0]}-{span[-1]}" if step > 1 else str(span[0]) for span in spans)
    return columns(["", "Mistakes by ply", *headings], rows)


def _table_of_mistakes(mistakes: Sequence[Found]) -> Block:
    rows = [("Game", "Engine", "Ply", "Played", "Kept the win")]
    rows += [(str(game), printable(name), str(m.ply), m.move, some_of(m.better)) for game, name, m in mistakes]
    widths = [min(max(map(cell_len, column)), WIDEST_NAME_COLUMN) for column in zip(*rows, strict=True)]
    lines: Block = []
    for game, engine, ply, played, winning in rows:
        start = f"  {game:>{widths[0]}}  {pad(engine, widths[1])}  {ply:>3}  {played:{widths[3]}}  "
        lines += paragraph(winning, "" if lines else "bold", bullet=start)
    return lines
