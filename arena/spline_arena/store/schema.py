"""The format of a stored run. A change here needs a new version, a migration and a stored run in the tests."""

import json
from dataclasses import asdict
from typing import Any

from ..model.records import Fault, GameRecord

FORMAT_VERSION = 1
DATABASE = "run.sqlite"
REPORT = "report.html"

TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);  -- values are JSON
CREATE TABLE openings (number INTEGER PRIMARY KEY, moves TEXT NOT NULL);
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    round INTEGER NOT NULL,
    white TEXT NOT NULL,
    black TEXT NOT NULL,
    opening TEXT NOT NULL,   -- the moves of the opening
    moves TEXT NOT NULL,     -- the engines' moves after it
    winner TEXT,             -- white, black or NULL
    reason TEXT NOT NULL,
    times_us TEXT NOT NULL,  -- JSON, one for each of the engines' moves
    scores TEXT,             -- JSON, likewise; NULL if neither engine gave any
    fault TEXT,              -- JSON, for a forfeit
    worker TEXT
);
"""
INSERT_GAME = "INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


def to_row(game: GameRecord) -> tuple[Any, ...]:
    opening, moves = game.moves[: game.opening_plies], game.moves[game.opening_plies :]
    return (
        *(game.id, game.round, game.white, game.black, " ".join(opening), " ".join(moves), game.winner, game.reason),
        repr(game.times_us),
        json.dumps(game.scores) if any(game.scores) else None,
        json.dumps(asdict(game.fault)) if game.fault else None,
        game.worker,
    )


def from_row(row: tuple[Any, ...]) -> GameRecord:
    game_id, round_number, white, black, opening, moves, winner, reason, times, scores, fault, worker = row
    opening, moves = opening.split(), moves.split()
    return GameRecord(
        *(game_id, round_number, white, black, opening + moves, len(opening), winner, reason),
        times_us=json.loads(times),
        scores=json.loads(scores) if scores else [None] * len(moves),
        fault=_read_fault(json.loads(fault)) if fault else None,
        worker=worker,
    )


def _read_fault(fields: dict[str, Any]) -> Fault:
    return Fault(**{**fields, "dialogue": tuple(fields["dialogue"])})
