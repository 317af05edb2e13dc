import json
import re

import click
import pytest

from spline_arena.cli import arena
from support.data import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CHANGELOG = ROOT / "CHANGELOG.md"
CONTRIBUTORS_PAGES = "architecture", "kernel", "measurements"


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, CHANGELOG], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name}) |" not in readme] == []


def test_the_source_files_that_the_contributors_pages_name_exist():
    sources = [path for top in ("arena", "engine", "protocol", "benchmarks") for path in (ROOT / top).rglob("*.py")]
    pages = "".join((ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8") for name in CONTRIBUTORS_PAGES)
    names = re.findall(r"`([\w/]+\.py)\b", pages)
    assert len(names) > 20
    assert [name for name in names if not any(path.match(name) for path in (*sources, ROOT / "setup.py"))] == []


def spellings(command, words):
    """The command as it is typed, its flags, and the same for each of its subcommands."""
    yield " ".join(words)
    yield from (flag for parameter in command.params for flag in parameter.opts if flag.startswith("--"))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from spellings(command.get_command(context, name), [*words, name])


def test_every_command_flag_and_config_key_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in [*PAGES[1:], CHANGELOG])
    schema = json.loads((ROOT / "configs" / "schema.json").read_text(encoding="utf-8"))
    keys = [f"`{key}`" for section in (schema, *schema["$defs"].values()) for key in section["properties"]]
    assert arena.get_command(click.Context(arena), "list")  # Loading it must not upset the listing of commands.
    names = [*spellings(arena, ["arena"]), *keys]
    assert [name for name in names if not re.search(rf"{re.escape(name)}(?![\w-])", manual)] == []
