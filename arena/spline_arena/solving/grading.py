"""Grades games: the solver proves the mistakes as far back as it can, and the judge estimates the moves before."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import pairwise
from time import monotonic
from typing import Literal

from spline_rules import Game

from ..model.events import Advanced, Listener, Warned, ignore
from ..model.grades import Blunder, GameGrade, Mistake, Slip
from ..model.records import GameRecord
from ..model.variation import Variation, variations_along
from ..process.group import ProcessGroup, started_groups
from ..process.machine import usable_cores
from ..store import RunEditor, RunReader
from ..support.errors import ArenaError
from ..support.text import plural
from .budget import default_position_ms
from .grades import turning_point
from .judge import Judge, JudgeFailed
from .solver import OPPOSITE, SolverClient, Value

Proof = Literal["no decision", "kept the win", "mistake", "unsolved"]

SECONDS_BETWEEN_STORES = 2
SECONDS_BETWEEN_KILLS = 0.05
LEAST_INACCURACY = 0.01


def update_grades(
    run: RunReader,
    time_ms: int | None = None,
    start_judge: Callable[[], Judge] | None = None,
    listener: Listener = ignore,
    games: Iterable[GameRecord] | None = None,
) -> list[GameGrade]:
    """Bring the stored grades of `games`, or of all, up to date, and return all that the run has.

    Given `start_judge`, the estimates of any other judge are made again. What is done is stored, even on Ctrl-C.
    """
    rules = run.tournament.rules
    time_ms = time_ms or default_position_ms(rules)
    grades = {grade.id: grade for grade in run.grades()}
    chosen = None
    if start_judge:
        with start_judge() as judge:
            chosen = str(judge)
    sound = {grade.id: grade for grade in grades.values() if not _could_improve(grade, time_ms, chosen)}
    wanted = run.games() if games is None else games
    due = [game.id for game in wanted if game.id not in sound or _lacks_slips(sound[game.id], game)]
    work = ((game, sound.get(game.id)) for game in map(run.game, due) if game)
    unstored: list[GameGrade] = []
    stored_at, can_store = monotonic(), True
    graders = [Grader(rules, time_ms, start_judge, listener) for _ in range(min(usable_cores(), len(due)))]
    try:
        with closing(_side_by_side(graders, work)) as new_grades:
            for count, grade in enumerate(new_grades, start=1):
                grades[grade.id] = grade
                unstored.append(grade)
                listener(Advanced("games graded", count, len(due)))
                if can_store and monotonic() - stored_at > SECONDS_BETWEEN_STORES:
                    can_store, stored_at = _store(run, unstored, listener), monotonic()
    except JudgeFailed as error:
        raise JudgeFailed(f"{error}\nThe grades of {plural(len(grades), 'game')} are kept.") from None
    finally:
        if unstored and can_store:
            _store(run, unstored, listener)
    if chosen and not any(grade.judge for grade in grades.values()):
        listener(Warned("the judge had nothing to do, as every move was proved"))
    return [grades[game_id] for game_id in sorted(grades)]


def _could_improve(grade: GameGrade, time_ms: int | None, chosen_judge: str | None) -> bool:
    has_more_time = grade.time_ms is not None and (time_ms is None or time_ms > grade.time_ms)
    return grade.unsolved > 0 and (has_more_time or not grade.judge or chosen_judge not in (None, grade.judge))


def _lacks_slips(grade: GameGrade, game: GameRecord) -> bool:
    return game.winner is not None and grade.lesser_slips is None and not turning_point(grade, game)


def _store(run: RunReader, grades: list[GameGrade], listener: Listener) -> bool:
    """Empty the list into the run, and say whether that could be done."""
    try:
        with RunEditor.reopen(run.folder) as editor:
            editor.add_grades(grades)
    except ArenaError as error:
        listener(Warned(f"the grades could not be kept: {error}"))
        return False
    grades.clear()
    return True


def _side_by_side(
    graders: list["Grader"], work: Iterator[tuple[GameRecord, GameGrade | None]]
) -> Generator[GameGrade, None, None]:
    """Each grader reviews one game at a time, in a thread. That keeps a core busy, as its engines do the searching."""
    idle, busy, engines = [*graders], dict[Future[GameGrade], Grader](), set[ProcessGroup]()
    threads = ThreadPoolExecutor(len(graders) or 1, initializer=started_groups.set, initargs=(engines,))
    with ExitStack() as started, threads:
        for grader in graders:
            started.enter_context(grader)
        try:
            while True:
                for grader, (game, grade) in zip(idle, work, strict=False):
                    busy[threads.submit(grader.review, game, grade)] = grader
                if not busy:
                    return
                done, _ = wait(busy, return_when=FIRST_COMPLETED)
                idle = [busy.pop(future) for future in done]
                yield from (future.result() for future in sorted(done, key=lambda future: bool(future.exception())))
        finally:
            # Again and again, because a grader may be just about to start an engine.
            while wait(busy, SECONDS_BETWEEN_KILLS).not_done:
                for engine in engines.copy():
                    engine.send_kill()


class Grader(ExitStack):
    """Grades games with a solver and a judge, each started when first needed. `time_ms` is for each position."""

    def __init__(
        self,
        rules: Game,
        time_ms: int | None,
        start_judge: Callable[[], Judge] | None = None,
        listener: Listener = ignore,
    ) -> None:
        super().__init__()
        self._rules = rules
        self._time_ms = time_ms
        self._start_judge = start_judge or (lambda: Judge(rules, listener=listener))
        self._listener = listener
        self._solver: SolverClient | None = None
        self._judge: Judge | None = None

    @property
    def solver(self) -> SolverClient:
        if self._solver is None:
            self._solver = self.enter_context(SolverClient(self._rules, listener=self._listener))
        return self._solver

    @property
    def judge(self) -> Judge:
        if self._judge is None:
            self._judge = self.enter_context(self._start_judge())
        return self._judge

    def value(self, variation: Variation) -> Value:
        """What is proved for the side to move."""
        return "unknown" if self._rules.solvable == "no" else self.solver.solve(variation, self._time_ms).value

    def review(self, game: GameRecord, grade: GameGrade | None = None) -> GameGrade:
        """The game's grade, with the loser's lesser slips if it made no mistake or blunder."""
        grade = grade or self.grade(game)
        if not _lacks_slips(grade, game):
            return grade
        variations = variations_along(self._rules, game.moves)
        plies = range(grade.last_ply, game.opening_plies, -1)
        own = [ply for ply in plies if self._rules.turn_at(ply - 1) != game.winner]
        largest = self._largest_inaccuracy(grade, variations, own), self._largest_shortening(variations, own)
        return replace(grade, lesser_slips=[slip for slip in largest if slip])

    def grade(self, game: GameRecord) -> GameGrade:
        """The mistakes and blunders. The judge gets no proofs, so that an estimate is never compared with one."""
        variations = variations_along(self._rules, game.moves)
        grade = self._prove(game, variations)
        if not grade.unsolved:
            return grade
        unsolved = variations[game.opening_plies : grade.first_ply + grade.unsolved]
        chances, blunders = self.judge.review(unsolved)
        if blunders and blunders[-1].ply == len(unsolved[-1].moves) and self._refutes(variations, blunders[-1]):
            blunders.pop()
        return replace(grade, blunders=blunders, chances=chances, judge=str(self.judge))

    def _prove(self, game: GameRecord, variations: list[Variation]) -> GameGrade:
        """Work back from the end, where solving is easy and fills the table, to the first move that is too hard."""
        decisions: list[int] = []
        mistakes: list[Mistake] = []
        unsolved = 0
        for ply in range(len(game.moves), game.opening_plies, -1):
            variation, move = variations[ply - 1], game.moves[ply - 1]
            proof = self._prove_move(variation, move)
            if proof == "unsolved":
                unsolved = ply - game.opening_plies
                break
            if proof != "no decision":
                decisions.insert(0, ply)
            if proof == "mistake":
                winning = self.solver.winning_moves(variation, self._time_for_each_move(variation))
                mistakes.insert(0, Mistake(ply, move, winning))
        first_ply, last_ply = game.opening_plies + 1, len(game.moves)
        return GameGrade(
            game.id, game.white, game.black, first_ply, last_ply, unsolved, self._time_ms, decisions, mistakes
        )

    def _prove_move(self, variation: Variation, move: str) -> Proof:
        played = OPPOSITE[self.value(variation.then(move))]
        if played == "unknown":
            return "unsolved"
        if played != "win":
            before = self.value(variation)
            return "mistake" if before == "win" else "unsolved" if before == "unknown" else "no decision"
        proof: Proof = "no decision"
        for other in variation.position.legal_moves():
            value = self.solver.value_of_move(variation, other, self._time_for_each_move(variation))
            if value == "unknown":
                proof = "unsolved"
            elif value != "win":
                return "kept the win"
        return proof

    def _time_for_each_move(self, variation: Variation) -> int | None:
        """The solver's time for one move. With no exact solver most are never proved, so they share the time."""
        if self._time_ms is None or self._rules.has_exact_solver:
            return self._time_ms
        return max(self._time_ms // len(variation.position.legal_moves()), 1)

    def _refutes(self, variations: list[Variation], blunder: Blunder) -> bool:
        """Whether the solver proves that the move wins, or that the better one loses."""
        better = variations[blunder.ply - 1].then(blunder.better)
        return self.value(variations[blunder.ply]) == "loss" or self.value(better) == "win"

    def _largest_inaccuracy(self, grade: GameGrade, variations: list[Variation], plies: list[int]) -> Slip | None:
        """The steepest fall in the chances for which a second look finds a better move."""
        falls = dict(enumerate((before - after for before, after in pairwise(grade.chances)), start=grade.first_ply))
        for ply in sorted(falls.keys() & plies, key=lambda ply: -falls[ply] if ply % 2 else falls[ply]):
            found = self.judge.blunder(variations[ply - 1], variations[ply].moves[-1], LEAST_INACCURACY)
            if found and not self._refutes(variations, found):
                return Slip("inaccuracy", ply, found.move, [found.better], found.before, found.after)
        return None

    def _largest_shortening(self, variations: list[Variation], plies: list[int]) -> Slip | None:
        """The move that brought the loss nearest. It goes back through `plies` until the solver finds no length."""
        slips = []
        for ply in plies if self._rules.solvable != "no" else ():
            after, before = (self.solver.solve_to_the_end(variations[at], self._time_ms) for at in (ply, ply - 1))
            if not (after.ends_at_ply and before.ends_at_ply):
                break
            if before.value == "loss" and after.ends_at_ply < before.ends_at_ply:
                move, better = variations[ply].moves[-1], [before.best_line[0]]
                slips.append(Slip("shortening", ply, move, better, before.ends_at_ply, after.ends_at_ply))
        return max(slips, key=lambda slip: slip.cost, default=None)
