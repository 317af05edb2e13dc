"""Decides what each engine of a config has as its own in the sandbox."""

from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from ..model.tournament import EngineSpec, Tournament
from ..process.launch import locate_listed, named_files, working_folder
from ..programs.files import holds_home


def in_the_sandbox(
    specs: Sequence[EngineSpec], tournament: Tournament, with_own_config: Container[int]
) -> tuple[EngineSpec, ...]:
    """An engine sees the files that its section names, and all of its `dir` if no config or other program is in there.

    Those in `with_own_config`, by index, were described by a config in their own folder, and always see that folder.
    """
    programs_within: dict[Path, set[object]] = {}
    for spec in specs:
        if not spec.is_bundled:
            named = frozenset(path for _, path in named_files(replace(spec, sandbox=None)))
            listed = [locate_listed(spec, word) for word in spec.files]
            program = working_folder(spec), spec.command[0], spec.build, named or spec.command
            for path in (working_folder(spec), *named, *listed):
                for folder in (path, *path.parents):
                    programs_within.setdefault(folder, set()).add(program)

    def owns_its_folder(spec: EngineSpec) -> bool:
        folder = working_folder(spec)
        holds_more = Path(spec.base).absolute().is_relative_to(folder) or holds_home(folder)
        return not (spec.is_bundled or holds_more) and len(programs_within[folder]) == 1

    def confined(index: int, spec: EngineSpec) -> EngineSpec:
        if spec.sandbox:  # One that says what it sees, as in a run's config.yaml, is taken at its word.
            return replace(spec, pause=True)
        with_folder = replace(spec, files=(*spec.files, "."))
        if index in with_own_config:
            return tournament.on_its_terms(with_folder)
        return replace(with_folder if owns_its_folder(spec) else spec, sandbox="files", pause=True)

    return tuple(confined(index, spec) for index, spec in enumerate(specs))
