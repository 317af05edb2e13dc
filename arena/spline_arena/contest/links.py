"""The private links with which entrants reach their own pages. Whoever has a link is taken to be its owner."""

import re
import secrets
from dataclasses import replace
from pathlib import Path

from ..model.contest import Person
from ..store import RunEditor, contest
from ..support.errors import BadInput
from ..support.text import shorten
from .roster import find_entrant

PRIVATE_PAGES = "entrant"
"""A link is the host's URL, this word and a secret."""
SECRET_BYTES = 20
LINK = re.compile(rf"https?://[^\s?#]+/{PRIVATE_PAGES}/[0-9a-f]{{{2 * SECRET_BYTES}}}")

_URL = re.compile(r"https?://[^\s/?#]+(/[^\s?#]*)?")


def links_of(folder: Path, url: str, renewed: str | None = None) -> list[tuple[Person, str]]:
    """Each person's link, which is made at the first asking and then stays.

    If `renewed` names an entrant, only its people are given, with new links in place of their old ones.
    """
    if not _URL.fullmatch(url):
        raise BadInput(
            f"--links needs the address of the host, such as https://example.org/ai/, not {shorten(url, 60)!r}"
        )
    with RunEditor.reopen(folder) as run, run.transaction():
        people = contest.roster(run)
        entrant = None if renewed is None else find_entrant(people, renewed)
        if renewed is not None and not entrant:
            raise BadInput(f"--new-link: nobody on the roster has the id, alias, team or name {renewed!r}")
        people = [
            replace(person, secret=secrets.token_hex(SECRET_BYTES))
            if not person.secret or (entrant and person in entrant.people)
            else person
            for person in people
        ]
        contest.set_roster(run, people)
    wanted = (person for person in people if not entrant or person.alias == entrant.alias)
    return [(person, f"{url.rstrip('/')}/{PRIVATE_PAGES}/{person.secret}") for person in wanted]
