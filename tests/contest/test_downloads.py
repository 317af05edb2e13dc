"""Whose each hand-in in a download is."""

import pytest

from spline_arena.contest import downloads
from spline_arena.model.contest import Person
from spline_arena.support.errors import BadInput
from support.leagues import zipped

PEOPLE = [
    Person("1", "One, Person", "a"),
    Person("101", "Second Person", "b"),
    Person("3143", "Third, Zoë", "c"),
    Person("3144", "Fourth", "d", team="The Reds"),
    Person("3145", "Fifth", "d", team="The Reds"),
    Person("ann", "Sixth", "e"),
    Person("ann-lee", "Seventh", "f"),
    Person("bot", "Eighth", "g"),
]
BOT = zipped({"arena.yaml": "", "weights_101.bin": ""})


def found_in(tmp_path, files, name="submissions.zip"):
    (tmp_path / name).write_bytes(zipped(files))
    (tmp_path / "scratch").mkdir()
    return downloads.find_hand_ins([tmp_path / name], PEOPLE, tmp_path / "scratch")


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("thirdzoe_3143_207797_bot.zip", "c"),
        ("thirdzoë_LATE_3143_101_bot-1.zip", "c"),
        ("Second Person_101_assignsubmission_file_/bot.zip", "b"),
        ("Second Person_101_assignsubmission_file_bot.zip", "b"),
        ("The Reds_101_assignsubmission_file/bot.zip", "d"),
        ("week 3/section A/003143/engine.zip", "c"),
        ("3144-3145.zip", "d"),
        ("ANN-LEE.zip", "f"),
        ("the-reds.zip", "d"),
        ("31430.zip", "it fits nobody's id"),
        ("gone_9999_3143_bot-1.zip", "it fits nobody's id"),
        ("101 and 3143.zip", "it fits Second Person (101) and Third, Zoë (3143)"),
        ("pair_3143_101_engine.zip", "it fits Second Person (101) and Third, Zoë (3143)"),
        ("Fourth_101_assignsubmission_file_/engine.zip", "it fits Second Person (101) and team The Reds"),
        (
            "Second Person_101_assignsubmission_onlinetext_/text.html",
            "it is text that was typed into the site, and no file",
        ),
    ],
)
def test_a_path_has_one_owner_or_is_listed(tmp_path, path, owner):
    download = found_in(tmp_path, {path: BOT, "oneperson_1_5_engine.zip": BOT}, "CS-Assignment 1-3143.zip")
    outcomes = [*(found.alias for found in download.hand_ins if found.alias != "a"), *download.not_taken.values()]
    assert outcomes == [owner]
    assert any(found.late for found in download.hand_ins) == ("LATE" in path)


def test_a_clone_is_known_by_all_that_follows_the_assignment_s_name(tmp_path):
    logins = ["ann", "ann-lee", "bot", "the-reds", "lee-ann"]
    others = ["template", *(f"bot-1-stranger{letter}" for letter in "abcde")]
    names = [*(f"bot-1-{login}" for login in logins), *others]
    download = found_in(tmp_path, {f"class/{name}/.git/HEAD": "" for name in names})
    assert {found.path.name: found.alias for found in download.hand_ins} == {
        "bot-1-ann": "e",
        "bot-1-ann-lee": "f",
        "bot-1-bot": "g",
        "bot-1-the-reds": "d",
    }
    assert {path.rpartition("/")[2] for path in download.not_taken} == {"bot-1-lee-ann", *others}


def test_files_that_were_uploaded_one_by_one_are_one_hand_in(tmp_path):
    files = {"x_3143_10_bot.py": "old", "x_3143_11_arena.yaml": "", "x_3143_12_bot-1.py": "new"}
    download = found_in(tmp_path, files | {"y_101_13_bot.zip": BOT, "y_101_14_report.pdf": ""})
    joined = next(found.path for found in download.hand_ins if found.alias == "c")
    assert {path.name: path.read_text() for path in joined.iterdir()} == {"bot.py": "new", "arena.yaml": ""}
    assert [path.rpartition("/")[2] for path in download.not_taken] == ["y_101_14_report.pdf"]


def test_data_files_that_differ_only_in_a_number_are_all_kept(tmp_path):
    uploads = {"bot.py": "", "layer-1.bin": "one", "layer-2.bin": "two"}
    files = {f"thirdzoe_3143_{900 + place}_{name}": text for place, (name, text) in enumerate(uploads.items())}
    [found] = found_in(tmp_path, files).hand_ins
    assert {name: (found.path / name).read_text() for name in uploads} == uploads


def test_one_hand_in_is_not_taken_for_a_download(tmp_path):
    [found] = found_in(tmp_path, {"engine.py": "", "weights_101.bin": "", "1/data": ""}, "3143.zip").hand_ins
    assert (found.alias, found.path.name) == ("c", "3143.zip")


def test_archives_inside_a_download_count_against_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_BYTES", 1 << 20)
    sections = {f"section {name}.zip": zipped({"3143/big": bytes(600_000)}) for name in "AB"}
    with pytest.raises(BadInput, match=r"section B\.zip.*over the limit of 1 MB"):
        found_in(tmp_path, sections)
    assert sum(path.name == "big" for path in (tmp_path / "scratch").rglob("*")) == 1
