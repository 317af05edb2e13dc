"""Single elimination, seeded in the order of the config."""

from collections.abc import Sequence

from ..model.records import Match
from ..store import RunReader
from ..store.reader import LAST_ID
from .base import Format, new_match
from .conclusion import Bracket, Conclusion, Headline, Tie
from .match_scores import MatchScore, Round, read_rounds

TIE_BREAK_PAIRS = 10
TIE_BREAK_RULE = (
    f"A level match goes on, a pair of games at a time, for up to {TIE_BREAK_PAIRS} more pairs; "
    "if it is still level, the engine listed earlier in the config advances."
)


class Knockout(Format):
    name = "knockout"
    title = "Knockout"

    def next_matches(self) -> Sequence[Match]:
        """For each open tie of the earliest round that has one, its match or else a tie-break on the next opening."""
        games, matches = self.tournament.games, []
        for number, ties in enumerate(bracket(self.run, self.run.last_planned_id()), start=1):
            for tie in ties:
                if tie.first and tie.second and not tie.winner:
                    pairs = round(tie.first_points + tie.second_points) // 2
                    matches.append(new_match(number, tie.first, tie.second, 2 if pairs else games, pairs))
            if matches:
                break
        return self._numbered(matches)

    def planned_games(self) -> int:
        tie_breaks = sum(match.games for match in self.run.matches() if match.first_opening)
        return max((len(self.tournament.engines) - 1) * self.tournament.games + tie_breaks, self.run.count())

    def conclusion(self) -> Conclusion:
        rounds = bracket(self.run)
        champion = rounds[-1][0].winner
        return Conclusion(
            "Bracket",
            TIE_BREAK_RULE,
            [Bracket({_round_name(len(ties)): ties for ties in rounds}, TIE_BREAK_RULE, champion)],
            {"bracket": [[tie._asdict() for tie in ties] for ties in rounds]},
            Headline(champion, "won the knockout.") if champion else None,
        )


def bracket(run: RunReader, up_to: int = LAST_ID) -> list[list[Tie]]:
    """Every round, the final last. The winners of ties 2k and 2k + 1 of a round meet in tie k of the next."""
    names, stored = run.tournament.names, read_rounds(run, up_to)
    remaining = [names[seed] if seed < len(names) else None for seed in _seed_order(len(names))]
    rounds: list[list[Tie]] = []
    while len(remaining) > 1:
        number, pairs = len(rounds) + 1, zip(remaining[::2], remaining[1::2], strict=True)
        rounds.append([_settle(run, number, first, second, stored[number]) for first, second in pairs])
        remaining = [tie.winner for tie in rounds[-1]]
    return rounds


def _round_name(ties: int) -> str:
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
    score = stored.get((first, second), MatchScore())
    extra_games = score.games - run.tournament.games
    if extra_games >= 0 and extra_games % 2 == 0 and score.points != score.against:
        winner = first if score.points > score.against else second
        return Tie(first, second, *score, winner, "tie-break" if extra_games else "games")
    if extra_games >= 2 * TIE_BREAK_PAIRS:
        return Tie(first, second, *score, min(first, second, key=run.tournament.names.index), "seed")
    return Tie(first, second, *score)
