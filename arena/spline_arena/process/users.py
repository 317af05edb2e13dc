"""Whose a local connection is."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def is_another_users(client_port: int, server_port: int) -> bool:
    """Whether the system lists the client's end as that of a user who is neither this one nor root. macOS does not."""
    if sys.platform == "win32":
        import psutil

        for each in psutil.net_connections("tcp"):
            if each.pid and (each.laddr[1:], each.raddr[1:]) == ((client_port,), (server_port,)):
                with suppress(psutil.Error):
                    return psutil.Process(each.pid).username() != psutil.Process().username()
                return True
        return False
    rows: list[list[str]] = []
    for table in ("tcp", "tcp6"):
        with suppress(OSError):
            rows += map(str.split, Path("/proc/net", table).read_text("ascii").splitlines())
    ports = f"{client_port:04X}", f"{server_port:04X}"
    return any((row[1][-4:], row[2][-4:]) == ports and int(row[7]) not in (os.getuid(), 0) for row in rows)
