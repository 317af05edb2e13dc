"""One kind of error, with the same message for programs and on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager

from spline_rules import BrokenGame, RulesError

from ..support.errors import ArenaError, BadInput


@contextmanager
def as_arena_errors() -> Iterator[None]:
    try:
        yield
    except (RulesError, BrokenGame) as error:
        raise BadInput(str(error)) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        raise ArenaError(cause) from error
