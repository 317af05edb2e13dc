"""The secrets of a contest's private links. They have a file of their own, so the database can be passed on."""

import json
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from ..support.errors import ArenaError
from .rows import UNREADABLE, checked

LINKS = "links.json"


def read_secrets(folder: Path) -> dict[str, int]:
    """The number of the person whose link ends in each secret."""
    try:
        status = os.stat(folder / LINKS)
        return _read(folder / LINKS, (status.st_ino, status.st_mtime_ns, status.st_size))
    except FileNotFoundError:
        return {}
    except (OSError, *UNREADABLE):
        raise ArenaError(f"{folder / LINKS} cannot be read; restore it, or delete it to make new links") from None


def write_secrets(folder: Path, secrets: Mapping[str, int]) -> None:
    """Replace the file, which only its owner can read. Hold a transaction, so that nobody else does so meanwhile."""
    with NamedTemporaryFile("w", encoding="utf-8", dir=folder, prefix=".links", delete=False) as draft:
        json.dump(secrets, draft, indent=0)
        draft.flush()
        os.fsync(draft.fileno())
    os.replace(draft.name, folder / LINKS)


@lru_cache(maxsize=1)
def _read(path: Path, stamp: object) -> dict[str, int]:
    return checked(dict[str, int], json.loads(path.read_bytes()))
