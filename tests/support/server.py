"""`arena serve` as a process of its own, on 127.0.0.1."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit

from .processes import Family


class Answer(NamedTuple):
    status: int
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Server:
    def __init__(self, process, family):
        self.process, self.family = process, family
        self.url = process.stdout.readline().strip().removesuffix("/")
        assert self.url.startswith("http://127.0.0.1:"), process.stderr.read()

    def send(self, path, body=None, headers=None):
        """The connection, with the answer still to come. A `body` makes it a POST."""
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=60)
        if body is not None:
            headers = {"Content-Type": "application/json", **(headers or {})}
        encoded = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, encoded, headers or {})
        return connection

    def ask(self, path, body=None, headers=None):
        with closing(self.send(path, body, headers)) as connection:
            response = connection.getresponse()
            return Answer(response.status, response.read().decode())


@contextmanager
def serving(*arguments, **popen_arguments):
    """The server must print no traceback."""
    family = Family()
    with family.arena("serve", "--port", 0, *arguments, **popen_arguments) as process:
        yield Server(process, family)
        process.terminate()
        assert "Traceback" not in (errors := process.communicate(timeout=60)[1]), errors
