import shutil
from itertools import count

import pytest
from playwright.sync_api import sync_playwright

from spline_arena.report import write_report
from spline_arena.store import RunReader

VISITS = count()  # In the address, so that the same page is loaded afresh.
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def tab():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def open_report(tab):
    """Opens a run's page. The test fails if the page logs an error, opens a dialog or asks for any other file."""
    troubles = []
    listeners = {
        "pageerror": lambda error: troubles.append(error),
        "console": lambda message: troubles.append(message.text),
        "dialog": lambda dialog: (troubles.append(dialog.message), dialog.dismiss()),
        "request": lambda request: None if "/report.html" in request.url else troubles.append(request.url),
    }

    def open_report(folder, fragment="", width=1000, scheme="light", motion="reduce"):
        path = folder / "report.html"
        if not path.exists():
            with RunReader.open(folder) as run:
                write_report(run, path)
        tab.set_viewport_size({"width": width, "height": 500})
        tab.emulate_media(color_scheme=scheme, reduced_motion=motion)
        tab.goto(f"{path.as_uri()}?{next(VISITS)}{fragment}")
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not troubles
