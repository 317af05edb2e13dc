"""The private links with which entrants reach their own pages. Whoever has a link is taken to be its owner."""

import re
import secrets

from ..model.contest import Person
from ..store import RunEditor
from ..store.links import write_secrets
from ..support.errors import BadInput
from ..support.text import shorten
from .roster import find_people

PRIVATE_PAGES = "entrant"
"""A link is the host's URL, this word and a secret."""
SECRET_BYTES = 20
LINK = re.compile(rf"https?://[^\s?#]+/{PRIVATE_PAGES}/[0-9a-f]{{{2 * SECRET_BYTES}}}")

_URL = re.compile(r"https?://[^\s/?#]+(/[^\s?#]*)?")


def links_of(run: RunEditor, url: str, renewed: str | None = None) -> list[tuple[Person, str]]:
    """Each person's link, which is made at the first asking and then stays.

    If `renewed` names an entrant, only its people are given, with new links in place of their old ones.
    """
    if not _URL.fullmatch(url):
        raise BadInput(
            f"--links needs the address of the host, such as https://example.org/ai/, not {shorten(url, 60)!r}"
        )
    with run.transaction():
        people, known = run.state().people, {number: secret for secret, number in run.secrets().items()}
        aliases = {person.alias for person in find_people(people, renewed)} if renewed else set()
        if renewed is not None and not aliases:
            raise BadInput(f"--new-link: nobody on the roster has the id, alias, team or name {renewed!r}")
        due = [person for person in people if person.number not in known or person.alias in aliases]
        known |= {person.number: secrets.token_hex(SECRET_BYTES) for person in due}
        if due:
            write_secrets(run.folder, {secret: number for number, secret in known.items()})
    wanted = (person for person in people if not aliases or person.alias in aliases)
    return [(person, f"{url.rstrip('/')}/{PRIVATE_PAGES}/{known[person.number]}") for person in wanted]
