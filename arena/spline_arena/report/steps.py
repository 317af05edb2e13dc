"""Boards and moves as the page's scripts draw them. The scripts know no rules, and cells go by their number."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from spline_rules import Effect, Game, Pick, Position, Side


def board_data(rules: Game) -> dict[str, Any]:
    """The cells, and the balls and counts with which a game starts."""
    geometry, start = rules.geometry, rules.start()
    return {
        "size": rules.size,
        "cells": [
            {"name": name, "level": level, "rank": rank, "file": file}
            for name, (level, rank, file) in zip(geometry.names, geometry.coordinates, strict=True)
        ],
        "start": {"balls": [*map(rules.balls(start).get, geometry.names)], "counts": rules.counts(start)},
    }


class Step(NamedTuple):
    """One move, with no trace of its position, so that games can share it."""

    move: str
    mover: Side
    effect: Effect
    gains: tuple[int, ...]
    """The change in each of the game's counts, White's and then Black's."""

    def data(self, rules: Game) -> dict[str, Any]:
        number = rules.geometry.index
        parts = {
            "placed": [(number[cell], colour) for cell, colour in self.effect.placed],
            "moved": [(number[origin], number[target]) for origin, target in self.effect.moved],
            "dropped": [(number[origin], number[target]) for origin, target in self.effect.dropped],
            "removed": [number[cell] for cell in self.effect.removed],
            "gains": self.gains,
        }
        return {"move": self.move, "mover": self.mover, **{name: part for name, part in parts.items() if part}}


def walk(position: Position, moves: Iterable[str]) -> Iterator[tuple[Step, Position]]:
    """Each move's step, and the position after it."""
    rules = position.game
    counts = rules.counts(position)
    for move in moves:
        after = rules.play(position, move)
        earlier, counts = counts, rules.counts(after)
        gains = (
            tuple(counts[label][side] - earlier[label][side] for label in counts for side in (0, 1)) if counts else ()
        )
        yield Step(move, position.turn, rules.effect(position, move), gains), after
        position = after


def move_data(position: Position, move: str, picks: Sequence[Pick] | None = None) -> dict[str, Any]:
    """A legal move with the parts of its turn, in order: `picks`, or else the first way to enter it."""
    rules = position.game
    if picks is None:
        picks = next(iter(rules.picks(position, move)), ())
    return {"move": move, "picks": [{**pick._asdict(), "cell": rules.read_cell(pick.cell)} for pick in picks]}


def ending_data(position: Position) -> dict[str, Any] | None:
    """How the rules ended a game, if they did."""
    if not position.outcome:
        return None
    rules = position.game
    return {"words": rules.describe_ending(position), "line": [*map(rules.read_cell, position.outcome.line)]}
