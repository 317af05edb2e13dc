"""The grades of a run as rows, as JSON and as a book to practise on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from ..model.grades import Blunder, GameGrade, Mistake, Slip
from ..model.records import Opening
from ..model.variation import up_to_symmetry
from ..solving.grades import EngineGrade, grades_by_engine, turning_point
from ..store import RunReader
from ..support.text import listing


class FoundMistake(NamedTuple):
    game: int
    engine: str
    mistake: Mistake


class FoundBlunder(NamedTuple):
    game: int
    engine: str
    blunder: Blunder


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
                    "blunders": [{"engine": found.engine, **asdict(found.blunder)} for found in self.blunders([game])],
                    "judge": game.judge,
                    "turning_point": self._turning_point(game),
                }
                for game in self.games
            ],
        }

    def _turning_point(self, grade: GameGrade) -> dict[str, Any] | None:
        if not (slip := turning_point(grade, self.run.require_game(grade.id))):
            return None
        better = next(iter(slip.better), None)
        return {
            "engine": grade.mover(slip.ply),
            "ply": slip.ply,
            "move": slip.move,
            "better": better,
            "kind": slip.kind,
        }

    @property
    def judges(self) -> list[str]:
        return list(dict.fromkeys(game.judge for game in self.games if game.judge))

    def failed_positions(self) -> tuple[list[Opening], list[Opening]]:
        """The position before each mistake, and before each blunder, once up to symmetry."""
        start, seen = self.run.tournament.rules.start(), set()

        def before(plies: Iterable[tuple[int, int]]) -> Iterator[Opening]:
            for game_id, ply in plies:
                # A book has no way to write the empty board.
                if (game := self.run.game(game_id)) and (opening := tuple(game.moves[: ply - 1])):
                    if (key := up_to_symmetry(start.after(opening))) not in seen:
                        yield opening
                    seen.add(key)

        proved = list(before((found.game, found.mistake.ply) for found in self.mistakes(self.games)))
        return proved, list(before((found.game, found.blunder.ply) for found in self.blunders(self.games)))

    def blunders(self, games: Sequence[GameGrade]) -> Iterator[FoundBlunder]:
        every = (FoundBlunder(game.id, game.mover(blunder.ply), blunder) for game in games for blunder in game.blunders)
        return (found for found in every if self.only in (None, found.engine))

    def mistakes(self, games: Sequence[GameGrade]) -> Iterator[FoundMistake]:
        every = (FoundMistake(game.id, game.mover(mistake.ply), mistake) for game in games for mistake in game.mistakes)
        return (found for found in every if self.only in (None, found.engine))


def some_of(moves: Sequence[str], most: int = 8) -> str:
    """The first of many moves, and how many more there are. In Spire, dozens may keep a win."""
    return " ".join(moves) if len(moves) <= most else f"{' '.join(moves[: most - 1])} and {len(moves) - most + 1} more"


def describe_slip(slip: Slip) -> str:
    """What follows the name of its kind."""
    if slip.kind == "mistake":
        return f"it throws away the win that {listing(slip.better, 'or')} keeps"
    if slip.kind == "shortening":
        return f"it loses by ply {slip.after:.0f}, where {slip.better[0]} holds out until ply {slip.before:.0f}"
    fall = f"from {slip.before:.0%} to {slip.after:.0%}"
    return f"by the judge's estimate, its side's expected score falls {fall}; {slip.better[0]} is better"


def _engine_as_json(engine: EngineGrade) -> dict[str, Any]:
    return {
        "name": engine.name,
        "decisions": engine.decisions,
        "mistakes": engine.mistakes,
        "rate": engine.rate,
        "interval": engine.interval,
        "moves": engine.moves,
        "graded": engine.graded,
        "estimated": engine.estimated,
        "blunders": engine.blunders,
        "plies": [
            {"ply": ply, "decisions": decisions, "mistakes": engine.mistakes_by_ply[ply]}
            for ply, decisions in sorted(engine.decisions_by_ply.items())
        ],
    }
