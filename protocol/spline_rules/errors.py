class RulesError(ValueError):
    """A game, size, position or move that the rules do not allow."""


class MalformedMove(RulesError):
    """Text that does not spell a move on this board."""


class IllegalMove(RulesError):
    """A well-spelled move that cannot be played in this position."""
