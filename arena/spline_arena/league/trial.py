"""Builds a frozen entry and sees that it plays, in the sandbox if the league has one."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..client.client import EngineClient, EngineError
from ..client.searcher import first_move_limits, seconds_to_wait
from ..model.engine_record import Program
from ..model.events import Building, Listener, Warned
from ..model.records import Opening
from ..model.tournament import EngineSpec, Tournament, builtin_command
from ..process.launch import EngineRefused, doubts, working_folder
from ..programs.build import build
from ..programs.files import changed_files, engine_files, fingerprint
from .freezing.members import EntryRefused
from .freezing.paths import is_a_tool, relative_word

# A build or a league's games may be busy beside the trial. Whether an entry keeps time is for its games to show.
EXTRA_SECONDS = 3


def stand_in(settings: Tournament) -> EngineSpec:
    """An engine that is known to be sound, so that its failure to start is the machine's and no entry's."""
    return settings.on_its_terms(EngineSpec("random", builtin_command("random"), settings.limit))


def try_out(spec: EngineSpec, settings: Tournament, opening: Opening, listener: Listener) -> tuple[EngineSpec, Program]:
    """Raises EntryRefused. A file that the engine writes as it plays, such as a log, is added to its outputs."""
    try:
        if spec.build:
            listener(Building(spec.name))
            build(spec, settings.timeouts)
        as_built = fingerprint(spec)
        with EngineClient(spec, settings.rules, settings.timeouts) as engine:
            _play_both_sides(engine, settings, opening)
        after_play = fingerprint(spec)
        changed = changed_files(as_built, after_play) + [name for name in after_play if name not in as_built]
    except (EngineRefused, EngineError) as error:
        reason = reason_from(str(error), spec.name)
        hint = "; note that what git ignores is not copied" if reason.startswith("there is no file") else ""
        raise EntryRefused(reason + hint) from None
    except OSError as error:
        raise EntryRefused(f"{error.filename or 'one of its files'} cannot be read: {error.strerror}") from None
    for warning in (*doubts(spec), *engine.warnings, *_not_frozen(spec, changed)):
        listener(Warned(f"{spec.name}: {warning}"))
    written = (
        name if os.path.isabs(name) else relative_word(Path(spec.base, name), working_folder(spec)) for name in changed
    )
    spec = replace(spec, outputs=(*spec.outputs, *written))
    return spec, Program(engine.reported_name, fingerprint(spec), built_here=True)


def reason_from(message: str, name: str) -> str:
    """A message about an engine, for a place where its name is already given."""
    message = message.removeprefix("engine ")
    if message.startswith(f"{name}: "):
        return message.removeprefix(f"{name}: ")
    return f"it {message.removeprefix(f'{name} ')}" if message.startswith(f"{name} ") else message


def _play_both_sides(engine: EngineClient, settings: Tournament, opening: Sequence[str]) -> None:
    limits = first_move_limits(engine.spec.limit)
    seconds = seconds_to_wait(limits, EXTRA_SECONDS) or settings.timeouts.move_ms / 1000
    engine.new_game(settings.seed)
    moves = list(opening)
    for _ in range(2):
        if not settings.rules.start().after(moves).outcome:
            moves.append(engine.think(moves, limits, seconds).move)


def _not_frozen(spec: EngineSpec, written: Sequence[str]) -> list[str]:
    outside = (path for name, path in engine_files(spec).items() if os.path.isabs(name) and name not in written)
    return [f"{path} is outside its folder, and is not frozen with it" for path in outside if not is_a_tool(path)]
