"""Where a new run goes."""

import itertools
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ..model.file_names import COPIES, COPIES_MARK, REPORT, RESULTS_FOLDER, SHARED_FILES, is_a_run
from ..programs.files import remove_folder
from ..store.writer import require_no_run
from ..support.errors import ArenaError, BadInput
from ..support.text import file_stem

LONGEST_STEM = 40


@contextmanager
def run_folder(out: Path | None, name: str) -> Iterator[Path]:
    """The folder for a new run. If no run is made in it, it is left as it was found."""
    if out:
        require_no_run(out)
        if out.exists() and not out.is_dir():
            raise BadInput(f"{out} is a file; --out needs a folder")
        if os.path.lexists(out / COPIES) and not (out / COPIES / COPIES_MARK).exists():
            raise _in_the_way(out / COPIES)
        require_room_for(out, {})
    wanted = out or RESULTS_FOLDER
    new = [place for place in (wanted, *wanted.parents) if not os.path.lexists(place)]
    try:
        wanted.mkdir(parents=True, exist_ok=True)
        folder = out or _new_folder(name)
    except OSError as error:
        raise ArenaError(f"cannot make {wanted}: {error.strerror}; choose another place with --out") from None
    try:
        yield folder
        _hide_from_git(folder, has_made_results=RESULTS_FOLDER in new)
    finally:
        if not is_a_run(folder):
            remove_folder(folder / COPIES)
            with suppress(OSError):
                for place in new if out else (folder, *new):
                    place.rmdir()


def folders_within(out: Path, names: Sequence[str]) -> list[Path]:
    """A folder for each of several new runs. Raises BadInput if a run is in the way of any."""
    stems = [file_stem(name, LONGEST_STEM) or "run" for name in names]
    folders = [out / (f"{stem}-{at + 1}" if stems.count(stem) > 1 else stem) for at, stem in enumerate(stems)]
    for folder in (out, *folders):
        require_no_run(folder)
    return folders


def require_room_for(folder: Path, documents: Mapping[str, str]) -> None:
    """Refuses to overwrite a file, unless it is the same, as one is that a killed start has left behind."""
    for name in (*documents, REPORT):
        path = folder / name
        if path.exists() and path.read_bytes() not in (b"", documents.get(name, "").encode()):
            raise _in_the_way(path)


def _hide_from_git(run: Path, has_made_results: bool) -> None:
    """`results/` ignores itself. If it holds anything of the user's, only the run does."""
    if RESULTS_FOLDER.resolve() not in run.resolve().parents or (RESULTS_FOLDER / ".gitignore").exists():
        return
    holds_only_runs = all(is_a_run(path) or path.name == SHARED_FILES for path in RESULTS_FOLDER.iterdir())
    hidden = RESULTS_FOLDER if has_made_results or holds_only_runs else run
    with suppress(OSError), (hidden / ".gitignore").open("x") as rules:
        rules.write("*\n")


def _in_the_way(path: Path) -> BadInput:
    return BadInput(f"the run would overwrite {path}; choose another folder with --out")


def _new_folder(name: str) -> Path:
    stem = f"{file_stem(name, LONGEST_STEM) or 'run'}-{time.strftime('%Y%m%d-%H%M%S')}"
    for attempt in itertools.count(1):
        with suppress(FileExistsError):
            (folder := RESULTS_FOLDER / (stem if attempt == 1 else f"{stem}-{attempt}")).mkdir()
            break
    return folder
