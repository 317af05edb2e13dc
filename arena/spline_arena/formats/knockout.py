"""Single elimination, seeded in the order of the config."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..model.records import Match
from ..store import RunReader
from .base import Format
from .meetings import Meeting, Round, read_rounds

TIE_BREAK_PAIRS = 10
TIE_BREAK_RULE = (
    f"A level match goes on, a pair of games at a time, for up to {TIE_BREAK_PAIRS} more pairs; "
    "if it is still level, the engine listed earlier in the config advances."
)


class Tie(NamedTuple):
    """A place in the bracket. A side is None while it is not yet known, and `second` is also None in a bye.

    `decided_by` is `games`, `tie-break`, `seed` or `bye`, and None until there is a winner.
    """

    first: str | None
    second: str | None
    first_points: float = 0.0
    second_points: float = 0.0
    winner: str | None = None
    decided_by: str | None = None


class Knockout(Format):
    def __init__(self, run: RunReader) -> None:
        super().__init__(run)
        self._tie_break_games = 0

    def rounds(self) -> Iterator[Sequence[Match]]:
        games = self.tournament.games
        for number in range(1, len(bracket(self.run)) + 1):
            yield [self._match(number, *pair) for pair in self._needing_more_than(0, number)]
            for played in range(games, games + 2 * TIE_BREAK_PAIRS, 2):
                if not (level := self._needing_more_than(played, number)):
                    break
                self._tie_break_games += 2 * len(level)
                yield [self._match(number, *pair, games=2, first_opening=played // 2) for pair in level]

    def planned_games(self) -> int:
        return (len(self.tournament.engines) - 1) * self.tournament.games + self._tie_break_games

    def _needing_more_than(self, games: int, round_number: int) -> list[tuple[str, str]]:
        """Ties that have already had more are included, so that a resumed run numbers its games as before."""
        return [
            (tie.first, tie.second)
            for tie in bracket(self.run)[round_number - 1]
            if tie.first and tie.second and (not tie.winner or tie.first_points + tie.second_points > games)
        ]


def bracket(run: RunReader) -> list[list[Tie]]:
    """Every round, the final last. The winners of ties 2k and 2k + 1 of a round meet in tie k of the next."""
    names, stored = run.tournament.names, read_rounds(run)
    entrants = [names[seed] if seed < len(names) else None for seed in _seed_order(len(names))]
    rounds: list[list[Tie]] = []
    while len(entrants) > 1:
        number, pairs = len(rounds) + 1, zip(entrants[::2], entrants[1::2], strict=True)
        rounds.append([_settle(run, number, first, second, stored[number]) for first, second in pairs])
        entrants = [tie.winner for tie in rounds[-1]]
    return rounds


def round_name(ties: int) -> str:
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(ties, f"Round of {2 * ties}")


def _seed_order(engines: int) -> list[int]:
    """The usual draw, in which the best seeds meet last. Seeds beyond the field are byes, and face the best."""
    order = [0]
    while len(order) < engines:
        order = [seed for better in order for seed in (better, 2 * len(order) - 1 - better)]
    return order


def _settle(run: RunReader, round_number: int, first: str | None, second: str | None, stored: Round) -> Tie:
    if first is None or second is None:
        return Tie(first, None, winner=first, decided_by="bye") if round_number == 1 else Tie(first, second)
    score = stored.get((first, second), Meeting())
    extra_games = score.games - run.tournament.games
    if extra_games >= 0 and extra_games % 2 == 0 and score.points != score.against:
        winner = first if score.points > score.against else second
        return Tie(first, second, *score, winner, "tie-break" if extra_games else "games")
    if extra_games >= 2 * TIE_BREAK_PAIRS:
        return Tie(first, second, *score, min(first, second, key=run.tournament.names.index), "seed")
    return Tie(first, second, *score)
