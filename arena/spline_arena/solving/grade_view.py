"""Grades as text, as JSON and as a book to practise on."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ..records import Opening
from ..store import Run
from ..text import plural, printable
from .grades import EngineGrade, GameGrade, Mistake, grades_by_engine
from .line import up_to_symmetry

MISTAKES_SHOWN = 10
MOST_PLY_COLUMNS = 8
LONGEST_NAME = 22


class _Found(NamedTuple):
    game: int
    engine: str
    mistake: Mistake


class GradeView:
    """The grades of every engine, or of `only` one."""

    def __init__(self, run: Run, games: Sequence[GameGrade], only: str | None) -> None:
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

    def as_text(self) -> Iterator[RenderableType]:
        moves, graded = sum(e.moves for e in self._engines), sum(e.graded for e in self._engines)
        yield _table_of_engines(self._engines, with_coverage=graded < moves)
        yield "\nA decision is a move in a won position where some move loses."
        yield "A mistake is playing such a move."
        if graded < moves:
            yield f"Graded {graded:,} of {plural(moves, 'move')} ({graded / moves:.0%}) in {self._game_count()}."
            yield "The earlier moves were too hard to solve in the time; --time gives more."
        else:
            yield f"Graded all {plural(moves, 'move')} in {self._game_count()}."
        if mistakes := list(self._mistakes(self._games)):
            yield Text("\nMistakes by ply", "bold")
            yield _table_of_plies([engine for engine in self._engines if engine.mistakes])
            yield ""
            yield from self._list(mistakes)

    def _list(self, mistakes: Sequence[_Found]) -> Iterator[RenderableType]:
        shown = mistakes if self._only else mistakes[:MISTAKES_SHOWN]
        table = _table("Game", "Engine", "Ply", "Played", "Kept the win", left=("Engine", "Played", "Kept the win"))
        table.columns[-1].no_wrap = False
        for game, engine, mistake in shown:
            table.add_row(str(game), _name(engine), str(mistake.ply), mistake.move, " ".join(mistake.winning))
        yield table
        if len(shown) < len(mistakes):
            yield f"... and {len(mistakes) - len(shown):,} more; --engine NAME lists all of one engine's."
        yield f"\nTo replay one: arena show {printable(shlex.quote(str(self._run.folder)))} {shown[0].game}"

    def _game_count(self) -> str:
        return plural(len(self._games), "game")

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


def _table_of_engines(engines: Sequence[EngineGrade], with_coverage: bool) -> Table:
    table = _table("Engine", "Decisions", "Mistakes", "Rate", "95% interval", *["Graded"] * with_coverage)
    for engine in engines:
        low, high = engine.interval
        rate = ["-", "-"] if engine.rate is None else [f"{engine.rate:.1%}", f"{low * 100:.1f}-{high:.1%}"]
        coverage = [f"{engine.graded / engine.moves:.0%}" if engine.moves else "-"] * with_coverage
        table.add_row(_name(engine.name), f"{engine.decisions:,}", f"{engine.mistakes:,}", *rate, *coverage)
    return table


def _table_of_plies(engines: Sequence[EngineGrade]) -> Table:
    plies = [ply for engine in engines for ply in engine.mistakes_by_ply]
    first, last = min(plies), max(plies)
    step = (last - first) // MOST_PLY_COLUMNS + 1
    spans = [range(start, start + step) for start in range(first, last + 1, step)]
    table = _table("Engine", *(f"{span[0]}-{span[-1]}" if step > 1 else str(span[0]) for span in spans))
    for engine in engines:
        counts = (sum(engine.mistakes_by_ply[ply] for ply in span) for span in spans)
        table.add_row(_name(engine.name), *(f"{count:,}" if count else "." for count in counts))
    return table


def _table(*headings: str, left: Sequence[str] = ("Engine",)) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, justify="left" if heading in left else "right", no_wrap=True)
        if heading == "Engine":
            table.columns[-1].max_width, table.columns[-1].overflow = LONGEST_NAME, "fold"
            table.columns[-1].no_wrap = False
    return table


def _name(name: str) -> Text:
    return Text(printable(name))
