"""The errors that reach the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from spline_rules import BrokenGame, RulesError


class ArenaError(Exception):
    """The job failed. The message is all that the user sees, so it names the cause."""

    exit_code = 1


class BadInput(ArenaError):
    """A bad config, book or call."""

    exit_code = 2


@contextmanager
def as_arena_errors() -> Iterator[None]:
    """Turns the errors of the rules and of the system into the arena's own."""
    try:
        yield
    except (RulesError, BrokenGame) as error:
        raise BadInput(str(error)) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        raise ArenaError(cause) from error
