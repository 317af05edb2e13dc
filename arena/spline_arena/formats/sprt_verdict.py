"""The state of an SPRT, in words and as data."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING

from ..ratings.pair_statistics import describe_elo
from ..support.text import plural
from .stopping_rule import Stop

if TYPE_CHECKING:
    from .sprt import Sprt


def describe_sprt(sprt: Sprt) -> list[str]:
    """The verdict, then the figures behind it, as sentences."""
    test = sprt.test
    figures = (
        f"LLR {test.llr:+.2f} after {plural(2 * test.pairs, 'game')}; bounds {test.lower:+.2f}, {test.upper:+.2f}."
    )
    sentences = _verdict(sprt), figures, _short_book(sprt), _left_out(sprt)
    return [sentence for sentence in sentences if sentence]


def describe_progress(sprt: Sprt, stored: int) -> str:
    """A line that leaves room for a clock in 80 columns. It shows the bound that the LLR is heading for."""
    test = sprt.test
    llr = f"LLR {test.llr:+.2f}/{test.upper if test.llr >= 0 else test.lower:+.2f}"
    if (estimate := test.elo) is None:
        return f"{plural(stored, 'game')}: {llr}"
    elo, low, high = estimate
    error = "" if low is None or high is None else f" ±{(high - low) / 2:.0f}"
    parts = [f"{test.score:.1%}", f"Elo {elo:+.0f}{error}", llr]
    if (pairs := test.pairs_to_go()) is not None:
        games = int(float(f"{2 * ceil(pairs):.2g}"))
        parts.append(f"about {games:,} to go" if stored + games <= sprt.tournament.games else "no end in sight")
    return f"{plural(stored, 'game')}: {', '.join(parts)}"


def sprt_as_json(sprt: Sprt) -> dict[str, object]:
    test, settings = sprt.test, sprt.tournament.sprt
    elo, low, high = test.elo or (None, None, None)
    return {
        "verdict": test.verdict,
        "llr": test.llr,
        "stopped": test.stop,
        "summary": _verdict(sprt),
        "lower": test.lower,
        "upper": test.upper,
        **vars(settings),
        "games": 2 * test.pairs,
        "pairs": test.counts,
        "repeated_pairs": test.repeats,
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
    }


def _verdict(sprt: Sprt) -> str:
    test, settings = sprt.test, sprt.tournament.sprt
    first, second = sprt.tournament.names
    if test.stop is Stop.H1:
        if settings.elo0 < 0:
            return f"H1 accepted: {first} is not {-settings.elo0:g} Elo or more weaker than {second}."
        margin = f" by more than {settings.elo0:g} Elo" if settings.elo0 else ""
        return f"H1 accepted: {first} is stronger than {second}{margin}."
    if test.stop is Stop.H0:
        if settings.elo1 > 0:
            return f"H0 accepted: {first} is not {settings.elo1:g} Elo or more stronger than {second}."
        margin = f" by more than {-settings.elo1:g} Elo" if settings.elo1 else ""
        return f"H0 accepted: {first} is weaker than {second}{margin}."
    if test.stop is Stop.ONLY_REPEATS:
        return "No verdict: the engines only repeat their earlier games, which proves nothing. Use more openings."
    if not test.stop and 2 * test.pairs < sprt.tournament.games:
        return "No verdict yet."
    if test.all_split:
        return "No verdict: every pair was split, so the openings do not separate these engines."
    return f"No verdict within the limit of {plural(sprt.tournament.games, 'game')}."


def _short_book(sprt: Sprt) -> str | None:
    test = sprt.test
    if test.verdict and 1 < test.book_size < test.pairs / 2:
        return f"Each of the {test.book_size:,} openings was played several times, so the verdict is about these alone."
    return None


def _left_out(sprt: Sprt) -> str | None:
    test = sprt.test
    late_games = sprt.run.count() - 2 * test.pairs if test.stop else 0
    parts = [
        test.repeats and f"{plural(test.repeats, 'pair')} that repeated an earlier one",
        late_games and f"{plural(late_games, 'game')} played beyond its end",
    ]
    listed = " and ".join(part for part in parts if part)
    if late_games > 1 and (elo := test.elo):
        return f"The test leaves out {listed}, so its own Elo difference is {describe_elo(elo)}."
    return f"The test leaves out {listed}." if listed else None
