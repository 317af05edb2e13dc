"""Submissions as people really make them, and the names that their entries get."""

import os
import shutil
import tarfile
import unicodedata
import zipfile

import pytest

from spline_arena.model.events import Warned
from spline_arena.programs.limits import MOST_BYTES
from spline_arena.starters.languages import LANGUAGES
from spline_arena.starters.project import write_starter
from spline_arena.support.errors import BadInput
from spline_rules import get_game
from support.cli import arena, write_config
from support.leagues import add, new_league, retire, statuses, submission
from support.processes import BOT, bot
from support.repositories import commit, git


@pytest.fixture
def league(tmp_path):
    return new_league(tmp_path / "league")


def packed(folder, kind="zip", to=None):
    archive = shutil.make_archive(to or folder, kind, folder)
    shutil.rmtree(folder)
    return archive


def renamed(folder, old, new):
    (folder / old).rename(folder / new)
    return folder


def nested(folder):
    submission(folder / "hw3/bot")
    (folder / "hw3/report.pdf").touch()
    return packed(folder)


def holding_a_zip(folder):
    packed(submission(folder / "inner"))
    return folder


def without_a_config(folder):
    write_starter("python", folder, get_game("spline"))
    (folder / "arena.yaml").unlink()
    (folder / "train.py").touch()
    return renamed(folder, "bot.py", "player.py")


def with_a_venv(folder):
    (submission(folder, files={"venv/pyvenv.cfg": "", "venv/bin/a": ""}) / "venv/bin/python").symlink_to("/usr/bin/env")
    with (folder / "venv/torch.so").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    return folder


def with_an_old_version(folder):
    write_starter("python", folder, get_game("spline"))
    with (folder / "arena.yaml").open("a") as config:
        config.write('  - {name: old, command: "{python} old/bot.py"}\n')
    return folder


def with_an_accent(folder, form):
    """As Info-ZIP writes it: UTF-8, without the flag that says so."""
    name = unicodedata.normalize(form, "stratégie.py").encode()
    files = {"bot.py": f"import stratégie\n{BOT.read_text()}", "x" * len(name): ""}
    path = folder.with_suffix(".zip")
    packed(submission(folder, files=files, command="{python} -S bot.py"))
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    return path


def with_node_modules(folder):
    write_starter("javascript", folder, get_game("spline"))
    for name, text in {
        "mine/index.js": "require('other')",
        "other/lib.js": "",
        "other/package.json": '{"main": "lib"}',
    }.items():
        (folder / "node_modules" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "node_modules" / name).write_text(text)
    with (folder / "bot.js").open("a") as source:
        source.write("\nrequire('mine');\n")
    return folder


UNTIDY = {
    "a zip of hw3/bot/": nested,
    "a folder that holds a zip": holding_a_zip,
    "a zip that holds a zip": lambda f: packed(holding_a_zip(f)),
    "Arena.yaml": lambda f: renamed(submission(f), "arena.yaml", "Arena.yaml"),
    "arena.yaml.txt": lambda f: renamed(submission(f), "arena.yaml", "arena.yaml.txt"),
    "no arena.yaml": without_a_config,
    "tar.gz": lambda f: packed(submission(f), "gztar"),
    "a venv": with_a_venv,
    "a venv in a tar": lambda f: packed(with_a_venv(f), "gztar"),
    "py": lambda f: submission(f, command="py -3 -IS bot.py"),
    "a Windows venv": lambda f: submission(f, command=["venv\\Scripts\\python.exe", "-IS", "bot.py"]),
    "an old version": with_an_old_version,
    "an accent": lambda f: with_an_accent(f, "NFC"),
    "an accent from macOS": lambda f: with_an_accent(f, "NFD"),
    **({"node_modules": with_node_modules} if shutil.which("node") else {}),
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_hand_in_plays(league, tmp_path, kind):
    hand_in = UNTIDY[kind](tmp_path / "ann")
    for _ in range(2):
        [record] = add(league, hand_in)
        assert (record.name, record.status, record.reason) == ("ann-v1", "active", None)


@pytest.mark.parametrize("language", ["python", "c", "java"])
def test_a_starter_s_lone_file_plays_under_any_name_and_brings_no_neighbour(league, tmp_path, language):
    if LANGUAGES[language].missing_tools():
        pytest.skip(f"needs {LANGUAGES[language].toolchain}")
    write_starter(language, tmp_path / "class", get_game("spline"))
    source = tmp_path / "class" / LANGUAGES[language].source
    events = []
    [record] = add(league, source.rename(source.with_stem("ann (1)")), listener=events.append)
    assert (record.name, record.reason) == ("ann (1)-v1", None)
    assert any(isinstance(event, Warned) and "is run as a starter is" in event.text for event in events)
    assert "README.md" not in os.listdir(league / record.spec.base)


def a_file(path, text=""):
    path.write_text(text)
    return path


def zips_in_zips(folder, depth, padding=0):
    path = packed(submission(folder))
    for _ in range(depth):
        with open(path, "rb") as file:
            inner = file.read()
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("inner.zip", inner)
            archive.writestr("padding", bytes(padding))
    return path


def tar_with(folder, **attributes):
    item = tarfile.TarInfo("item")
    for name, value in attributes.items():
        setattr(item, name, value)
    return a_tar(folder.with_suffix(".tar"), item.tobuf(tarfile.GNU_FORMAT) + bytes(1024))


def a_tar(path, content):
    path.write_bytes(content)
    return path


def two_engines(folder):
    submission(folder / "old")
    return submission(folder / "new").parent


def two_commands(folder):
    folder.mkdir()
    return write_config(folder, engines=[bot("a"), bot("b")]).parent


TO_MEND = {
    "pack the engine's folder as a .zip": lambda f: a_file(f.with_suffix(".7z")),
    "put it in a folder, and add an arena.yaml": lambda f: a_file(f.with_suffix(".go")),
    "nothing in requirements.txt is ever installed": lambda f: submission(
        f, files={"bot.py": "import no_such_package", "requirements.txt": "no-such-package"}
    ),
    "several engines, new and old; keep only one": two_engines,
    "put yours first and write format: gauntlet": two_commands,
    "archives are nested deeper than the limit": lambda f: zips_in_zips(f, 4),
    "over the limit of 100 MB; padding": lambda f: zips_in_zips(f, 2, MOST_BYTES // 2 + 1),
    "over the limit of 100 MB; item": lambda f: tar_with(f, size=100 * MOST_BYTES),
    "tar file cannot be read": lambda f: tar_with(f, size=100 * MOST_BYTES, type=tarfile.GNUTYPE_LONGNAME),
    "the link item leads out": lambda f: tar_with(f, type=tarfile.SYMTYPE, linkname=str(BOT)),
    "the path ../item leads out": lambda f: tar_with(f, name="../item"),
}


@pytest.mark.parametrize("remedy", TO_MEND)
def test_what_cannot_be_taken_is_told_what_to_change(league, tmp_path, remedy):
    [record] = add(league, TO_MEND[remedy](tmp_path / "ann"))
    assert (record.name, record.status) == ("ann-v1", "disqualified")
    assert remedy in record.reason and str(league) not in record.reason


def test_check_agrees_with_add(league, tmp_path):
    sound = packed(without_a_config(tmp_path / "sound"))
    lacking = submission(tmp_path / "lacking", files={"net/CACHEDIR.TAG": ""}, build=["sh", "-c", "ls net"])
    (submission(linked := tmp_path / "linked") / "link").symlink_to(BOT)
    assert [record.status for record in add(league, sound, lacking, linked)] == ["active", *["disqualified"] * 2]
    assert "Checking sound on spline 4x4" in arena("check", sound, "--timeout", "60s").stdout
    assert "left out of its copy: net" in arena("check", lacking, code=1).stderr
    assert "the link link leads out" in arena("check", linked, code=1).stderr


def test_what_is_passed_over_or_merged_is_named(league, tmp_path):
    packed(submission(tmp_path / "class/bob"))
    events = []
    add(league, submission(tmp_path / "class/ann").parent, listener=events.append)
    add(league, submission(tmp_path / "other/class", "other"), listener=events.append)
    assert [event.text for event in events if isinstance(event, Warned)] == [
        "class-v1: its engine is in ann, so bob.zip is left out",
        f"class-v2 follows class-v1, which came from {tmp_path}/class; for another entrant, give --name",
    ]


def test_a_stray_file_among_the_submissions_is_named_and_gets_no_entry(league, tmp_path):
    stray, events = a_file(tmp_path / "README.txt", "Marks are due on Friday."), []
    add(league, stray, submission(tmp_path / "ann"), listener=events.append)
    assert statuses(league) == {"ann-v1": "active"}
    assert any(isinstance(event, Warned) and "README.txt is no engine" in event.text for event in events)
    with pytest.raises(BadInput, match=r"README\.txt is no engine"):
        add(league, stray)


def test_different_sources_never_merge_and_a_repeat_adds_nothing(tmp_path):
    league = new_league(tmp_path / "league", newest_only=True)
    sources = [packed(submission(tmp_path / "sub" / name / "bot", name)) for name in ("ann", "bob", "cy")]
    sources += [packed(submission(tmp_path / "b", "zipped")), submission(tmp_path / "b")]
    add(league, sources[0])
    names = ["bot-v1", "bob/bot-v1", "cy/bot-v1", "b.zip-v1", "b-v1"]
    for _ in range(2):
        assert [record.name for record in add(league, *sources)] == names
    assert [record.name for record in add(league, sources[2])] == ["cy/bot-v1"]
    assert statuses(league) == dict.fromkeys(names, "active")


def test_an_accent_makes_one_name_however_it_is_spelled(league, tmp_path):
    composed, decomposed = (unicodedata.normalize(form, "Zoë") for form in ("NFC", "NFD"))
    add(league, submission(tmp_path / "a" / composed))
    add(league, submission(tmp_path / "b" / decomposed, "other"))
    assert retire(league, decomposed).retired == [f"{composed}-v1", f"{composed}-v2"]


def test_a_revision_is_shown_as_it_was_typed(tmp_path):
    league = new_league(tmp_path / "league", newest_only=True)
    for tag in ("v2", "v3", "v4"):
        last = commit(folder := submission(tmp_path / "bot", tag))
        git(folder, "tag", tag)
    for _ in range(2):
        assert [record.name for record in add(league, f"{folder}@v2", f"{folder}@v3")] == ["bot@v2", "bot@v3"]
    add(league, f"{folder}@HEAD")
    assert f"HEAD = {last}" in arena("league", "list", league).stdout
    assert statuses(league) == {"bot@v2": "retired", "bot@v3": "retired", "bot-v3": "active"}


def test_retiring_the_newest_version_brings_back_the_one_before_and_a_name_retires_all(tmp_path):
    league = new_league(tmp_path / "league", newest_only=True, engines=[bot("bot")])
    add(league, submission(tmp_path / "bot"))
    assert arena("league", "retire", league, "bot-v2").stdout == "Retired bot-v2\nbot is active again\n"
    assert retire(league, "bot-v2", undo=True)[:2] == (["bot"], ["bot-v2"])

    ladder = new_league(tmp_path / "ladder", engines=[bot("bot")])
    add(ladder, tmp_path / "bot")
    assert retire(ladder, "bot").retired == ["bot", "bot-v2"]
    assert retire(ladder, "bot-v1", undo=True).active == ["bot"]
