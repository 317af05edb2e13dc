class RulesError(ValueError):
    """A game, size, position or move that the rules do not allow."""


class MalformedMove(RulesError):
    """Text that does not spell a move on this board."""


class IllegalMove(RulesError):
    """A well-spelled move that cannot be played in this position."""


class BrokenGame(Exception):
    """A fault in a game's own code. It is no RulesError, so that nobody blames a player's move for it."""
