"""Grades as text, as JSON and as a book to practise on."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from ..model.records import Opening
from ..model.variation import up_to_symmetry
from ..solving.grades import EngineGrade, GameGrade, Mistake, grades_by_engine
from ..store import RunReader
from ..support.text import plural, printable
from .layout import Block, columns, pad, paragraph

MISTAKES_SHOWN = 10
MOST_PLY_COLUMNS = 8
WIDEST_NAME_COLUMN = 24
DEFINITIONS = "A decision is a move in a won position in which some move loses. A mistake is playing such a move."


class _Found(NamedTuple):
    game: int
    engine: str
    mistake: Mistake


class GradeView:
    """The grades of every engine, or of `only` one."""

    def __init__(self, run: RunReader, games: Sequence[GameGrade], only: str | None) -> None:
        self._run = run
        self._only = only
        self._games = [game for game in games if only in (None, game.white, game.black)]
        self._engines = [e for e in grades_by_engine(run.tournament.names, games) if only in (None, e.name)]

    def as_json(self) -> dict[str, Any]:
        return {
            "engines": [_engine_as_json(engine) for engine in self._engines],
            "games": [
                {
                    "id": game.id,
                    "white": game.white,
                    "black": game.black,
                    "unsolved": game.unsolved,
                    "mistakes": [{"engine": found.engine, **asdict(found.mistake)} for found in self._mistakes([game])],
                }
                for game in self._games
            ],
        }

    def failed_positions(self) -> list[Opening]:
        """The position before each mistake, once up to symmetry. A book has no way to write the empty board."""
        start = self._run.tournament.rules.start()
        openings: dict[object, Opening] = {}
        for found in self._mistakes(self._games):
            game = self._run.game(found.game)
            if game and (opening := tuple(game.moves[: found.mistake.ply - 1])):
                openings.setdefault(up_to_symmetry(start.after(opening)), opening)
        return list(openings.values())

    def as_text(self) -> Iterator[Block]:
        moves, graded = sum(e.moves for e in self._engines), sum(e.graded for e in self._engines)
        yield _table_of_engines(self._engines, with_coverage=graded < moves)
        yield paragraph(DEFINITIONS) + paragraph(_coverage(graded, moves, len(self._games)))
        if mistakes := list(self._mistakes(self._games)):
            yield _table_of_plies([engine for engine in self._engines if engine.mistakes])
            shown = mistakes if self._only else mistakes[:MISTAKES_SHOWN]
            rest = f"... and {len(mistakes) - len(shown):,} more; --engine NAME lists all of one engine's."
            yield _table_of_mistakes(shown) + paragraph(rest) * (len(shown) < len(mistakes))
            folder = printable(shlex.quote(str(self._run.folder)))
            yield [Text(f"To replay one: arena show {folder} {shown[0].game}")]

    def _mistakes(self, games: Sequence[GameGrade]) -> Iterator[_Found]:
        every = (_Found(game.id, game.mover(mistake.ply), mistake) for game in games for mistake in game.mistakes)
        return (found for found in every if self._only in (None, found.engine))


def _engine_as_json(engine: EngineGrade) -> dict[str, Any]:
    return {
        "name": engine.name,
        "decisions": engine.decisions,
        "mistakes": engine.mistakes,
        "rate": engine.rate,
        "interval": engine.interval,
        "moves": engine.moves,
        "graded": engine.graded,
        "plies": [
            {"ply": ply, "decisions": decisions, "mistakes": engine.mistakes_by_ply[ply]}
            for ply, decisions in sorted(engine.decisions_by_ply.items())
        ],
    }


def _coverage(graded: int, moves: int, games: int) -> str:
    if graded == moves:
        return f"Graded all {plural(moves, 'move')} in {plural(games, 'game')}."
    return (
        f"Graded {graded:,} of {plural(moves, 'move')} ({100 * graded // moves}%) in {plural(games, 'game')}. "
        "The earlier moves were too hard to solve in the time; --time gives more."
    )


def _table_of_engines(engines: Sequence[EngineGrade], with_coverage: bool) -> Block:
    rows = []
    for engine in engines:
        low, high = engine.interval
        rate = ["-", "-"] if engine.rate is None else [f"{engine.rate:.1%}", f"{low * 100:.1f}-{high:.1%}"]
        coverage = [f"{100 * engine.graded // engine.moves}%" if engine.moves else "-"] * with_coverage
        rows.append(["", engine.name, f"{engine.decisions:,}", f"{engine.mistakes:,}", *rate, *coverage])
    return columns(["", "Engine", "Decisions", "Mistakes", "Rate", "95% interval", *["Graded"] * with_coverage], rows)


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


def _table_of_mistakes(mistakes: Sequence[_Found]) -> Block:
    rows = [("Game", "Engine", "Ply", "Played", "Kept the win")]
    rows += [(str(game), printable(engine), str(m.ply), m.move, " ".join(m.winning)) for game, engine, m in mistakes]
    widths = [min(max(map(cell_len, column)), WIDEST_NAME_COLUMN) for column in zip(*rows, strict=True)]
    lines: Block = []
    for game, engine, ply, played, winning in rows:
        start = f"  {game:>{widths[0]}}  {pad(engine, widths[1])}  {ply:>3}  {played:{widths[3]}}  "
        lines += paragraph(winning, "" if lines else "bold", bullet=start)
    return lines
