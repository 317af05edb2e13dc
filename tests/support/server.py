"""`arena serve` or `arena league host` as a process of its own, on 127.0.0.1."""

import json
import shutil
import socket
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest

from .processes import Family, wait_until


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
def serving(*arguments, command=("serve",), **popen_arguments):
    """The server must print no traceback."""
    family = Family()
    with family.arena(*command, "--port", 0, *arguments, **popen_arguments) as process:
        yield (server := Server(process, family))
        process.terminate()
        server.printed = "".join(process.communicate(timeout=60))
        assert "Traceback" not in server.printed, server.printed


_NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    %(folders)s
    server {
        listen 127.0.0.1:%(port)d %(tls)s;
        location / { return 404; }
        location %(prefix)s/ {
            proxy_pass %(url)s/;
            %(settings)s
        }
    }
}
"""


@contextmanager
def behind_nginx(server, folder, prefix="/arena", settings="proxy_set_header Host $http_host;", tls=False):
    """The URL at which a real nginx, set up as docs/serve.md says, offers the server under a path prefix.

    With `tls`, its certificate is `cert.pem` in the folder.
    """
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        pytest.skip("nginx is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    folders = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    values = {"folders": folders, "port": port, "prefix": prefix, "url": server.url, "settings": settings}
    values["tls"] = "ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem" if tls else ""
    if tls:
        command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=127.0.0.1"
        subprocess.run([*command.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True)
    (folder / "nginx.conf").write_text(_NGINX % values)
    with Family().start([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        # It writes this file once it is listening.
        wait_until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
        assert process.poll() is None, process.stderr.read()
        yield f"{'https' if tls else 'http'}://127.0.0.1:{port}{prefix}"
