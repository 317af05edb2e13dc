"""What a move does to the board, and how a person enters it. Cells go by name."""

from typing import Literal, NamedTuple

Colour = Literal["white", "black", "red"]


class Effect(NamedTuple):
    """The balls that a move touches. The moved and dropped ones go first, all at once; then come the placed ones,
    which replace any ball on their cells; the removed ones leave last.
    """

    placed: tuple[tuple[str, Colour], ...] = ()
    moved: tuple[tuple[str, str], ...] = ()
    """From and to, for each ball that the player carries."""
    dropped: tuple[tuple[str, str], ...] = ()
    """From and to, for each ball that falls."""
    removed: tuple[str, ...] = ()


class Pick(NamedTuple):
    """One touch of the board. A `place` that follows a `lift` puts the lifted ball down."""

    action: Literal["place", "lift", "remove"]
    colour: Colour
    cell: str
