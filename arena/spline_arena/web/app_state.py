"""What all the routes share: the server's settings, its runs and its templates."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import time
from typing import Any

from spline_protocol.messages import Option
from spline_rules import Game, get_game

from ..model.tournament import EngineSpec, Timeouts, Tournament
from ..report.templates import Templates
from .access import Access
from .responses import Body
from .run_folders import RunFolders

ASSETS = Path(__file__).with_name("assets")


@dataclass
class AppState:
    """`engines` are those given on the command line, with their `timeouts`. The board opens on `usual_game`.

    `stopping` is set when the server has been told to end. Every request that came before the time `heard_until` has
    reached its route, so one that reaches it now came no earlier.
    """

    runs: RunFolders
    access: Access
    engines: Sequence[EngineSpec] = ()
    timeouts: Timeouts = Tournament.timeouts
    usual_game: Game = field(default_factory=get_game)
    declared_options: dict[str, Mapping[str, Option] | None] = field(default_factory=dict)
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    heard_until: float = field(default_factory=time)
    polls_until: float = 0
    """The time by which each page that is open will have had its turn to ask for news."""
    templates: Templates = field(
        default_factory=lambda: Templates(ASSETS, styles=["site.css", "projector.css", "board.css", "entrant.css"])
    )

    def page(self, template: str, context: Mapping[str, Any], scripts: Sequence[str], data: Mapping[str, Any]) -> Body:
        """The scripts know `data` as `run`, and the way to the front page as `run.home`."""
        context = self._with_settings(context)
        return Body(self.templates.page(template, context, scripts, {**data, "home": context["home"]}))

    def fragment(self, template: str, context: Mapping[str, Any]) -> str:
        return self.templates.fragment(template, self._with_settings(context))

    def _with_settings(self, context: Mapping[str, Any]) -> dict[str, Any]:
        settings = {"served": True, "public": self.access.public, "starts_engines": self.access.starts_engines}
        return {"home": home_of("/"), **context, **settings}


def home_of(path: str) -> str:
    """The way from the page at `path` to the front page. Every link starts so, since a proxy may add a prefix."""
    return "../" * (path.count("/") - 1) or "./"
