"""Gives a run more games a match, on further openings."""

from contextlib import suppress
from pathlib import Path

from ..books.book_file import Book
from ..books.openings import choose_openings, read_book
from ..config.resolved import files_to_play_again
from ..formats import FORMATS, format_of
from ..model.events import Listener, Warned
from ..model.records import Opening
from ..model.tournament import MOST_GAMES, Tournament
from ..store import RunReader, RunWriter
from ..support.errors import BadInput
from ..support.text import plural
from ..support.text_file import replace_text


def adds_games(run: RunReader, games: int) -> bool:
    """Whether this length of a match leaves more to play than the run's own. Raises BadInput if it cannot be had."""
    schedule, present = format_of(run), run.tournament.games
    if not schedule.can_be_lengthened:
        able = ", ".join(name for name, kind in FORMATS.items() if kind.can_be_lengthened)
        raise BadInput(f"a {schedule.name} run cannot be lengthened; only these formats can: {able}")
    if not present <= games <= MOST_GAMES:
        raise BadInput(f"--games is each match's new length, so it must be from {present:,} to {MOST_GAMES:,}")
    if games % 2:
        raise BadInput(f"--games must be even, as each opening is played with both colours; try {games + 1}")
    return games > present and not schedule.decided


def lengthen(run: RunWriter, games: int, listener: Listener) -> None:
    longer, superseded = format_of(run).lengthened(games)
    further = _further_openings(run, longer, listener)
    with run.transaction():
        voided = run.void_games(superseded, f"the run was lengthened to {games:,} games")
        run.add_openings(further)
        run.set_settings(longer)
        run.set_finished(False)
    for name, text in files_to_play_again(longer, run.openings()).items():
        replace_text(run.folder / name, [text])
    if voided:
        listener(Warned(f"{plural(voided, 'earlier game')} will be kept, but voided, and others played in their place"))


def _further_openings(run: RunReader, longer: Tournament, listener: Listener) -> list[Opening]:
    pairs, present = (longer.games + longer.check) // 2, run.openings()
    if len(present) >= pairs:
        return []
    try:
        book = read_book(longer.openings, longer.rules)
    except BadInput as error:
        if not (book := _moved_book(run)):
            again = f"the book cannot be read, so the run's {len(present):,} openings are played again"
            listener(Warned(f"{again}: {error}"))
            return []
    known = set(present)
    chosen = choose_openings(book, longer.rules, pairs, longer.seed, longer.openings)
    return [line for line in chosen if line not in known]


def _moved_book(run: RunReader) -> Book | None:
    """The book, if it has moved with the run: a file of its name in a folder above, with all of the run's openings."""
    for folder in run.folder.resolve().parents:
        with suppress(BadInput):
            book = Book(folder / Path(run.settings.openings).name, run.settings.rules)
            if set(run.openings()) <= set(book):
                return book
    return None
