"""The kept folders, in which revisions, archives and lone files are unpacked once and built once."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from ..model.file_names import CHECKOUTS, kept_checkout_of
from ..model.tournament import EngineSpec
from ..process.disk import user_folder
from .files import remove_folder

LAST_USED = ".last-used"
"""A place without this file is never removed, as a stored run may play there."""
KEPT_SECONDS = 30 * 24 * 3600


def kept_place(key: str, scratch: Path | None) -> Path:
    """The folder of this name in `scratch`, or else in the user's data."""
    return (scratch or Path(os.path.abspath(user_folder("data")), *CHECKOUTS)) / key


def kept_folder(key: str, name: str, fill: Callable[[Path], object], scratch: Path | None) -> Path:
    """The folder `name` in a kept place. It is filled if it is new, and appears whole."""
    place = kept_place(key, scratch)
    with suppress(OSError):
        os.utime(place / LAST_USED)
    if not place.exists():
        _remove_unused(place.parent)
        place.mkdir(parents=True, exist_ok=True)
        (place / LAST_USED).touch()
    if not (folder := place / (name or "engine")).is_dir():
        # Its name cannot be foreseen, so no link can leave it and come back by name.
        draft = Path(mkdtemp(prefix=".", dir=place))
        try:
            fill(draft)
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # Otherwise another arena was quicker.
                raise
        finally:
            remove_folder(draft)
    return folder


def keep_for_good(spec: EngineSpec) -> None:
    """Exempts from removal a kept folder that the engine plays in, or whose virtual environment its copy uses."""
    for word in (spec.base, *spec.command, *spec.build):
        if place := kept_checkout_of(Path(word)):
            (place / LAST_USED).unlink(missing_ok=True)


def renew(folder: Path, fill: Callable[[Path], object]) -> None:
    """Replace the folder with a new one. It is never seen half written."""
    new, old = (folder.with_name(f".{folder.name}.{state}") for state in ("new", "old"))
    for leftover in (new, old):
        remove_folder(leftover)
    fill(new)
    with suppress(FileNotFoundError):
        folder.rename(old)
    new.rename(folder)
    remove_folder(old)


def discard(place: Path) -> None:
    """Remove a kept place. It is first moved aside, so that it is never seen half removed."""
    with suppress(OSError):
        remove_folder(place.rename(place.with_name(f".removed-{time.time_ns()}")))


def _remove_unused(places: Path) -> None:
    for mark in list(places.glob(f"*/{LAST_USED}")):
        with suppress(OSError):
            if time.time() - mark.stat().st_mtime > KEPT_SECONDS:
                discard(mark.parent)
