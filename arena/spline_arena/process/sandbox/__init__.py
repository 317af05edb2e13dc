"""Confines an engine or its build with bubblewrap. docs/sandbox.md states what that promises."""

import sys

from ..launch import EngineRefused

if sys.platform == "linux":
    from .command import require_sandbox
else:

    def require_sandbox() -> None:
        raise EngineRefused(
            "the sandbox works only on Linux, so no engine is run; for engines that you trust, set sandbox=false"
        )


__all__ = ["require_sandbox"]
