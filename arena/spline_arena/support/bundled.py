"""The configs and books that ship with the arena."""

from importlib import import_module
from pathlib import Path

from spline_rules import Game


def configs_folder() -> Path:
    return Path(import_module("spline_configs").__path__[0])


def bundled_books() -> dict[str, Path]:
    return {path.stem: path for path in sorted((configs_folder() / "books").glob("*.txt"))}


def hard_book(game: Game) -> Path | None:
    return bundled_books().get(f"{game.name}-{game.size}")


def is_bundled_book(name: str) -> bool:
    return name == "hard" or name in bundled_books()


def has_fresh_openings(name: str) -> bool:
    """Whether a run on these openings can go on past the end of them. A user's own choice is never added to."""
    return name == "random" or is_bundled_book(name)
