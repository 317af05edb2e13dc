"""Numbers and terms as the page words them."""

from ..ratings import Results

_REASONS = {"illegal": "illegal move", "line": "a line"}


def reason_in_words(reason: str) -> str:
    return _REASONS.get(reason, reason.replace("-", " "))


def number(value: float) -> str:
    return f"{round(value, 6) + 0:,.10g}".replace("-", "−")


def short_number(value: float) -> str:
    size, suffix = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{value / size:g}{suffix}"


def microseconds(time: float) -> str:
    size, unit = (1e6, "s") if time >= 999_500 else (1e3, "ms") if time >= 1e3 else (1, "µs")
    return f"{number(float(f'{time / size:.3g}'))} {unit}"


def won_drawn_lost(score: Results) -> str:
    """Wins and losses, then any draws."""
    return f"{score.wins}–{score.losses}" + (f"–{score.draws}" if score.draws else "")
