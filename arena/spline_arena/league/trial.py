"""The checks of an entry: that it plays, and that it is still the program that was admitted."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from spline_rules import Game

from ..client.client import EngineClient, EngineError, as_failure
from ..client.preflight import try_engines
from ..client.searcher import first_move_limits, seconds_to_wait
from ..client.signature import SIGNATURE, bundled_fingerprint
from ..model.engine_record import EngineRecord, Program
from ..model.events import Listener
from ..model.failure import Failure
from ..model.records import Opening
from ..model.tournament import EngineSpec, Tournament, builtin_command
from ..process.launch import EngineRefused, launch_warnings, working_folder
from ..programs.copies import relative_word
from ..programs.files import has_digest, is_a_tool
from ..programs.snapshot import changed_files, fingerprint
from ..support.text import listing, printable

# The trial allows extra time, as other builds may run beside it. The games hold an entry to the real limit.
EXTRA_SECONDS = 3


class Trial(NamedTuple):
    """An engine that has played `moves`, one for each side. A file that it wrote meanwhile is among its outputs."""

    spec: EngineSpec
    program: Program
    moves: list[str]
    warnings: list[str]


def stand_in(settings: Tournament) -> Tournament:
    """The league's settings with `random` as the only engine. If that fails to start, the machine is at fault."""
    spec = EngineSpec("random", builtin_command("random"), settings.limit)
    return replace(settings, engines=(settings.on_its_terms(spec),))


def require_a_working_sandbox(settings: Tournament) -> None:
    """Try the league's sandbox, if it has one, so that no entry is blamed for the machine."""
    if settings.sandbox:
        try_engines(stand_in(settings))


def try_out(
    spec: EngineSpec, program: Program, settings: Tournament, opening: Opening, listener: Listener
) -> Trial | Failure:
    """Start an engine that is built, and ask it for a move for each side."""
    try:
        as_built = fingerprint(spec)
        with EngineClient(spec, settings.rules, settings.timeouts) as engine:
            moves = _play_both_sides(engine, settings, opening)
        after_play = fingerprint(spec)
    except EngineError as error:
        return as_failure(error.fault)
    except EngineRefused as error:
        return error.failure
    except OSError as error:
        return Failure("start", f"{error.filename or 'one of its files'} cannot be read: {error.strerror}")
    written = changed_files(after_play, as_built) + [name for name in as_built if name not in after_play]
    warnings = [*launch_warnings(spec), *engine.warnings]
    warnings += [f"it writes {listing(written)}, so changes there are not checked"] if written else []
    folder = working_folder(spec)
    outputs = (name if os.path.isabs(name) else relative_word(Path(spec.base, name), folder) for name in written)
    spec = replace(spec, outputs=(*spec.outputs, *outputs))
    files = bundled_fingerprint(spec, settings.rules, listener) if spec.is_bundled else fingerprint(spec)
    outside = (name for name in files if os.path.isabs(name) and not _is_installed(name))
    warnings += [f"{name} is outside its folder and is not frozen, so a change sets it aside" for name in outside]
    program = replace(program, reported_name=engine.reported_name, fingerprint=files, built_here=True)
    return Trial(spec, program, moves, warnings)


def check_frozen(record: EngineRecord) -> Failure | None:
    """A failure, if the entry's copy, or a file outside that it names, has changed since it was admitted."""
    if record.spec is None or record.spec.is_bundled:
        return None
    files = ((name, Path(record.spec.base, name), digest) for name, digest in record.program.fingerprint.items())
    changed = [name for name, path, digest in files if not (has_digest(path, digest) or _is_installed(name))]
    return Failure("play", printable(f"its files have changed: {', '.join(changed[:5])}")) if changed else None


def is_outdated(record: EngineRecord, game: Game, listener: Listener) -> bool:
    """Whether it is a bundled engine that no longer plays as its signature says."""
    if not (record.spec and record.is_bundled and (signature := record.program.fingerprint.get(SIGNATURE))):
        return False
    return bundled_fingerprint(record.spec, game, listener)[SIGNATURE] not in (signature, "")


def local_text(printed: str, *folders: Path | str) -> str:
    """What a program printed, as it is stored for its entrant to read: printable, and with paths from `folders`."""
    for folder in folders:
        printed = printed.replace(f"{folder}{os.sep}", "").replace(str(folder), ".")
    return printable(printed, keep="\n")


def local_failure(failure: Failure, *folders: Path | str) -> Failure:
    summary, output, *hints = (local_text(text, *folders) for text in (failure.summary, failure.output, *failure.hints))
    return replace(failure, summary=summary, output=output, hints=tuple(hints))


def _is_installed(name: str) -> bool:
    """Whether the file is the machine's interpreter, which an update may change."""
    return os.path.isabs(name) and is_a_tool(Path(name))


def _play_both_sides(engine: EngineClient, settings: Tournament, opening: Sequence[str]) -> list[str]:
    limits = first_move_limits(engine.spec.limit)
    seconds = seconds_to_wait(limits, EXTRA_SECONDS) or settings.timeouts.move_ms / 1000
    engine.new_game(settings.seed)
    moves = list(opening)
    for _ in range(2):
        if not settings.rules.start().after(moves).outcome:
            moves.append(engine.think(moves, limits, seconds).move)
    return moves[len(opening) :]
