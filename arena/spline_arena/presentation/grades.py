"""The grades of a run as rows, as JSON and as a book to practise on."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from ..model.grades import GameGrade, Mistake
from ..model.records import Opening
from ..model.variation import up_to_symmetry
from ..solving.grades import EngineGrade, grades_by_engine
from ..store import RunReader


class FoundMistake(NamedTuple):
    game: int
    engine: str
    mistake: Mistake


class GradeView:
    """The grades of every engine, or of `only` one."""

    def __init__(self, run: RunReader, games: Sequence[GameGrade], only: str | None) -> None:
        self.run = run
        self.only = only
        self.games = [game for game in games if only in (None, game.white, game.black)]
        self.engines = [e for e in grades_by_engine(run.tournament.names, games) if only in (None, e.name)]

    def as_json(self) -> dict[str, Any]:
        return {
            "engines": [_engine_as_json(engine) for engine in self.engines],
            "games": [
                {
                    "id": game.id,
                    "white": game.white,
                    "black": game.black,
                    "unsolved": game.unsolved,
                    "mistakes": [{"engine": found.engine, **asdict(found.mistake)} for found in self.mistakes([game])],
                }
                for game in self.games
            ],
        }

    def failed_positions(self) -> list[Opening]:
        """The position before each mistake, once up to symmetry. A book has no way to write the empty board."""
        start = self.run.tournament.rules.start()
        openings: dict[object, Opening] = {}
        for found in self.mistakes(self.games):
            game = self.run.game(found.game)
            if game and (opening := tuple(game.moves[: found.mistake.ply - 1])):
                openings.setdefault(up_to_symmetry(start.after(opening)), opening)
        return list(openings.values())

    def mistakes(self, games: Sequence[GameGrade]) -> Iterator[FoundMistake]:
        every = (FoundMistake(game.id, game.mover(mistake.ply), mistake) for game in games for mistake in game.mistakes)
        return (found for found in every if self.only in (None, found.engine))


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
