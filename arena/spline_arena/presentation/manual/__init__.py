"""The pages that are installed with the arena. They are links to those in docs/, so that there is one copy."""

import re
from importlib.resources import files

from spline_rules.catalogue import BUNDLED, game_class

_SECTION_START = re.compile(r"^(?=## )", re.M)


def page(name: str) -> str:
    return (files(__package__) / f"{name}.md").read_text("utf-8")


def rules_of(name: str) -> str:
    """The page of rules, less what it says of the other games. A plug-in has only the board and its instructions."""
    game = game_class(name)
    # A variant's title begins with that of the game on which it builds.
    others = {title for other in BUNDLED if not game.title.startswith(title := game_class(other).title)}
    _, board, *sections = _SECTION_START.split(page("rules"))
    if name in BUNDLED:
        own = [section for section in sections if section.partition("\n")[0].removeprefix("## ") not in others]
        rows_of_others = re.compile(rf"^\| ({'|'.join(set(BUNDLED) - {name})}) \|.*\n", re.M)
        own = [rows_of_others.sub("", section) for section in own]
    else:
        sentences = game.instructions or ["Its plug-in gives no instructions."]
        own = [f"## {game.title}\n\n", *(f"{sentence}\n" for sentence in sentences)]
    credit = f"By {game.credit}.\n\n" if game.credit else ""
    return "".join([f"# The rules of {game.title}\n\n", credit, board, *own])
