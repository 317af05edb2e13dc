"""A forfeit, explained to the engine's author."""

from textwrap import indent

from .records import Fault


def describe_fault(fault: Fault) -> str:
    lines = [f"{fault.engine} {fault.cause}"]
    if fault.exit:
        lines.append(f"Process: {fault.exit}")
    if fault.move_ms is not None:
        cpu = "" if fault.move_cpu_ms is None else f", with {fault.move_cpu_ms:,} ms of CPU time"
        lines.append(f"The move took {fault.move_ms:,} ms{cpu}. The machine's load was {fault.load} for each core.")
    if fault.stderr:
        lines += ["End of stderr:", indent(fault.stderr, "  ")]
    if fault.dialogue:
        lines += ["Last protocol lines (> to the engine, < from it):", indent("\n".join(fault.dialogue), "  ")]
    if fault.reproduce:
        lines += ["To reproduce:", f"  {fault.reproduce}"]
    return "\n".join(lines)
