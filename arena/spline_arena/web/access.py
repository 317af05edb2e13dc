"""Who can reach the server, and the guard that turns away other sites, other users and oversized requests."""

import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send


@dataclass(frozen=True)
class Access:
    """A `public` server shows what a public report does. `host_names` are those by which it may be addressed.

    One that `takes_hand_ins` answers to any name and any site, as all that is not public there needs a private link.
    """

    public: bool
    starts_engines: bool
    host_names: frozenset[str] = frozenset()
    takes_hand_ins: bool = False

    @staticmethod
    def for_address(
        host: str, *, other_names: tuple[str, ...] = (), public: bool = False, engines_asked_for: bool = False
    ) -> "Access":
        names = {name.lower() for name in other_names}
        if not is_loopback(host):
            machine = socket.gethostname().lower()
            names |= {host.lower(), machine, machine.partition(".")[0] + ".local"}
        public = public or bool(names)
        return Access(public, engines_asked_for or not public, frozenset(names))

    def answers_to(self, name: str, own_address: str | None) -> bool:
        """Whether a request may use this host name. A hostile site could have pointed any other at this machine."""
        return is_loopback(name) or name in self.host_names or name == own_address


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


LONGEST_ADDRESS = 4096
LARGEST_BODY = 32 * 1024

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d{1,5})?", re.ASCII)
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
_SAFETY_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_FOR_PRIVATE_LINKS = {"Referrer-Policy": "no-referrer", "Cache-Control": "no-store", "X-Robots-Tag": "noindex"}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access
        self._headers = _SAFETY_HEADERS | (_FOR_PRIVATE_LINKS if access.takes_hand_ins else {})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        refusal = self._refusal(scope)
        app = PlainTextResponse(f"{refusal[1]}\n", refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        if not self._access.takes_hand_ins and (words := self._why_foreign(scope, headers)):
            return 403, words
        if len(scope["raw_path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
            return 414, "The address is too long."
        if "transfer-encoding" in headers:
            return 411, "A request must state its length."
        # An upload is streamed, and its route has limits of its own.
        is_an_upload = self._access.takes_hand_ins and scope["path"].endswith("/hand-ins")
        if int(headers.get("content-length", 0)) > LARGEST_BODY and not is_an_upload:
            return 413, "The request is too large."
        return None

    def _why_foreign(self, scope: Scope, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        named = _HOST.fullmatch(host)
        own_address, _ = scope.get("server") or (None, None)
        if not named or not self._access.answers_to(named["six"] or named["name"], own_address):
            return "This server does not answer to that host name; --allow-host NAME adds one."
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return "Requests from other sites are refused."
        if not self._access.public and (_came_by_a_proxy(scope, headers) or scope["state"]["is_another_users"]):
            return "This server shows its owner's private view, and not to a proxy or another user; --public shares it."
        return None


def _came_by_a_proxy(scope: Scope, headers: Headers) -> bool:
    """Whether a request has a proxy's header, or speaks HTTP/1.0, as nginx does by default and no browser does."""
    return scope["http_version"] == "1.0" or any(name in headers for name in _PROXY_HEADERS)
