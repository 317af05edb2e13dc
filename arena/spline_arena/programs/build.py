"""Runs an engine's `build`."""

import fcntl
import hashlib
import json
import os
import select
import shlex
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from textwrap import indent
from time import monotonic

from ..model.file_names import kept_checkout_of
from ..model.tournament import EngineSpec, Timeouts
from ..process.capped import CappedGroup
from ..process.launch import EngineRefused, build_folder, explain_start_failure, hints_for, resolve, working_folder
from ..support.text import duration, megabytes, printable
from .files import digest_of, engine_files, fingerprint, stamp_of

KEPT_OUTPUT_BYTES = 8192
SLICE_SECONDS = 0.05
SECONDS_BETWEEN_WEIGHINGS = 0.5
MOST_BYTES_BUILT = 2 << 30
"""In the sandbox."""


def build(spec: EngineSpec, timeouts: Timeouts) -> None:
    """In the sandbox, if the spec says so. Raises EngineRefused, with the end of what the build printed."""
    if (folder := build_folder(spec)) is None:
        if checkout := kept_checkout_of(Path(spec.base)):
            _build_once(spec, timeouts, checkout)
        else:
            _run(spec, timeouts)
        return
    # Such a build sees nothing but these files, so it need not be repeated until one of them changes.
    sources = engine_files(spec)
    receipt = folder.with_suffix(".json")
    digests = json.dumps({name: digest_of(path) for name, path in sources.items()})
    if folder.exists() and receipt.exists() and receipt.read_text() == digests:
        return
    try:
        receipt.unlink(missing_ok=True)
        _lay_out(folder, working_folder(spec), list(sources.values()))
        _run(spec, timeouts)
        receipt.write_text(digests)
    except OSError as error:
        raise EngineRefused(f"engine {spec.name} cannot be built in {folder}: {error.strerror}") from None


def _build_once(spec: EngineSpec, timeouts: Timeouts, checkout: Path) -> None:
    """A revision does not change, and to build it again would replace the program of runs that still need it."""
    folder_digest = hashlib.sha256(os.fsencode(working_folder(spec))).hexdigest()[:16]
    with open(checkout / f".built-{folder_digest}", "a+") as receipt:
        fcntl.flock(receipt, fcntl.LOCK_EX)
        receipt.seek(0)
        with suppress(EngineRefused):  # A file that the build makes may be missing.
            if receipt.read() == _state_of_build(spec):
                return
        receipt.truncate(0)
        _run(spec, timeouts)
        receipt.write(_state_of_build(spec))


def _state_of_build(spec: EngineSpec) -> str:
    """With the compiler and its flags, as the version that it is compared with will get the present ones."""
    compiler = stamp_of(resolve(spec, spec.build, building=True).command[0])
    flags = {name: value for name, value in os.environ.items() if name in ("CC", "CXX") or name.endswith("FLAGS")}
    files = fingerprint(replace(spec, options={}))
    return json.dumps([spec.build, spec.sandbox, flags | spec.env, compiler, files], sort_keys=True)


def _lay_out(folder: Path, original: Path, files: list[Path]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder.parent / ".gitignore").write_text("*\n")
    for file in files:
        if file.is_relative_to(original):
            (copy := folder / file.relative_to(original)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)


def _run(spec: EngineSpec, timeouts: Timeouts) -> None:
    failed = f"engine {spec.name}: its build failed"
    try:
        group = CappedGroup(resolve(spec, spec.build, building=True), stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)
    except OSError as error:
        raise EngineRefused(f"{failed}: {explain_start_failure(error)}") from None
    try:
        output, stopped_for = _follow(group, spec, timeouts.build_ms)
    finally:
        group.kill()
    if stopped_for or group.leader.returncode:
        shown = printable(output.decode(errors="replace").expandtabs(4), keep="\n")
        cause = stopped_for or (group.breach and f"it {group.breach}") or group.ending()
        hints = [group.cap_behind(shown), *hints_for(spec, shown)]
        report = "\n".join(
            [f"$ {shlex.join(spec.build)}\n{shown}".rstrip(), *(f"Note: {hint}" for hint in hints if hint)]
        )
        raise EngineRefused(f"{failed} ({cause})\n{indent(report, '  ')}")


def _follow(group: CappedGroup, spec: EngineSpec, allowed_ms: int) -> tuple[bytes, str | None]:
    """The end of the build's output, and why it must be stopped if it has not ended."""
    assert group.leader.stdout
    output, printed, seconds, weighed_at = b"", 0, 0.0, 0.0
    written_in = build_folder(spec) or Path(spec.base if spec.sandbox == "folder" else working_folder(spec))
    with group.leader.stdout as pipe:
        readable = select.poll()
        readable.register(pipe, select.POLLIN)
        while seconds * 1000 < allowed_ms:
            started = monotonic()
            if data := readable.poll(SLICE_SECONDS * 1000) and pipe.read(1 << 16):
                output, printed = (output + data)[-KEPT_OUTPUT_BYTES:], printed + len(data)
            elif group.wait(SLICE_SECONDS if data == b"" else 0):
                return output, None  # A build server may live on and hold the pipe open.
            # A longer slice means that the machine was paused.
            seconds += min(monotonic() - started, 4 * SLICE_SECONDS)
            if group.caps.output_bytes and printed > group.caps.output_bytes:
                return output, f"it passed its cap of {megabytes(group.caps.output_bytes)} of output"
            if spec.sandbox and seconds > weighed_at + SECONDS_BETWEEN_WEIGHINGS:
                weighed_at = seconds
                if _bytes_on_disk(written_in) > MOST_BYTES_BUILT:
                    return output, f"its folder passed its cap of {megabytes(MOST_BYTES_BUILT)}"
    return output, f"not done in {duration(allowed_ms)}"


def _bytes_on_disk(folder: Path) -> int:
    total = 0
    for inner, _, names in os.walk(folder):
        for name in names:
            try:
                total += max(os.lstat(Path(inner, name)).st_blocks * 512, 4096)
            except OSError:
                continue
    return total
