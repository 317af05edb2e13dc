"""Says why an engine failed. A hint is given only where there is evidence for it."""

from spline_rules import RulesError

from ..model.records import Fault
from ..process.core_waits import threads_of
from ..process.engine_process import EXIT_GRACE_SECONDS, KILLED, EngineFailure, EngineGone, EngineOverCap, EngineProcess
from ..process.launch import Launch
from ..support.text import printable, shorten

FLUSH_HINT = "if it did print, it must flush stdout after each line"


def explain_illegal(move: str, error: RulesError) -> str:
    if not move:
        return "sent bestmove with no move"
    return f"played the illegal move {shorten(move, 40)}: {shorten(str(error), 160)}"


def explain_silence(process: EngineProcess) -> str:
    if any("(Pdb)" in line for line in process.transcript.dialogue()):
        return "it is waiting at a breakpoint(); to debug it, start it by hand in a terminal"
    if process.has_unfinished_line:
        return "its last output does not end in a newline"
    if any(thread.wants_a_core for thread in threads_of(process.group.leader.pid).values()):
        return "it was still computing"
    if (reply := process.transcript.last_reply()) is None:
        return FLUSH_HINT
    if reply.find(b"bestmove ") > 0:
        return "its bestmove has other text before it on the line; print your own messages to stderr"
    return f"no line that it printed begins with that word; {FLUSH_HINT}"


def diagnose(
    process: EngineProcess,
    launch: Launch,
    failure: EngineFailure | str,
    script: bytes,
    context: str = "",
    note: str = "",
) -> Fault:
    """A failure also ends the process; a misdeed, in words, leaves it running. `script` is what reproduces it."""
    cause, ending = str(failure), None
    if isinstance(failure, EngineFailure):
        is_gone = isinstance(failure, EngineGone) and not isinstance(failure, EngineOverCap)
        ending = process.end(EXIT_GRACE_SECONDS if is_gone else 0)
        if process.group.breach:
            cause = process.group.breach
        elif is_gone:
            cause = f"crashed: it {failure if ending == KILLED else 'ended without being asked to'}"
    cap = None if process.group.breach else process.group.cap_behind(process.transcript.stderr())
    cause = "; ".join(filter(None, (f"{context}: {cause}" if context else cause, cap, note)))
    return Fault(
        engine=launch.spec.name,
        cause=printable(cause),
        exit=ending,
        stderr=process.transcript.stderr(),
        dialogue=process.transcript.dialogue(),
        reproduce=printable(launch.shell_line(script.decode(errors="replace").splitlines())),
    )
