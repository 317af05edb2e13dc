"""A real Dask scheduler and real workers, each in a folder of its own, with every listener on 127.0.0.1."""

import json
import subprocess
import sys
from contextlib import ExitStack

from .processes import Family, wait_until

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


class Cluster(ExitStack):
    def __init__(self, folder, protocol="tcp", env=None):
        super().__init__()
        self.folder, self.protocol, self.env = folder, protocol, env or {}
        self.family = Family()
        self.workers = {}

    def __enter__(self):
        contact = self.folder / "scheduler.json"
        self.scheduler = self._start("scheduler", ["scheduler", "--port", "0", "--scheduler-file", contact])
        self.address = json.loads(wait_until(lambda: contact.exists() and contact.read_text()))["address"]
        return self

    def add_worker(self, name, env=None, threads=1):
        (self.folder / name).mkdir()
        arguments = ["--no-nanny", "--nthreads", threads, "--name", name, "--local-directory", self.folder / name]
        self.workers[name] = self._start(name, ["worker", self.address, *arguments], env)

    def wait_for(self, *names):
        wait_until(lambda: all("Registered to" in (self.folder / f"{name}.log").read_text() for name in names))

    def remove_worker(self, name):
        worker = self.workers.pop(name)
        worker.kill()
        worker.wait()

    def _start(self, name, arguments, env=None):
        (self.folder / name).mkdir(exist_ok=True)
        log = self.enter_context((self.folder / f"{name}.log").open("w"))
        command = [*DASK, *arguments, *LOOPBACK, "--protocol", self.protocol]
        started = self.family.start(
            command, env={**self.env, **(env or {})}, cwd=self.folder / name, stdout=log, stderr=subprocess.STDOUT
        )
        return self.enter_context(started)
