"""Where a new run goes."""

import itertools
import time
from collections.abc import Mapping
from pathlib import Path

from ..model.file_names import REPORT, RESULTS_FOLDER
from ..store.writer import require_no_run
from ..support.errors import ArenaError, BadInput
from ..support.text import file_stem


def require_room_for_a_run(folder: Path, documents: Mapping[str, str]) -> None:
    """An identical file is what the same call left behind, if it was killed before its run was made."""
    require_no_run(folder)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file; --out needs a folder")
    for name in (*documents, REPORT):
        path = folder / name
        if path.exists() and path.read_bytes() not in (b"", documents.get(name, "").encode()):
            raise BadInput(f"the run would overwrite {path}; choose another folder with --out")


def new_folder(name: str) -> Path:
    stem = f"{file_stem(name, 40) or 'run'}-{time.strftime('%Y%m%d-%H%M%S')}"
    for attempt in itertools.count(1):
        folder = RESULTS_FOLDER / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir(parents=True)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise ArenaError(f"cannot make {folder}: {error.strerror}; choose another place with --out") from None
    return folder
