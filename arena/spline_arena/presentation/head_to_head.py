"""The result of two engines' pairs of games, in words."""

from ..ratings.pair_statistics import SPLIT, EloEstimate, HeadToHead, describe_elo
from .figures import percent

SHARE_WORTH_A_MENTION = 0.9


def describe_pairs(match: HeadToHead) -> list[str]:
    """The score and the Elo difference, as sentences."""
    counts = match.pairs
    won, split, lost = sum(counts[SPLIT + 1 :]), counts[SPLIT], sum(counts[:SPLIT])
    score = f"{match.first} scored {percent(match.score)} against {match.second}"
    sentences = [f"{score}. Pairs: {won:,} won, {split:,} split, {lost:,} lost."]
    if match.effective_pairs < SHARE_WORTH_A_MENTION * sum(counts):
        sentences.append(f"Pairs from one opening ended alike, so they count as {match.effective_pairs:,.0f}.")
    return [*sentences, f"Elo difference: {describe_elo(EloEstimate(match.elo, match.elo_low, match.elo_high))}."]


def describe_head_to_head(match: HeadToHead) -> list[str]:
    """The same, and the further figures that fastchess gives."""
    sentences = [*describe_pairs(match), f"Pairs by points, 0 to 2: {match.pairs}."]
    return sentences if match.elo_low is None and match.elo_high is None else [*sentences, _normalised(match)]


def _normalised(match: HeadToHead) -> str:
    if match.los is None:
        return "Normalised Elo and likelihood of superiority (LOS): none, as every pair was split."
    nelo = "none, as all pairs were alike" if match.nelo is None else f"{match.nelo:+.0f} ± {match.nelo_error:.0f}"
    los = ">99.9%" if match.los > 0.999 else "<0.1%" if match.los < 0.001 else f"{match.los:.1%}"
    return f"Normalised Elo: {nelo}. Likelihood of superiority (LOS): {los}."
