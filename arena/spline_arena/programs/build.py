"""Runs an engine's `build`."""

import hashlib
import json
import os
import shlex
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from time import monotonic

from ..model.events import Building, Listener, ignore
from ..model.failure import Failure
from ..model.file_names import kept_checkout_of
from ..model.tournament import EngineSpec, Timeouts
from ..process.capped import CappedGroup
from ..process.disk import bytes_on_disk, lock
from ..process.launch import EngineRefused, explain_start_failure, hints_for, resolve, working_folder
from ..process.pipes import Output
from ..support.paths import relative_path
from ..support.text import duration, megabytes, printable
from .files import LONG_AGO, files_within, stamp_of
from .kept import renew
from .limits import SourceRefused, unlimited
from .revisions import build_flags, without_data
from .snapshot import Snapshot, fingerprint

KEPT_OUTPUT_BYTES = 8192
SLICE_SECONDS = 0.05
SECONDS_BETWEEN_WEIGHINGS = 0.5
MOST_BYTES_BUILT = 2 << 30
"""In the sandbox."""

Follower = Callable[[CappedGroup, bytes], None]
"""Called many times a second with a build's processes and the end of their output. The build's clock stops in it."""


def build(spec: EngineSpec, timeouts: Timeouts, follower: Follower | None = None, listener: Listener = ignore) -> None:
    """Run its `build`, in the sandbox if the spec says so. Raises EngineRefused, with the end of what that printed.

    A kept checkout is built once, and any other folder every time. The listener hears only of a build that runs.
    """
    try:
        if checkout := kept_checkout_of(Path(spec.base)):
            _build_once(spec, timeouts, checkout, listener)
        else:
            listener(Building(spec.name))
            _run(spec, timeouts, follower)
    except (OSError, SourceRefused) as error:
        raise EngineRefused(Failure("build", f"it cannot be built: {error}"), spec.name) from None


def build_log(spec: EngineSpec, output: bytes) -> str:
    """The build's command, and what it printed."""
    return f"$ {shlex.join(spec.build)}\n{_as_text(output)}".rstrip()


def _as_text(output: bytes) -> str:
    return printable(output.decode(errors="replace").expandtabs(4), keep="\n")


def _build_once(spec: EngineSpec, timeouts: Timeouts, checkout: Path, listener: Listener) -> None:
    """Builds a kept checkout from a fresh copy, unless its receipt shows that this build has succeeded."""
    key = hashlib.sha256(os.fsencode(relative_path(spec.base, checkout))).hexdigest()[:16]
    with open(checkout / f".built-{key}", "a+", encoding="utf-8") as receipt:
        lock(receipt)
        receipt.seek(0)
        with suppress(EngineRefused):  # A file that the build makes may be missing.
            if receipt.read() == _state_of_build(spec):
                return
        receipt.truncate(0)
        listener(Building(spec.name))
        _restore(spec, checkout / f".source-{key}")
        _remove_given_products(spec, timeouts)
        _run(spec, timeouts, None)
        receipt.write(_state_of_build(spec))


def _state_of_build(spec: EngineSpec) -> str:
    """A build's receipt. It covers the compiler and its flags, so that two versions are built alike."""
    compiler = stamp_of(resolve(spec, spec.build, building=True).command[0])
    flags = {} if spec.sandbox else build_flags()
    files = fingerprint(replace(spec, options={}))
    return json.dumps([spec.build, spec.sandbox, flags | spec.env, compiler, files], sort_keys=True)


def _restore(spec: EngineSpec, untouched: Path) -> None:
    """Put a checkout back as it was before any build. The first call keeps that state in `untouched`."""
    if not untouched.exists():
        renew(untouched, partial(shutil.copytree, spec.base, symlinks=True))
    snapshot = Snapshot(replace(spec, base=str(untouched), files=(), outputs=()), unlimited())
    snapshot.add_folder(untouched)
    snapshot.leave_out_products()
    renew(Path(spec.base), snapshot.copy)


def _remove_given_products(spec: EngineSpec, timeouts: Timeouts) -> None:
    """Removes each ignored file that the revision's build also makes in a checkout that has no ignored files."""
    if bare := without_data(base := Path(spec.base)):
        with suppress(EngineRefused):
            build(replace(spec, base=str(bare)), timeouts)
        for path in (path for path in files_within(base) if path.lstat().st_mtime == LONG_AGO):
            if (twin := bare / path.relative_to(base)).is_file() and twin.stat().st_mtime != LONG_AGO:
                path.unlink()


def _run(spec: EngineSpec, timeouts: Timeouts, follower: Follower | None) -> None:
    try:
        group = CappedGroup(resolve(spec, spec.build, building=True), stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)
    except OSError as error:
        raise EngineRefused(Failure("build", f"its build failed: {explain_start_failure(error)}"), spec.name) from None
    try:
        output, stopped_for = _follow(group, spec, timeouts.build_ms, follower)
    finally:
        group.kill()
    if stopped_for or group.leader.returncode:
        shown = _as_text(output)
        cause = stopped_for or (group.breach and f"it {group.breach}") or group.ending()
        hints = tuple(filter(None, (group.cap_behind(shown), *hints_for(spec, shown))))
        raise EngineRefused(Failure("build", f"its build failed ({cause})", build_log(spec, output), hints), spec.name)


def _follow(
    group: CappedGroup, spec: EngineSpec, allowed_ms: int, follower: Follower | None
) -> tuple[bytes, str | None]:
    """The end of the build's output, and why it must be stopped if it has not ended."""
    assert group.leader.stdout
    output, printed, seconds, weighed_at = b"", 0, 0.0, 0.0
    written_in = Path(spec.base if spec.sandbox == "folder" else working_folder(spec))
    with closing(Output(group.leader.stdout)) as pipe:
        while seconds * 1000 < allowed_ms:
            started = monotonic()
            if data := pipe.read(SLICE_SECONDS * 1000):
                output, printed = (output + data)[-KEPT_OUTPUT_BYTES:], printed + len(data)
            elif group.wait(SLICE_SECONDS if data == b"" else 0):
                return output, None  # A build server may live on and hold the pipe open.
            # A longer slice means that the machine was paused.
            seconds += min(monotonic() - started, 4 * SLICE_SECONDS)
            if follower:
                follower(group, output)
            if group.caps.output_bytes and printed > group.caps.output_bytes:
                return output, f"it passed its cap of {megabytes(group.caps.output_bytes)} of output"
            if spec.sandbox and seconds > weighed_at + SECONDS_BETWEEN_WEIGHINGS:
                weighed_at = seconds
                if bytes_on_disk(written_in) > MOST_BYTES_BUILT:
                    return output, f"its folder passed its cap of {megabytes(MOST_BYTES_BUILT)}"
    return output, f"not done in {duration(allowed_ms)}"
