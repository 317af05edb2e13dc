"""Runs an engine's `build`."""

import select
import shlex
from subprocess import DEVNULL, PIPE, STDOUT
from textwrap import indent
from time import monotonic

from ..model.tournament import EngineSpec, Timeouts
from ..support.text import duration, printable
from .launch import EngineRefused, explain_start_failure, resolve
from .system import ProcessGroup, describe_exit

OUTPUT_BYTES = 8192


def build(spec: EngineSpec, timeouts: Timeouts) -> None:
    launch = resolve(spec, spec.build)
    failed = f"engine {spec.name}: its build failed"
    try:
        group = ProcessGroup(
            launch.command, cwd=launch.directory, env=launch.environment, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT
        )
    except OSError as error:
        raise EngineRefused(f"{failed}: {explain_start_failure(error)}") from None
    deadline = monotonic() + timeouts.build_ms / 1000
    try:
        output = _end_of_output(group, deadline)
        in_time = group.wait(deadline - monotonic())
    finally:
        group.kill()
    if not in_time or group.leader.returncode:
        cause = describe_exit(group.leader.returncode) if in_time else f"not done in {duration(timeouts.build_ms)}"
        shown = printable(output.decode(errors="replace").expandtabs(4), keep="\n")
        raise EngineRefused(f"{failed} ({cause})\n" + indent(f"$ {shlex.join(spec.build)}\n{shown}".rstrip(), "  "))


def _end_of_output(group: ProcessGroup, deadline: float) -> bytes:
    assert group.leader.stdout
    output = b""
    with group.leader.stdout as pipe:
        readable = select.poll()
        readable.register(pipe, select.POLLIN)
        while monotonic() < deadline:
            if readable.poll(50):
                if not (data := pipe.read(OUTPUT_BYTES)):
                    break
                output = (output + data)[-OUTPUT_BYTES:]
            elif group.wait(0):
                break  # A build server may live on and hold the pipe open.
    return output
