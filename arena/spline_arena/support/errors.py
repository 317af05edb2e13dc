"""The errors that reach the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import SupportsIndex

from spline_rules import BrokenGame, RulesError


class ArenaError(Exception):
    """The job failed. The message is all that the user sees, so it names the cause."""

    exit_code = 1


class BadInput(ArenaError):
    """A bad config, book or call."""

    exit_code = 2


def require_positive(name: str, value: object) -> int:
    """An argument of the Python API as an int. It may be any whole number from 1 up, such as NumPy's."""
    if not isinstance(value, SupportsIndex) or int(value) < 1:
        raise BadInput(f"{name} must be a whole number of at least 1, not {value!r}")
    return int(value)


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
