"""Stores equal files once, as hard links, so that each folder is still whole if another is moved or deleted.

A pool has one more link to each such file, named by its digest. A shared file is read-only.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..model.file_names import RESULTS_FOLDER, SHARED_FILES, is_a_copy, is_an_entry
from ..model.tournament import EngineSpec
from ..process.disk import CAN_SHARE_FILES, lock
from .files import digest_of, files_within, has_digest
from .snapshot import is_output

SMALLEST_SHARED = 32 << 10
"""Smaller files would save next to nothing."""


def share(spec: EngineSpec) -> None:
    """Link the files of a copy that is not playing to their equals. On a disk without links, they stay as they are."""
    if not CAN_SHARE_FILES or not (pool := _pool_for(Path(spec.base))):
        return
    for path in _large_files(spec):
        with suppress(OSError):
            if (status := path.stat()).st_nlink > 1:
                continue
            digest, mode = digest_of(path), status.st_mode & 0o555
            pool.mkdir(exist_ok=True)
            (pool / ".gitignore").write_text("*\n")
            if has_digest(kept := pool / f"{digest}-{mode:o}", digest):
                os.link(kept, draft := _draft_of(path))
                draft.replace(path)
            else:
                kept.unlink(missing_ok=True)
                os.link(path, kept)
                path.chmod(mode)
    for kept in pool.glob("*-*"):
        with suppress(OSError):
            if kept.stat().st_nlink == 1:
                kept.unlink()


@contextmanager
def shared_afterwards(specs: Sequence[EngineSpec]) -> Iterator[None]:
    """Share the copies' files once they have played.

    A league and its final may play the same entries at once. Each then holds a lock, and the last to end shares them.
    """
    leagues = {base.parent for spec in specs if is_an_entry(base := Path(spec.base))}
    with ExitStack() as opened:
        writable = (folder for folder in leagues if CAN_SHARE_FILES and os.access(folder, os.W_OK))
        locks = [opened.enter_context((folder / ".playing").open("a")) for folder in writable]
        for file in locks:
            lock(file, shared=True)
        try:
            yield
        finally:
            if all(lock(file, wait=False) for file in locks):
                for spec in specs:
                    share(spec)


def unshare(spec: EngineSpec) -> None:
    """Give a copy that is about to play files of its own, so that it can change no other's.

    A league's entries are many, so one gets them only if it could write to a read-only file, as root can.
    """
    only_writable = is_an_entry(base := Path(spec.base))
    for path in _large_files(spec) if (only_writable or is_a_copy(base)) and not spec.sandbox else ():
        status = path.stat()
        if not status.st_mode & 0o200 and (not only_writable or (status.st_nlink > 1 and os.access(path, os.W_OK))):
            shutil.copy2(path, draft := _draft_of(path))
            draft.chmod(status.st_mode | 0o200)
            draft.replace(path)


def _pool_for(folder: Path) -> Path | None:
    if is_an_entry(folder):
        return folder.with_name(SHARED_FILES)
    pools = (place / SHARED_FILES for place in folder.parents if place.name == RESULTS_FOLDER.name)
    return next(pools, None) if is_a_copy(folder) else None


def _large_files(spec: EngineSpec) -> list[Path]:
    paths = (path for path in files_within(Path(spec.base)) if not path.is_symlink())
    return [path for path in paths if path.stat().st_size >= SMALLEST_SHARED and not is_output(spec, path)]


def _draft_of(path: Path) -> Path:
    """A path for a draft. It is named as a swap file, so one that a killed arena leaves counts as clutter."""
    return path.with_name(f".{os.getpid()}.swp")
