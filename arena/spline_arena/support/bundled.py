"""The configs and books that ship with the arena."""

from importlib.resources import files
from pathlib import Path

from spline_rules import Game


def configs_folder() -> Path:
    return Path(str(files("spline_configs")))


def hard_book(game: Game) -> Path | None:
    path = configs_folder() / "books" / f"{game.name}-{game.size}.txt"
    return path if path.is_file() else None
