"""Who can reach the server, and so what it shows and does."""

import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address


@dataclass(frozen=True)
class Access:
    """A `public` server shows what a public report does. `host_names` are those by which it may be addressed."""

    public: bool
    starts_engines: bool
    host_names: frozenset[str]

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
        """Any other name could be one that a hostile site has pointed at this machine."""
        return is_loopback(name) or name in self.host_names or name == own_address


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"
