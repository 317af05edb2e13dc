"""The configs and books that ship with the arena."""

from importlib.resources import files
from pathlib import Path

from spline_rules import Game


def configs_folder() -> Path:
    return Path(str(files("spline_configs")))


def bundled_books() -> dict[str, Path]:
    return {path.stem: path for path in sorted((configs_folder() / "books").glob("*.txt"))}


def hard_book(game: Game) -> Path | None:
    return bundled_books().get(f"{game.name}-{game.size}")
