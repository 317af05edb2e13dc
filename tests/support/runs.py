"""Stored runs of made-up but legal games, for tests that need no engines."""

import random
import shutil
from contextlib import suppress
from functools import cache

from spline_arena.formats import format_of
from spline_arena.model.events import ignore
from spline_arena.model.records import Fault, GameRecord
from spline_arena.model.tournament import EngineSpec, Tournament, builtin_command
from spline_arena.model.variation import up_to_symmetry
from spline_arena.running.executors.base import Executor
from spline_arena.running.runner import Runner
from spline_arena.store import RunWriter
from spline_arena.store.results import PlayedPair
from spline_rules import get_game

from .data import TESTS

HOSTILE_NAMES = ["[red]x", "<script>alert(1)</script>", "=1+1", "../x", "Žofie 围", 'a|b "c" \\', "\x1b[31mred"]
SPLINE = get_game()


def copy_of_stored_run(name, folder):
    return shutil.copytree(TESTS / "data" / "runs" / name, folder / "run")


def tournament_of(engines, **settings):
    """`engines` are names or EngineSpecs."""
    specs = (EngineSpec(e, builtin_command("random")) if isinstance(e, str) else e for e in engines)
    return Tournament(tuple(specs), **settings)


def random_opening(number, rules=SPLINE, plies=4):
    chooser, position, moves = random.Random(number), rules.start(), []
    for _ in range(plies):
        moves.append(chooser.choice(position.legal_moves()))
        position = position.play(moves[-1])
    return tuple(moves)


def distinct_openings(count, rules=SPLINE):
    """So many openings, or on a small board fewer, that differ up to symmetry."""
    by_position = {}
    for number in range(2 * count):
        opening = random_opening(number, rules)
        by_position.setdefault(up_to_symmetry(rules.start().after(opening)), opening)
    return list(by_position.values())[:count]


@cache
def _playout(rules, opening, winner, seed):
    chooser = random.Random(seed)
    while True:
        position, moves = rules.start().after(opening), list(opening)
        while not position.outcome:
            legal = position.legal_moves()
            if winner is None:
                # Random play hardly ever draws, so both sides move a ball to and fro.
                back = "-".join(reversed(moves[-2].split("-"))) if len(moves) > 1 else ""
                legal = [back] if "-" in back and back in legal else [m for m in legal if "-" in m] or legal
            moves.append(chooser.choice(legal))
            position = position.play(moves[-1])
        if position.outcome.winner == winner:
            return moves, position.outcome.reason


def made_up_game(game_id, white, black, winner, *, rules=SPLINE, opening=(), seed=None, forfeit=None, round=1):
    """A game that `winner` (white, black, or None in Spline+) wins. Equal seeds give equal moves.

    `forfeit` is time, illegal or crash.
    """
    assert winner or rules.has_draws
    moves, reason = _playout(rules, opening, winner, game_id if seed is None else seed)
    fault = None
    if forfeit:
        loser = black if winner == "white" else white
        loser_is_on_move = (len(opening) % 2 == 0) == (winner == "black")
        moves, reason = moves[: len(opening) + (not loser_is_on_move)], forfeit
        fault = Fault(
            loser, "exited during its move", "exit code 3", "out of cheese", ("> go nodes 1",), "echo go | bot"
        )
    own = range(len(moves) - len(opening))
    times = [900 + 137 * (game_id * ply % 23) for ply in own]
    reports = [f"info score cp {ply * 7 - 30}" for ply in own]
    return GameRecord(game_id, round, white, black, list(moves), len(opening), winner, reason, times, reports, fault)


def made_up_pair(number, half_points, opening=None, moves=None):
    """By default its opening and its moves are its own."""
    opening = number if opening is None else opening
    return PlayedPair(2 * number + 1, half_points, opening, moves or (number, ~number), str(opening), ("a", "b"))


def store_games(folder, engines, records, openings=((),), **settings):
    """Store exactly these GameRecords as a run, and return its folder."""
    with RunWriter.create(folder, tournament_of(engines, **settings), openings) as run:
        run.add(records)
    return folder


def by_skill(skills, seed=1, draw_margin=0.0):
    """A judge that draws winners from TrueSkill's model."""

    def judge(game_id, white, black):
        lead = random.Random(f"{seed} {game_id}").gauss(skills[white] - skills[black], 2**0.5 * 25 / 6)
        return None if abs(lead) < draw_margin else "white" if lead > 0 else "black"

    return judge


class Stopped(Exception):
    pass


class MadeUpGames(Executor):
    """Stands in for the engines and the referee alone: `judge(id, white, black)` names each winner.

    `variety` bounds the number of different games from one opening, which makes a large run quick to make up.
    """

    def __init__(self, rules, judge, stop_after=None, variety=None):
        self.rules, self.judge, self.left, self.variety = rules, judge, stop_after, variety

    def play(self, backlog):
        match = None
        while batch := backlog.take(match, seconds=1, players=1):
            match = batch.match
            for game_id, white, black, opening in batch.tasks:
                if self.left == 0:
                    raise Stopped
                self.left = self.left and self.left - 1
                seed = self.variety and random.Random(game_id).randrange(self.variety)
                settings = {"rules": self.rules, "opening": opening, "seed": seed, "round": match.round}
                yield [made_up_game(game_id, white, black, self.judge(game_id, white, black), **settings)]

    def prepare(self):
        raise AssertionError("there are no engines to prepare")

    def close(self):
        pass


def play_on(run, judge, stop_after=None, variety=None):
    """Have the arena's own runner go on with a run, and return its format."""
    schedule = format_of(run)
    with suppress(Stopped):
        Runner(run, schedule, MadeUpGames(run.tournament.rules, judge, stop_after, variety), ignore).play_to_the_end()
    return schedule


def simulate_run(folder, skills, judge=None, openings=None, stop_after=None, variety=None, **settings):
    """Store a tournament of any format between `skills`, a dict of name to TrueSkill μ, and return its folder."""
    tournament = tournament_of(skills, **settings)
    openings = openings or distinct_openings(40, tournament.rules)
    judge = judge or by_skill(skills, tournament.seed, draw_margin=1.5 if tournament.rules.has_draws else 0)
    with RunWriter.create(folder, tournament, openings) as run:
        play_on(run, judge, stop_after, variety)
    return folder
