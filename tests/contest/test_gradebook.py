"""The sheets that Canvas and Moodle export, filled so that their importers take them back."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from spline_arena.contest.gradebook import fill_gradebook
from spline_arena.model.contest import Person
from spline_arena.support.errors import BadInput

POINTS = {
    Person("3143", "Zoë Third", "a"): 50.0,
    Person("some-login", "Fourth Person", "b", identifier="s4"): 2.5,
    Person("12", "Fifth Person", "c"): 0.0,
}
CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Essay (76),Bot (77),Current Score\r
,,,,,,Manual Posting,\r
    Points Possible,,,,,10.00,100.00,(read only)\r
"Third, Zoë",3143,s3,z,A,7.50,{},75.00\r
"Person, Fifth",12,s5,f,A,,EX,\r
"Other, Some",99,s9,o,A,1.00,4.00,10.00\r
"Student, Test",100,,t,A,,,\r
"""


def filled(tmp_path, text, column):
    (tmp_path / "grades.csv").write_bytes(text.encode())
    outcome = fill_gradebook(tmp_path / "grades.csv", column, POINTS, tmp_path / "filled.csv")
    return outcome, (tmp_path / "filled.csv").read_bytes().decode()


@pytest.mark.parametrize("column", ["Bot (77)", "bot"])
def test_canvas_gets_its_own_bytes_back_but_for_the_points(tmp_path, column):
    outcome, text = filled(tmp_path, CANVAS.format("20.00"), column)
    assert text == CANVAS.format("50")
    assert (outcome.only_in_sheet, outcome.only_on_roster) == (["Other, Some (99)"], ["Fourth Person (some-login)"])
    assert (outcome.excused, outcome.replaced) == (["Person, Fifth (12)"], ["Third, Zoë (3143)"])
    assert outcome.points_possible == 100


@given(comment=st.text(' a,;"\r\n=é'), separator=st.sampled_from(",;\t"))
def test_no_other_cell_of_moodle_s_worksheet_changes(tmp_path_factory, comment, separator):
    rows = [
        ["Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"],
        ["Participant 3143", "Zoë Third", "", "-", comment],
        ["Participant 12", "Somebody Else", "", "-", comment],
    ]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    outcome, text = filled(tmp_path_factory.mktemp("sheet"), text.getvalue(), "Grade")
    rows[1][2] = "50"
    assert list(csv.reader(io.StringIO(text, newline=""), delimiter=separator)) == rows
    assert outcome.only_in_sheet == ["Somebody Else (Participant 12)"]


def test_a_workbook_keeps_its_formulas(tmp_path):
    book = Workbook()
    book.active.append(["First name", "Last name", "ID number", "Assignment: Bot (Real)", "Twice"])
    book.active.append(["Fourth", "Person", "S4", "-", "=D2*2"])
    book.save(tmp_path / "grades.xlsx")
    fill_gradebook(tmp_path / "grades.xlsx", "Assignment: Bot", POINTS, tmp_path / "filled.xlsx")
    assert [*load_workbook(tmp_path / "filled.xlsx").active.values][1] == ("Fourth", "Person", "S4", 2.5, "=D2*2")


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (CANVAS, "Bot (78)", r"did you mean 'Bot \(77\)'"),
        (CANVAS, "Current Score", "is read only"),
        (CANVAS, "ID", "says who a person is"),
        (CANVAS.replace("Essay", "Bot"), "Bot", r"could be Bot \(76\) or Bot \(77\)"),
        ("id,name,Bot\n1,A,\n", "Bot", "nobody on the roster is in its column id"),
    ],
)
def test_nothing_is_written_where_the_points_could_go_astray(tmp_path, text, column, message):
    with pytest.raises(BadInput, match=message):
        filled(tmp_path, text, column)
    assert not (tmp_path / "filled.csv").exists()
