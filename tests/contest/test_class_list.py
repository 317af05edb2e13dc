"""Class lists as they are really saved, and deadlines as they are really typed."""

import csv
import io
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from spline_arena.contest.class_list import read_class_list
from spline_arena.contest.roster import updated_roster
from spline_arena.model.contest import Facts
from spline_arena.model.events import ignore
from spline_arena.support.dates import read_moment
from spline_arena.support.errors import BadInput


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "class.csv").write_bytes(text.encode(encoding))
    return tmp_path / "class.csv"


def people(tmp_path, text):
    return [(person.id, person.name) for person in read_class_list(saved(tmp_path, text)).people]


@given(
    names=st.lists(
        st.text('abë ,;"|=', min_size=1, max_size=8).map(lambda text: f"x{text.replace(' ', '_')}"), min_size=1
    ),
    separator=st.sampled_from(",;\t|"),
    header=st.sampled_from([("id", "name"), ("ID", "Name"), (" Id ", "FULL NAME"), ("Identifier", "Student")]),
    title=st.sampled_from(["", "Spring class\n", "sep=;\n", "A class, by id\n\n"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    gaps=st.booleans(),
)
def test_every_way_of_saving_reads_the_same(tmp_path_factory, names, separator, header, title, ending, encoding, gaps):
    expected, text = [(str(number), name) for number, name in enumerate(names, start=7)], io.StringIO()
    rows = [row for person in expected for row in ([person, ("", ""), ()] if gaps else [person])]
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows([header, *rows])
    listed = read_class_list(saved(tmp_path_factory.mktemp("list"), title + text.getvalue(), encoding))
    assert [(person.id, person.name) for person in listed.people] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Student,ID,SIS User ID\n    Points Possible,,\n"Last, First",3143,s1\n', ("3143", "Last, First")),
        ("Identifier,Full name,Status\nParticipant 101,First Last,Submitted\n", ("101", "First Last")),
        ("identifier,github_username,github_id,name\ns1,some-login,5,\n", ("some-login", "s1")),
        ("First name,Last name,ID number\nFirst,Last,12.0\n", ("12", "First Last")),
        ("Student number,Surname,First name\n12,Last,First\n", ("12", "First Last")),
        ('name,canvas_user_id,user_id\n"Last, First",3143,s1\n"Student, Test",9,\n', ("3143", "Last, First")),
        ("username,first_name,last_name,role\nsome-login,A,B,student\nstaff,C,D,teacher\n", ("some-login", "A B")),
        ('id, name\n12, "Last, First"\n', ("12", "Last, First")),
    ],
)
def test_the_lists_of_course_sites(tmp_path, text, expected):
    assert people(tmp_path, text) == [expected]


def test_a_team_is_one_that_somebody_named(tmp_path):
    def teams(text):
        listed = read_class_list(saved(tmp_path, text))
        return [person.team for person in listed.people] if "team" in listed.columns else "no column"

    assert teams("id,name,team\n1,A,-\n2,B,N/A\n3,C,none\n4,D,Reds\n5,E,🐍\n") == [None, None, None, "Reds", "🐍"]
    assert teams("Identifier,Full name,Group\nParticipant 7,A,Red\nParticipant 8,B,Default group\n") == ["Red", None]
    assert teams("id,name,group\n1,A,Tuesday\n") == "no column"


def test_a_workbook_reads_as_its_csv_does(tmp_path):
    book = Workbook()
    for row in (["Spring class"], [], ["ID", "Name", "Deadline"], [3143, "A", date(2027, 3, 4)], [7.0, "B"]):
        (book["People"] if "People" in book else book.create_sheet("People")).append(row)
    book.save(tmp_path / "class.xlsx")
    as_text = saved(tmp_path, "id,name,deadline\n3143,A,2027-03-04\n7,B,\n")
    assert read_class_list(tmp_path / "class.xlsx") == read_class_list(as_text)
    with pytest.raises(BadInput, match=r"cannot be read as an \.xlsx"):
        read_class_list(as_text.rename(tmp_path / "other.xlsx"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("email,name\na@example.org,A\n", "columns id and name; its columns seem to be email and name"),
        ("id,name\n07,A\n7,B\n", ":3: the id 7 is on line 2 too"),
        ("id,name\n,A\n", ":2: A has no id"),
        ("id,name\n1,A\nTotal: 1\n", ":3: the id Total: 1 has no name"),
        ("id,name\n1,Last, First\n", ":2: it has more cells than the header"),
        ('id,name\n1,"A\n2,B\n', ":2: .*quote left open"),
        ("id,name\n1.23E+08,A\n", "has rounded the id"),
        ("id,name,deadline\n1,A,01/02/2027\n", "could be 01 February 2027 or 02 January"),
        ("id,name\n", "nobody below its header"),
        ("id,name,team,alias\n1,A,T,x\n2,B,t,y\n", "has the aliases x and y"),
        ("id,name,alias\n1,A,x\n2,B,X\n", "B's alias X is that of A"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        updated_roster(saved(tmp_path, text), Facts([], [], [], []), ignore)


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-04T22:00:00Z",
        "2027/03/04 23:00 +01:00",
        "4.3.2027 23:00 Europe/Paris",
        "4 March 2027 11pm UTC+1",
        "Mar 4, 2027 10:00 PM UTC",
    ],
)
def test_spellings_of_one_moment(text):
    assert datetime.fromisoformat(read_moment(text)) == datetime(2027, 3, 4, 22, tzinfo=UTC)


def test_a_date_alone_is_the_end_of_that_day():
    assert read_moment("2027-03-14 UTC-12") == read_moment("2027-03-14 AoE") == "2027-03-14T23:59:59-12:00"
    assert read_moment("14/03/2027")[:19] == read_moment("3/14/2027")[:19] == "2027-03-14T23:59:59"


@pytest.mark.parametrize(
    "text",
    ["Friday", "14 March", "46381.99", "27-03-14", *(f"2027-03-04 10:00 {zone}" for zone in ("CST", "EST-5", "A/B"))],
)
def test_a_moment_that_is_not_certain_is_refused(text):
    with pytest.raises(ValueError, match="write it"):
        read_moment(text)
