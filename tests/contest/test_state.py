"""A contest's state under any series of class lists, hand-ins and decisions, in a real store with no builds."""

import csv
import io
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import mkdtemp

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from spline_arena.contest.links import links_of
from spline_arena.contest.marks import entrant_results
from spline_arena.contest.roster import update_roster, updated_roster, withdraw
from spline_arena.league.events import Admission
from spline_arena.league.final import finalists_of
from spline_arena.league.league import League
from spline_arena.league.names import next_version
from spline_arena.league.queue import Offer, store_admission
from spline_arena.model.contest import EVERYBODY, HandIn
from spline_arena.model.engine_record import EngineRecord
from spline_arena.model.events import ignore
from spline_arena.model.failure import Failure
from spline_arena.model.tournament import EngineSpec
from spline_arena.presentation.entrants import marks_as_csv, marks_as_json, roster_rows
from spline_arena.presentation.hand_ins import report_hand_in
from spline_arena.store import RunWriter, contest
from support.runs import tournament_of

DEADLINE = datetime(2030, 1, 1, tzinfo=UTC)
BROKEN = Failure("build", "its build failed")

IDS = st.sampled_from("1234")
HOURS = st.integers(-6, 2)
CELLS = {"team": st.sampled_from(["", "Reds", "reds", "Blues"]), "deadline": st.sampled_from(["", "2030-01-02 UTC"])}
CLASS_LISTS = st.sets(st.sampled_from(sorted(CELLS))).flatmap(
    lambda columns: st.dictionaries(
        IDS, st.fixed_dictionaries({key: CELLS[key] for key in sorted(columns)}), min_size=1
    )
)


def at(hours):
    return (DEADLINE + timedelta(hours=hours)).isoformat()


class Contest(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(mkdtemp())
        terms = tournament_of([], format="league", roster="class.csv", deadline=at(0), newest_only=True)
        self.run = RunWriter.create(self.folder / "contest", terms, [()])
        self.league = League(self.run, ignore)
        self.handed_in, self.links, self.listed, self.extended = [], {}, {}, {}

    def teardown(self):
        with self.run:
            pass
        shutil.rmtree(self.folder)

    def saved(self, rows):
        columns = list(rows[0][1])
        lines = [["id", "name", *columns], *([key, f"Person {key}", *map(cells.get, columns)] for key, cells in rows)]
        (self.folder / "class.csv").write_text("".join(f"{','.join(line)}\n" for line in lines))
        return self.folder / "class.csv"

    def someone(self, data):
        return data.draw(st.sampled_from(self.run.state().people))

    def some_entry(self, data):
        return data.draw(st.sampled_from([each for each in self.run.engine_records() if each.spec]))

    def has_entries(self):
        return any(each.spec for each in self.run.engine_records())

    def snapshot(self):
        state = self.run.state()
        return state.entries, state.entrants, state.queue

    @initialize(rows=CLASS_LISTS)
    def found(self, rows):
        self.read_a_class_list(rows)

    @rule(rows=CLASS_LISTS)
    def read_a_class_list(self, rows):
        facts = self.run.facts()
        had = {person.alias for person in facts.people} | {record.family for record in facts.entries}

        def outline(people):
            """Numbers, and aliases that are made up, are arbitrary."""
            teams = {each.alias: sorted(other.id for other in people if other.alias == each.alias) for each in people}
            return {each.id: (teams[each.alias], each.alias in had and each.alias, each.deadline) for each in people}

        backwards = updated_roster(self.saved([*rows.items()][::-1]), facts, ignore).people
        change = update_roster(self.league, self.saved([*rows.items()]))
        assert outline(change.people) == outline(backwards)
        assert {person.id for person in change.absent} == self.listed.keys() - rows.keys()
        for key, cells in rows.items():
            self.listed[key] = self.listed.get(key, {}) | cells
        self.links = {person.id: link for person, link in links_of(self.run, "http://127.0.0.1")} | self.links
        before = self.snapshot()
        update_roster(self.league, self.folder / "class.csv")
        assert self.snapshot() == before

    @rule(data=st.data(), hours=HOURS)
    def upload(self, data, hours):
        person = self.someone(data)
        hand_in = contest.save_hand_in(self.run, HandIn("bot.py", at(hours), people=(person.number,), file="1.py"))
        self.handed_in.append((person.id, hand_in.number))

    @precondition(lambda self: self.run.state().queue)
    @rule(files=st.sampled_from("abX"))
    def build_the_next(self, files):
        hand_in = self.run.state().queue[0]
        self.admit(hand_in, self.run.state().owner_of(hand_in), files)

    @rule(data=st.data(), hours=HOURS, files=st.sampled_from("abX"))
    def add_a_download(self, data, hours, files):
        person, last = self.someone(data), contest.last_hand_in(self.run)
        self.admit(
            HandIn("bot.zip", at(hours), "files", (person.number,)), self.run.state().entrants[person.alias], files
        )
        self.handed_in += [(person.id, last + 1)] * (contest.last_hand_in(self.run) > last)

    def admit(self, hand_in, entrant, files):
        """The files X do not build."""
        name, version = next_version(entrant.alias, None, self.run.engine_records())
        spec, failure = (None, BROKEN) if files == "X" else (EngineSpec(name, ("none",), base=f"entries/{name}"), None)
        new = EngineRecord(
            name, spec, failure=failure, arrived=at(0), family=entrant.alias, version=version, digest=files
        )
        twin = next((record for record in entrant.versions if record.digest == files), None)
        store_admission(self.league, Offer(hand_in, BROKEN, entrant.alias), Admission(twin or new, is_new=not twin))

    @rule(data=st.data(), by=st.sampled_from(["id", "alias"]), is_undone=st.booleans())
    def withdraw_somebody(self, data, by, is_undone):
        self.decide(getattr(self.someone(data), by), is_undone)

    @precondition(has_entries)
    @rule(data=st.data(), is_undone=st.booleans())
    def retire_an_entry(self, data, is_undone):
        self.decide(self.some_entry(data).name, is_undone)

    def decide(self, name, is_undone):
        before = self.snapshot()
        withdraw(self.run, name, undo=False)
        if is_undone and self.snapshot() != before:
            withdraw(self.run, name, undo=True)
            assert self.snapshot() == before

    @precondition(lambda self: any(person.withdrawn for person in self.run.state().people))
    @rule(data=st.data())
    def bring_somebody_back(self, data):
        person = data.draw(st.sampled_from([each for each in self.run.state().people if each.withdrawn]))
        assert withdraw(self.run, person.id, undo=True)[0] == [replace(person, withdrawn=False)]

    @precondition(has_entries)
    @rule(data=st.data())
    def set_an_entry_aside(self, data):
        self.run.set_failure(self.some_entry(data).name, Failure("play", "it forfeited 5 games in a row"))

    @precondition(has_entries)
    @rule(data=st.data(), is_undone=st.booleans())
    def choose_a_version(self, data, is_undone):
        before, name = self.snapshot(), self.some_entry(data).name
        self.run.decide("choose", [name])
        state = self.run.state()
        if not (state.entries[name].failure or ("retire", name) in state.decided):
            holders = [each for each in state.entrants.values() if name in [v.name for v in each.versions]]
            assert all(each.withdrawn or each.counting.name == name for each in holders)
        if is_undone:
            self.run.undo("choose", [name])
            assert self.snapshot() == before

    @rule(data=st.data(), hours=st.integers(1, 3), for_all=st.booleans(), is_undone=st.booleans())
    def extend(self, data, hours, for_all, is_undone):
        before, subject = self.snapshot(), EVERYBODY if for_all else str(self.someone(data).number)
        self.run.decide("extend", [subject], at(hours))
        if is_undone:
            self.run.undo("extend", [subject])
            assert self.snapshot() == before
        else:
            self.extended[subject] = DEADLINE + timedelta(hours=hours)

    @invariant()
    def nothing_is_lost(self):
        state = self.run.state()
        entrant_of = {person.id: state.entrants[person.alias] for person in state.people}
        for key, number in self.handed_in:
            assert number in [hand_in.number for hand_in in entrant_of[key].hand_ins]
        assert {person.id: link for person, link in links_of(self.run, "http://127.0.0.1")} == self.links
        for person in state.people:
            cells, deadline = self.listed[person.id], entrant_of[person.id].deadline
            assert (person.team or "", bool(person.deadline)) == (cells.get("team", ""), bool(cells.get("deadline")))
            assert all(deadline >= self.extended.get(subject, DEADLINE) for subject in (EVERYBODY, str(person.number)))
            mates = {
                other.id for other in state.people if person.team and (other.team or "").lower() == person.team.lower()
            }
            assert {each.id for each in entrant_of[person.id].people} == mates | {person.id}

    @invariant()
    def the_newest_sound_hand_in_that_was_in_time_counts_or_is_on_its_way(self):
        state = self.run.state()
        for entrant in state.entrants.values():
            numbers = {number for key, number in self.handed_in if key in [each.id for each in entrant.people]}
            assert {hand_in.number for hand_in in entrant.hand_ins} == numbers
            out = {each.name for each in entrant.versions if each.failure or ("retire", each.name) in state.decided}
            good = [
                hand_in
                for hand_in in entrant.hand_ins
                if hand_in.entry not in out and (not hand_in.file or hand_in.moment <= entrant.deadline)
            ]
            newest = max(good, key=lambda hand_in: (hand_in.moment, hand_in.number), default=None)
            if entrant.withdrawn:
                assert not entrant.counting and not entrant.to_build
            elif newest and not newest.entry:
                assert newest in state.queue
            elif not any(("choose", each.name) in state.decided for each in entrant.versions):
                assert (entrant.counting and entrant.counting.name, entrant.to_build) == (newest and newest.entry, ())

    @invariant()
    def every_view_agrees_on_what_counts(self):
        run, state = self.run, self.run.state()
        counts = {row["id"]: row["counts"] for row in roster_rows(state)}
        results = entrant_results(run, None, {})
        sheet = marks_as_csv(run, results, {}, dict.fromkeys(state.entrants, ""))
        assert {row["id"]: row["counts"] or None for row in csv.DictReader(io.StringIO(sheet[1:]))} == counts
        assert {row["id"]: row["entry"] for row in marks_as_json(results)["marks"]} == counts
        assert run.state().active == {spec.name for spec in finalists_of(run, False)} == {*counts.values()} - {None}
        for person in state.people:
            on_its_page = run.state_of(person.alias).entrants[person.alias]
            reports = [report_hand_in(run, on_its_page, n + 1, state.queue) for n in range(len(on_its_page.hand_ins))]
            told = {each["entry"] for each in reports if "the version that counts" in each["summary"]}
            assert told == {counts[person.id]} - {None}


TestContest = Contest.TestCase
# To shrink a failure would take longer than a test is given.
TestContest.settings = settings(max_examples=30, stateful_step_count=25, deadline=None, phases=[Phase.generate])
