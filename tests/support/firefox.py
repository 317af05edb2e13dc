"""A real Firefox, driven by WebDriver BiDi, since Playwright drives only a build of its own.

A tab has those few methods of Playwright's that the tests of tapping need.
"""

import base64
import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace

import pytest
from websockets.sync.client import connect

from .processes import wait_until

# Firefox's remote agent turns off its updates and telemetry by itself.
PREFERENCES = {"ui.prefersReducedMotion": 1, "dom.w3c_touch_events.enabled": 1, "fission.autostart": False}


class FirefoxTab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count(1)
        self.script_errors = []
        self.touchscreen = SimpleNamespace(tap=self._tap)
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def set_viewport_size(self, size):
        self._send("browsingContext.setViewport", context=self._context, viewport=size)

    def evaluate(self, function, argument=None):
        expression = f"JSON.stringify(({function})({json.dumps(argument)}) ?? null)"
        answer = self._send(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=False
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def screenshot(self, path):
        path.write_bytes(
            base64.b64decode(self._send("browsingContext.captureScreenshot", context=self._context)["data"])
        )

    def _tap(self, x, y):
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}, *press]
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}, "actions": steps}
        self._send("input.performActions", context=self._context, actions=[finger])

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(timeout=60))).get("id") != number:
            if message["params"].get("type") == "javascript":
                self.script_errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def firefox_tab(profile):
    """`profile` is an empty folder. Fails if a script throws."""
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    if not firefox:
        pytest.skip("firefox is not on PATH")
    settings = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(settings))
    command = [firefox, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    log = profile / "output.txt"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            listening = re.compile(r"ws://127\.0\.0\.1:\d+(?=\n)")
            wait_until(lambda: listening.search(log.read_text()))
            with connect(f"{listening.search(log.read_text())[0]}/session", proxy=None, max_size=None) as socket:
                tab = FirefoxTab(socket)
                yield tab
                assert not tab.script_errors
        finally:
            process.terminate()
