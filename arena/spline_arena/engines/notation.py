"""An engine as it is named on the command line."""

import os
import shlex
import shutil
from collections.abc import Sequence
from difflib import get_close_matches

from ..model.tournament import BUILTIN_ENGINES, EngineSpec, builtin_command
from ..support.errors import BadInput
from ..support.text import printable


def read_engine(words: Sequence[str]) -> EngineSpec:
    """A bundled engine's name, or a command: as separate words, or quoted as one."""
    if len(words) == 1 and words[0].lower() in BUILTIN_ENGINES:
        return EngineSpec(words[0].lower(), builtin_command(words[0].lower()))
    if len(words) == 1 and not os.path.exists(words[0]):
        try:
            words = shlex.split(words[0])
        except ValueError as error:
            raise BadInput(f"the engine's command cannot be read: {str(error).lower()}") from None
    if not words or not words[0]:
        raise BadInput("the engine's command is empty")
    program = words[0]
    is_program = len(words) > 1 or os.sep in program or os.path.exists(program) or shutil.which(program)
    if not is_program and (nearest := get_close_matches(program.lower(), BUILTIN_ENGINES, n=1, cutoff=0.7)):
        raise BadInput(f"{program!r} is neither a bundled engine nor a program; did you mean {nearest[0]!r}?")
    files = [word for word in words if os.path.isfile(word)]
    return EngineSpec(printable(os.path.basename(files[-1] if files else program)), tuple(words))
