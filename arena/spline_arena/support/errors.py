"""The errors that reach the user."""


class ArenaError(Exception):
    """The job failed. The message is all that the user sees, so it names the cause."""

    exit_code = 1


class BadInput(ArenaError):
    """A bad config, book or call."""

    exit_code = 2
