"""Boards and moves as the page's scripts draw them. The scripts know no rules, and cells go by their number."""

from collections.abc import Sequence
from itertools import chain, pairwise
from operator import sub
from typing import Any

from spline_rules import Effect, Game, Pick, Position, RulesError, Side

from ..support.text import printable, shorten

Step = tuple[str, Side, Effect, tuple[int, ...]]
"""A move, its mover, its effect and its change to each of the game's counts. It has no position, so games share it."""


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


def steps_between(positions: Sequence[Position], moves: Sequence[str]) -> list[Step]:
    """`positions` are those before each move, and after the last."""
    rules = positions[0].game
    gains: list[tuple[int, ...]] = [()] * len(moves)
    if rules.counts(positions[0]):
        counts = [[*chain(*rules.counts(position).values())] for position in positions]
        gains = [tuple(map(sub, after, before)) for before, after in pairwise(counts)]
    movers = [position.turn for position in positions[:-1]]
    return list(zip(moves, movers, map(rules.effect, positions, moves), gains, strict=True))


def step_data(rules: Game, step: Step) -> dict[str, Any]:
    move, mover, effect, gains = step
    number = rules.geometry.index
    parts = {
        "placed": [(number[cell], colour) for cell, colour in effect.placed],
        "moved": [(number[origin], number[target]) for origin, target in effect.moved],
        "dropped": [(number[origin], number[target]) for origin, target in effect.dropped],
        "removed": [number[cell] for cell in effect.removed],
        "gains": gains,
    }
    return {"move": move, "mover": mover, **{name: part for name, part in parts.items() if part}}


def line_data(rules: Game, moves: Sequence[str], ply: int | None = None) -> dict[str, Any]:
    """The steps of moves that no stored game stands behind, and what may be played after `ply` of them, or all.

    The line ends before the first move that cannot be played, and `problem` then says why.
    """
    positions, problem = [rules.start()], None
    try:
        for move in moves:
            positions.append(positions[-1].play(move))
    except RulesError as error:
        cause = printable(shorten(str(error), 120))
        problem = f"Move {len(positions)} of this link cannot be played: {cause}. The game stops before it."
    played = [rules.spelling(move) for move in moves[: len(positions) - 1]]
    last, shown = positions[-1], positions[len(played) if ply is None else min(ply, len(played))]
    return {
        "steps": [step_data(rules, step) for step in steps_between(positions, played)],
        "problem": problem,
        "ending": ending_data(last),
        "winner": last.outcome and last.outcome.winner,
        "turn": shown.turn,
        "legal": [
            move_data(shown, move, picks) for move in shown.legal_moves() for picks in rules.picks(shown, move) or [()]
        ],
    }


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
