"""How a league's entries stand after an upgrade of spline-arena."""

import os
from dataclasses import replace

from spline_rules import Game

from ..client.signature import SIGNATURE, VERSION, bundled_fingerprint, upgrade_remark
from ..model.engine_record import EngineRecord
from ..model.events import Listener
from ..programs.copies import Copy
from ..programs.git import ignored_paths
from ..programs.snapshot import BUILT, contents_of, declared_files, digest_of_engine
from ..store import RunWriter


def is_outdated(record: EngineRecord, game: Game, listener: Listener) -> bool:
    """Whether it is a bundled engine that no longer plays as it did. One of format 2 has no signature to tell by."""
    if not (record.spec and record.is_bundled and (signature := record.program.fingerprint.get(SIGNATURE))):
        return False
    return bundled_fingerprint(record.spec, game, listener)[SIGNATURE] not in (signature, "")


def sign_bundled_entries(run: RunWriter, listener: Listener) -> None:
    """Give those of format 2 their signatures. They stay in play, under a remark if their play has changed."""
    for record in run.engine_records():
        is_unsigned = record.is_bundled and SIGNATURE not in record.program.fingerprint
        if record.spec and record.status == "active" and is_unsigned:
            if not (now := bundled_fingerprint(record.spec, run.tournament.rules, listener))[SIGNATURE]:
                continue
            with run.transaction():
                run.set_programs({record.name: replace(record.program, fingerprint=now)})
                if VERSION not in now and run.count():
                    run.add_remark(upgrade_remark(record.name, run.count()))


def as_in_format_2(copy: Copy, is_an_archive: bool) -> tuple[str, list[str]]:
    """The digest that the same source had in that format, and the files that its entry lacked.

    An entry then kept what an earlier build had made, and an archive lost what its .gitignore named.
    """
    snapshot, root = copy.snapshot, copy.root
    built = (os.path.join(snapshot.spec.base, name) for name, reason in snapshot.left_out.items() if reason == BUILT)
    paths = {*snapshot.files.values(), *snapshot.outputs, *(root / os.path.normpath(path) for path in built)}
    ignored = ignored_paths(root) if is_an_archive else set()
    lost = {path for path in paths if not ignored.isdisjoint((path, *path.parents))} - {*declared_files(snapshot.spec)}
    contents = contents_of(root, (os.path.relpath(path, root) for path in paths - lost))
    missed = (lost & {*snapshot.files.values()}) - {*snapshot.needed.values()}
    return digest_of_engine(copy.spec, contents), sorted(os.path.relpath(path, root) for path in missed)
