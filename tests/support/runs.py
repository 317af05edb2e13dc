"""Stored runs of made-up but legal games, for tests that need no engines."""

import random
import shutil
from functools import cache

from spline_arena.formats import FORMATS
from spline_arena.model.records import Fault, GameRecord
from spline_arena.model.tournament import EngineSpec, Tournament, builtin_command
from spline_arena.store import RunWriter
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
    times, scores = [900 + 137 * (game_id * ply % 23) for ply in own], [f"cp {ply * 7 - 30}" for ply in own]
    return GameRecord(game_id, round, white, black, list(moves), len(opening), winner, reason, times, scores, fault)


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


def play_on(run, judge, stop_after=None, variety=None):
    """Follow the run's format as the arena does, with `judge(id, white, black)` naming each winner.

    `variety` bounds the number of different games from one opening, which makes a large run quick to make up.
    """
    schedule, openings, rules = FORMATS[run.tournament.format](run), run.openings(), run.tournament.rules
    played = 0
    for matches in schedule.rounds():
        for match in matches:
            for game_id in list(run.missing_ids(match)):
                if schedule.decided or played == stop_after:
                    return schedule
                pair, swapped = divmod(game_id - match.first_id, 2)
                white, black = (match.second, match.first) if swapped else (match.first, match.second)
                opening = openings[(match.first_opening + pair) % len(openings)]
                seed = variety and random.Random(game_id).randrange(variety)
                winner = judge(game_id, white, black)
                game = made_up_game(
                    game_id, white, black, winner, rules=rules, opening=opening, seed=seed, round=match.round
                )
                run.add([game])
                schedule.observe([game])
                played += 1
    return schedule


def simulate_run(folder, skills, judge=None, openings=None, stop_after=None, variety=None, **settings):
    """Store a tournament of any format between `skills`, a dict of name to TrueSkill μ, and return its folder."""
    tournament = tournament_of(skills, **settings)
    openings = openings or [random_opening(number, tournament.rules) for number in range(40)]
    judge = judge or by_skill(skills, tournament.seed, draw_margin=1.5 if tournament.rules.has_draws else 0)
    with RunWriter.create(folder, tournament, openings) as run:
        play_on(run, judge, stop_after, variety)
        if stop_after is None:
            run.set_finished(True)
    return folder
