"""The manual's `sh` blocks are run, page by page, at small sizes.

A `console` block holds what cannot be run here, such as a server or `make test`.
"""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.cli import arena, games_of
from support.data import ROOT
from support.hosting import hosting, needs_a_sandbox
from support.leagues import bot_files, submission, zipped

pytestmark = pytest.mark.timeout(300)

BIN = Path(sys.executable).parent
# These have their tests in tests/contest, tests/authors and tests/games.
TESTED_ELSEWHERE = {"contest", "protocol", "rules", "plug-ins"}
SMALLER = {
    r"\$EDITOR (\S+)": r"echo >> \1",
    # It judges time, so a busy machine could fail it. tests/authors/test_starters.py runs it on every starter.
    r"arena check bot\n": "",
    r"arena run \S+": r"\g<0> --set games=2 --set concurrency=1",
    r"arena match [^#\n]*?(?= *(#|$))": r"\g<0> --games 2 --set concurrency=1",
    r"arena league play \w+": r"\g<0> --games 4",
    r"arena league mark \w+": r"\g<0> --games 4",
    r"arena tune tune.yaml": r"\g<0> --games 20 --set check=2",
    r"roster=class.csv": r"\g<0> --set limit.nodes=10",
    r"arena league init \w+": r"\g<0> --set concurrency=1",
    r"2027-03-01": "2999-03-01",
    r"curl ": "curl --fail --silent --noproxy '*' ",
    r"--count 50": "--count 1",
}
GIT_IDENTITY = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


def text_of(name):
    return (ROOT / ("README.md" if name == "README" else f"docs/{name}.md")).read_text(encoding="utf-8")


def commands_of(name, more=""):
    script = "".join(re.findall(r"^```sh\n(.*?)^```", text_of(name), re.M | re.S)) + more
    for pattern, smaller in SMALLER.items():
        script = re.sub(pattern, smaller, script, flags=re.M)
    return script.splitlines()


def follow(name, folder, more=""):
    """Run a page's commands in order, and return all that they printed."""
    return "".join(run_line(line, folder) for line in commands_of(name, more))


def run_line(line, folder):
    """A plain `arena` command is forked from this process, which spares it most of its imports."""
    words = shlex.split(line, comments=True)
    if words[0] == "arena" and not {">", "|", "&&"} & set(words):
        return arena(*words[1:], cwd=folder).stdout
    environment = {**os.environ, **GIT_IDENTITY, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", line], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    return done.stdout


def test_every_page_with_commands_is_followed():
    pages = {page.stem for page in (ROOT / "docs").glob("*.md") if "```sh\n" in page.read_text(encoding="utf-8")}
    followed = set(re.findall(r'(?:follow|commands_of)\("([a-z-]+)"', Path(__file__).read_text(encoding="utf-8")))
    assert pages - TESTED_ELSEWHERE == followed


@pytest.mark.skipif(not (shutil.which("cc") and shutil.which("bwrap")), reason="needs cc and bwrap")
def test_the_readme_does_both_jobs(tmp_path):
    (tmp_path / "class.csv").write_text("id,name\n101,Firstperson\n")
    (tmp_path / "submissions.zip").write_bytes(zipped({"101_bot.zip": zipped(bot_files())}))
    assert "bot@HEAD" in follow("README", tmp_path)
    assert "101,Firstperson" in (tmp_path / "feedback/marks.csv").read_text(encoding="utf-8-sig")


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_authors_guide_and_its_questions(tmp_path):
    questions = re.findall(r"\? \| `(arena match .*)` \|", text_of("writing-an-engine"))
    assert len(questions) >= 5
    follow("writing-an-engine", tmp_path, "\n".join(["git -C bot tag v1", *questions]))
    entries = json.loads(arena("league", "list", tmp_path / "ladder", "--format", "json").stdout)["entries"]
    assert (entries[-1]["name"], entries[-1]["note"], entries[-1]["status"]) == ("bot-v1", "first try", "active")
    assert len(games_of(tmp_path / "ladder")) == 4


@needs_a_sandbox
@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_hosting(tmp_path):
    (tmp_path / "class.csv").write_text("id,name\ns1042,Firstperson\n")
    submission(tmp_path / "bot")
    (tmp_path / "bot.zip").write_bytes(zipped(bot_files()))
    init, host, links, *hand_in, new_link = commands_of("hosting")
    run_line(init, tmp_path)
    assert shlex.split(host, comments=True) == ["arena", "league", "host", "contest"]
    with hosting(tmp_path / "contest") as server:
        run_line(links.replace("https://example.org/ai/", server.url), tmp_path)
        [person] = csv.DictReader((tmp_path / "links.csv").read_text(encoding="utf-8-sig").splitlines())
        answers = [run_line(line.replace("LINK", person["link"]), tmp_path) for line in hand_in]
    assert json.loads(answers[-1])["status"] == "accepted"
    replaced = run_line(new_link, tmp_path)
    assert "s1042" in replaced and person["link"].rstrip("/").rsplit("/", 1)[1] not in replaced


def test_analysis_prints_what_the_page_shows(tmp_path):
    printed = follow("analysis", tmp_path).splitlines()
    [shown] = re.findall(r"```text\n(.*?)```", text_of("analysis"), re.S)
    assert [line for line in shown.splitlines() if line not in printed] == ["..."]


def test_tuning(tmp_path):
    assert re.search(r"^options: \{Hash: 1, CentreBonus: ", follow("tuning", tmp_path), re.M)


def test_tournaments(tmp_path):
    follow("running", tmp_path)
    assert {game["round"] for game in games_of(tmp_path / "demo")} == {1, 2, 3}


def test_leagues(tmp_path):
    assert re.search(r"bot-v1 +active", follow("league", tmp_path))


def test_exports_have_the_documented_keys(tmp_path):
    ratings = json.loads(follow("exports", tmp_path))
    game = json.loads((tmp_path / "games.jsonl").read_text().splitlines()[0])
    columns = (tmp_path / "positions.csv").read_text().splitlines()[0].split(",")
    keys = [*ratings, *ratings["engines"][0], *ratings["match"], *game, *columns]
    assert [key for key in keys if f"`{key}`" not in text_of("exports")] == []


def test_mining_a_book(tmp_path):
    follow("openings", tmp_path)
    assert re.search(r"^1[a-d]\d ", (tmp_path / "my-book.txt").read_text(), re.M)


def test_starting_a_bundled_engine(tmp_path):
    assert "\nbestmove " in follow("engines", tmp_path)
