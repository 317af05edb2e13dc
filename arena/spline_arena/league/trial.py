"""Builds the copy of an entry and sees that it plays, in the sandbox if the league has one."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..client.client import EngineClient, EngineError, HandshakeFailed
from ..client.searcher import first_move_limits, seconds_to_wait
from ..client.signature import bundled_fingerprint
from ..model.engine_record import Program
from ..model.events import Building, Listener, Warned
from ..model.records import Opening, describe_fault
from ..model.tournament import EngineSpec, Tournament, builtin_command
from ..process.launch import EngineRefused, launch_warnings, working_folder
from ..programs.build import build
from ..programs.copies import is_a_tool, relative_word
from ..programs.snapshot import changed_files, fingerprint
from ..support.text import listing
from .events import BuildRunning, TrialPassed

# A build or a league's games may be busy beside the trial. Whether an entry keeps time is for its games to show.
EXTRA_SECONDS = 3


def stand_in(settings: Tournament) -> EngineSpec:
    """An engine that is known to be sound, so that its failure to start is the machine's and no entry's."""
    return settings.on_its_terms(EngineSpec("random", builtin_command("random"), settings.limit))


def try_out(
    spec: EngineSpec, program: Program, settings: Tournament, opening: Opening, listener: Listener
) -> tuple[EngineSpec, Program]:
    """Build the engine and play a move for each side. A file that it writes meanwhile is added to its outputs.

    Raises EngineRefused with the reason. That has no command to reproduce it, as the entry's folder may be removed.
    """
    try:
        if spec.build:
            listener(Building(spec.name))
            build(spec, settings.timeouts, lambda group, output: listener(BuildRunning(spec, group, output)))
        as_built = fingerprint(spec)
        with EngineClient(spec, settings.rules, settings.timeouts) as engine:
            listener(TrialPassed(_play_both_sides(engine, settings, opening)))
        after_play = fingerprint(spec)
    except HandshakeFailed as error:
        raise EngineRefused(reason_from(error.describe(with_command=False), spec.name)) from None
    except EngineError as error:
        raise EngineRefused(reason_from(describe_fault(error.fault, with_command=False), spec.name)) from None
    except EngineRefused as error:
        raise EngineRefused(reason_from(str(error), spec.name)) from None
    except OSError as error:
        raise EngineRefused(f"{error.filename or 'one of its files'} cannot be read: {error.strerror}") from None
    written = changed_files(after_play, as_built) + [name for name in as_built if name not in after_play]
    warnings = [*launch_warnings(spec), *engine.warnings]
    warnings += [f"it writes {listing(written)}, so changes there are not watched"] if written else []
    outside = (name for name in after_play if os.path.isabs(name) and name not in written and not is_a_tool(Path(name)))
    warnings += [f"{name} is outside its folder, and is not frozen with it" for name in outside]
    for warning in warnings:
        listener(Warned(f"{spec.name}: {warning}"))
    folder = working_folder(spec)
    outputs = (name if os.path.isabs(name) else relative_word(Path(spec.base, name), folder) for name in written)
    spec = replace(spec, outputs=(*spec.outputs, *outputs))
    files = bundled_fingerprint(spec, settings.rules, listener) if spec.is_bundled else fingerprint(spec)
    return spec, replace(program, reported_name=engine.reported_name, fingerprint=files, built_here=True)


def reason_from(message: str, name: str) -> str:
    """A message about an engine, for a place where its name is already given."""
    message = message.removeprefix("engine ")
    if message.startswith(f"{name}: "):
        return message.removeprefix(f"{name}: ")
    return f"it {message.removeprefix(f'{name} ')}" if message.startswith(f"{name} ") else message


def _play_both_sides(engine: EngineClient, settings: Tournament, opening: Sequence[str]) -> list[str]:
    limits = first_move_limits(engine.spec.limit)
    seconds = seconds_to_wait(limits, EXTRA_SECONDS) or settings.timeouts.move_ms / 1000
    engine.new_game(settings.seed)
    moves = list(opening)
    for _ in range(2):
        if not settings.rules.start().after(moves).outcome:
            moves.append(engine.think(moves, limits, seconds).move)
    return moves[len(opening) :]
