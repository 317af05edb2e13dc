"""Records as rows, and back. Reading a row that makes no sense raises one of UNREADABLE."""

import json
import zlib
from dataclasses import asdict, fields
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from ..model.contest import Decision, HandIn, Person, Term
from ..model.engine_record import EngineRecord
from ..model.records import Fault, GameRecord, Match

UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, zlib.error)
TABLE_OF = {EngineRecord: "engines", Person: "people", HandIn: "hand_ins", Decision: "decisions", Term: "terms"}
_DERIVED = ("withdrawn", "status", "counts", "replaced_by", "retired_for")
COLUMNS_OF = {kind: [field.name for field in fields(kind) if field.name not in _DERIVED] for kind in TABLE_OF}
# A server reads the same records again for every request.
MOST_RECORDS_REMEMBERED = 16_384

Row = tuple[Any, ...]
Record = TypeVar("Record")

compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def checked(kind: type[Record], value: object) -> Record:
    """Plain JSON values as a record, with the type of every field checked."""
    return msgspec.convert(value, kind, strict=False)


def game_row(game: GameRecord) -> Row:
    opening, moves = game.moves[: game.opening_plies], game.moves[game.opening_plies :]
    return (
        *(game.id, game.round, game.white, game.black, " ".join(opening), " ".join(moves), game.winner, game.reason),
        msgspec.json.encode(game.times_us).decode(),
        json.dumps(asdict(game.fault)) if game.fault else None,
        game.worker,
        game.ended,
    )


def effort_row(game: GameRecord) -> Row:
    lines = "\n".join([report or "" for report in game.reports])
    return game.id, zlib.compress(lines.encode(), 1) if any(game.reports) else None, *(game.cpu_us or (None, None))


def read_game(row: Row) -> GameRecord:
    """The game in a row of `games` that is joined with its row of `efforts`."""
    game_id, round_number, white, black, opening, moves, winner, reason, times, fault, worker, ended = row[:12]
    reports, white_cpu_us, black_cpu_us = row[-3:]
    opening, moves = opening.split(), moves.split()
    lines = zlib.decompress(reports).decode().split("\n") if reports else [""] * len(moves)
    game = GameRecord(
        *(game_id, int(round_number), white, black, opening + moves, len(opening), winner, reason),
        times_us=msgspec.json.decode(times),
        reports=[line or None for line in lines],
        fault=checked(Fault, json.loads(fault)) if fault else None,
        worker=worker,
        ended=ended,
        cpu_us=None if white_cpu_us is None else (int(white_cpu_us), int(black_cpu_us)),
    )
    if winner not in ("white", "black", None):
        raise ValueError(f"its winner is {winner!r}")
    if not len(moves) == len(game.times_us) == len(lines):
        raise ValueError("it has not as many times and reports as moves")
    return game


def match_row(match: Match) -> Row:
    options = match.first_options, match.second_options
    schedule = match.first_id, match.round, match.first, match.second, match.games, match.first_opening
    return *schedule, compact_json(options) if any(options) else None


def read_match(row: Row) -> Match:
    first_id, round_number, first, second, games, first_opening, options = row
    sides = [tuple((name, value) for name, value in side) for side in json.loads(options)] if options else []
    return Match(int(round_number), first, second, first_id, int(games), int(first_opening), *sides)


def record_row(record: Any) -> Row:
    """The row of any record in TABLE_OF."""
    values = asdict(record)
    if isinstance(record, HandIn):
        values["people"] = f" {' '.join(map(str, record.people))} "
    cells = (values[name] for name in COLUMNS_OF[type(record)])
    return tuple(json.dumps(cell) if isinstance(cell, dict) else cell for cell in cells)


@lru_cache(MOST_RECORDS_REMEMBERED)
def read_record(kind: type, row: Row) -> Any:
    values = dict(zip(COLUMNS_OF[kind], row, strict=True))
    values |= {key: json.loads(values[key] or "null") for key in values.keys() & {"spec", "program", "failure"}}
    if kind is HandIn:
        values["people"] = values["people"].split()
    for key in values.keys() & {"arrived", "time", "deadline"}:
        if values[key]:
            datetime.fromisoformat(values[key])
    if values.get("spec") and values["spec"]["name"] != values["name"]:
        raise ValueError(f"{values['spec']['name']!r} is listed under another name")
    return checked(kind, values)


def insert(table: str, values: int, verb: str = "INSERT") -> str:
    return f"{verb} INTO {table} VALUES ({', '.join('?' * values)})"


def insert_record(kind: type) -> str:
    """The SQL that stores a record, in place of any with the same key."""
    return insert(f"{TABLE_OF[kind]} ({', '.join(COLUMNS_OF[kind])})", len(COLUMNS_OF[kind]), "REPLACE")
