"""Playing runs and reading them."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ..model.events import Event, Listener, ignore
from ..presentation.exports import ratings_as_json
from ..presentation.game_list import game_as_json
from ..presentation.overview import Overview, overview_of
from ..running.events import GamesStored
from ..store import RunReader
from ..support.errors import BadInput, as_arena_errors, require_positive
from ..support.text import plural
from .results import PlayedGame, RatingTable

AnyPath = str | os.PathLike[str]
OnGame = Callable[[PlayedGame], object]


@dataclass(frozen=True)
class Run:
    """A run on disk. It holds nothing open, and each call reads the run as it is then, even while it plays."""

    folder: Path

    def ratings(
        self,
        *,
        anchor: str | None = None,
        sort: Literal["mu", "conservative"] = "mu",
        method: Literal["converged", "sequential"] = "converged",
    ) -> RatingTable:
        """The table, with the options of `arena ratings`."""
        if sort not in ("mu", "conservative") or method not in ("converged", "sequential"):
            raise BadInput("sort is mu or conservative, and method is converged or sequential")
        with as_arena_errors(), RunReader.open(self.folder) as run:
            overview = overview_of([run], anchor=anchor, sequential=method == "sequential", conservative=sort != "mu")
        return RatingTable(ratings_as_json(overview))

    def games(self) -> Iterator[PlayedGame]:
        """The games in schedule order, one at a time, so that any number fit in memory."""
        with as_arena_errors(), RunReader.open(self.folder) as run:
            yield from (PlayedGame(game_as_json(game)) for game in run.games())

    def game(self, game_id: int) -> PlayedGame:
        with as_arena_errors(), RunReader.open(self.folder) as run:
            if game := run.game(require_positive("game_id", game_id)):
                return PlayedGame(game_as_json(game))
            raise BadInput(f"{self.folder} has no game {game_id}; it has {plural(run.count(), 'game')}")


def play(
    config: AnyPath | Mapping[str, Any],
    *,
    out: AnyPath | None = None,
    on_game: OnGame | None = None,
    log: bool = False,
    cluster: str | None = None,
) -> Run:
    """Play a tournament, as `arena run` does. `on_game` is called with each game once it is stored."""
    from . import jobs

    source = config if isinstance(config, Mapping) else Path(config)
    with as_arena_errors():
        plan = jobs.read_config(source, (), ignore)
        overview = jobs.play_tournament(plan, None if out is None else Path(out), log, cluster, _listener(on_game))
    return _run_of(overview)


def resume(
    folder: AnyPath,
    *,
    games: int | None = None,
    on_game: OnGame | None = None,
    force: bool = False,
    cluster: str | None = None,
) -> Run:
    """Play the games that a run lacks, as `arena resume` does. `games` first lengthens each match to so many."""
    from . import jobs

    games = None if games is None else require_positive("games", games)
    with as_arena_errors():
        return _run_of(jobs.play_the_rest(Path(folder), games, force, cluster, _listener(on_game)))


def open_run(folder: AnyPath) -> Run:
    """A run that is finished, stopped or still playing."""
    with as_arena_errors(), RunReader.open(Path(folder)) as run:
        return Run(run.folder.absolute())


def _run_of(overview: Overview) -> Run:
    assert overview.folder
    return Run(Path(overview.folder).absolute())


def _listener(on_game: OnGame | None) -> Listener:
    def listen(event: Event) -> None:
        if on_game and isinstance(event, GamesStored):
            for game in event.games:
                on_game(PlayedGame(game_as_json(game)))

    return listen
