"""Whose each hand-in in a download is."""

from pathlib import Path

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
    Person("Deelnemer77", "Negende Naam", "h"),
]
BOT = zipped({"arena.yaml": "", "weights_101.bin": ""})


def found_in(tmp_path, files, name="submissions.zip"):
    (tmp_path / name).write_bytes(zipped(files))
    (tmp_path / "scratch").mkdir()
    return downloads.find_hand_ins([tmp_path / name], PEOPLE, tmp_path / "scratch")


def owners_in(download):
    """The alias that each file goes to, or else a question mark and the ID of its likeliest owner."""
    unsettled = {shown: f"?{why.likeliest.id if why.likeliest else ''}" for shown, why in download.not_taken.items()}
    owners = {found.shown: found.people[0].alias for found in download.hand_ins} | unsettled
    return {shown.partition(".zip/")[2]: owner for shown, owner in owners.items()}


def files_of(found):
    return {str(path.relative_to(found.path)): path.read_bytes() for path in found.path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("thirdzoe_3143_207797_bot.zip", "c"),
        ("thirdzoë_LATE_3143_101_bot-1.zip", "c"),
        ("Second Person_101_assignsubmission_file_/bot.zip", "b"),
        ("Second Person_101_assignsubmission_file_bot.zip", "b"),
        ("The Reds_101_assignsubmission_file/bot.zip", "d"),
        ("Negende Naam_77_assignsubmission_file/bot.zip", "h"),
        ("003143 final-101.zip", "c"),
        ("3144-3145.zip", "d"),
        ("ANN-LEE.zip", "f"),
        ("the-reds_v2.zip", "d"),
        ("31430.zip", "?"),
        ("jones-final-1.zip", "?1"),
        ("seventh_spline-bot.zip", "?ann-lee"),
        ("Zoe Third.zip", "?3143"),
        ("gone_9999_3143_bot-1.zip", "?"),
        ("pair_3143_101_engine.zip", "?3143"),
        ("fourth_3143_5_engine.zip", "?3144"),
        ("Fourth_101_assignsubmission_file_/engine.zip", "?3144"),
        ("Blue_101_assignsubmission_file/engine.zip", "?101"),
        ("Second Person_101_assignsubmission_onlinetext_", "?"),
    ],
)
def test_a_path_has_one_owner_or_is_listed(tmp_path, path, owner):
    download = found_in(tmp_path, {path: BOT, "oneperson_1_5_engine.zip": BOT}, "101-Assignment 1-3143.zip")
    assert owners_in(download) == {path: owner, "oneperson_1_5_engine.zip": "a"}
    assert any(found.late for found in download.hand_ins) == ("LATE" in path)


@pytest.mark.parametrize(
    "owners",
    [
        {"jones-final-1.zip": "?1", "s14_assignment-101.zip": "?101", "3143_final-1.zip": "c"},
        {"hw_3143.zip": "c", "hw_101_bot.zip": "b", "hw_nobody.zip": "?"},
        {"1_final-101.zip": "?101", "1_final-3143.zip": "?3143"},
        {"jones-final-1.zip": "?1", "jones-final-old.zip": "?"},
        {"hw-1.zip": "a", **{f"hw-{number}.zip": "?" for number in range(2, 11)}},
        {"week 3/section A/101.zip": "b", "week 3/section B/3143.zip": "c"},
        {"all/jones.zip": "?", "all/Sixth.zip": "?ann"},
    ],
)
def test_an_id_begins_the_name_after_what_all_share(tmp_path, owners):
    assert owners_in(found_in(tmp_path, dict.fromkeys(owners, BOT))) == owners


def test_what_is_inside_a_hand_in_goes_to_nobody_else(tmp_path):
    others = zipped(dict.fromkeys(["101.py", "1.py", "ann.py", "fourth_3144_9_bot.py"], ""))
    download = found_in(tmp_path, {"3143.zip": others, "jones/101_final.zip": BOT})
    assert owners_in(download) == {"3143.zip": "c", "jones": "?"}


def test_a_clone_is_known_by_all_that_follows_the_assignment_s_name(tmp_path):
    owners = {"ann": "e", "ann-lee": "f", "bot": "g", "the-reds": "d", "ann-other": "?ann", "template": "?"}
    files = {f"class/bot-hw-{login}/.git/HEAD": "" for login in owners} | {"class/scores.csv": ""}
    expected = {f"class/bot-hw-{login}": owner for login, owner in owners.items()} | {"class/scores.csv": "?"}
    assert owners_in(found_in(tmp_path, files)) == expected | {"class/bot-hw-template": "?bot"}


UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"
ENGINE, MODEL = zipped({"bot/bot.py": "new"}), zipped({"model.bin": ""})


@pytest.mark.parametrize("prefix", ["thirdzoe_3143_{}_", "Zoë Third_3143_assignsubmission_file/"])
@pytest.mark.parametrize(
    ("uploads", "expected"),
    [
        ({"bot.py": "new", "model.zip": MODEL}, {"bot.py": b"new", "model.zip": MODEL}),
        ({"bot.zip": ENGINE, "report.zip": MODEL}, {"bot/bot.py": b"new", "bot/report.zip": MODEL}),
    ],
)
def test_one_submission_is_one_hand_in(tmp_path, prefix, uploads, expected):
    files = {prefix.format(900 + place) + name: text for place, (name, text) in enumerate(uploads.items())}
    download = found_in(tmp_path, files)
    assert [files_of(found) for found in download.hand_ins] == [expected] and not download.not_taken


@pytest.mark.parametrize(
    ("uploads", "expected"),
    [
        ({"bot.py": "old", "bot-1.py": "new"}, {"bot.py": "new"}),
        ({f"bot-{UUID}.py": "new", "net-256.bin": "w"}, {"bot.py": "new", "net-256.bin": "w", "net.bin": "w"}),
        ({"b.py": "", "layer-1.bin": "1", "layer-2.bin": "2"}, {"b.py": "", "layer-1.bin": "1", "layer-2.bin": "2"}),
        ({"v-2.py": "", "arena.yaml": "v-2.py"}, {"v.py": "", "v-2.py": "", "arena.yaml": "v-2.py"}),
    ],
)
def test_files_answer_to_the_names_that_they_had_before_canvas(tmp_path, uploads, expected):
    files = {f"thirdzoe_3143_{900 + place}_{name}": text for place, (name, text) in enumerate(uploads.items())}
    [found] = found_in(tmp_path, files).hand_ins
    assert files_of(found) == {name: text.encode() for name, text in expected.items()}


def test_of_two_engines_in_one_submission_the_organiser_picks_one(tmp_path):
    uploads = {"thirdzoe_3143_1_bot.zip": ENGINE, "thirdzoe_3143_2_baseline.py": "", "thirdzoe_3143_3_net.bin": "w"}
    download = found_in(tmp_path, uploads)
    assert not download.hand_ins and len(download.not_taken) == 2
    choice = download.not_taken[f"{tmp_path}/submissions.zip/thirdzoe_3143_1_bot.zip"]
    settled = downloads.find_hand_ins([*map(Path, choice.paths)], PEOPLE, tmp_path / "scratch", (choice.likeliest,))
    assert [files_of(found) for found in settled.hand_ins] == [{"bot/bot.py": b"new", "bot/net.bin": b"w"}]


def test_one_hand_in_is_not_taken_for_a_download(tmp_path):
    [found] = found_in(tmp_path, {"engine.py": "", "weights_101.bin": "", "1/data": ""}, "3143.zip").hand_ins
    assert (found.people[0].alias, found.path.name) == ("c", "3143.zip")


def test_archives_inside_a_download_count_against_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_BYTES", 1 << 20)
    sections = {f"section {name}.zip": zipped({"3143/big": bytes(600_000)}) for name in "AB"}
    with pytest.raises(BadInput, match=r"section B\.zip.*over the limit of 1 MB"):
        found_in(tmp_path, sections)
    assert sum(path.name == "big" for path in (tmp_path / "scratch").rglob("*")) == 1
