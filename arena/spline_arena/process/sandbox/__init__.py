"""Confines an engine or its build with bubblewrap. docs/sandbox.md states what that promises."""

from .command import KEEPERS, caps_in_sandbox, confined, require_sandbox

__all__ = ["KEEPERS", "caps_in_sandbox", "confined", "require_sandbox"]
