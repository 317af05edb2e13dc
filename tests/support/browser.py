"""A real Chromium, which talks to nobody but the page's own file or server."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def browser_tab(**settings):
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser.new_page(**settings)
        browser.close()


@contextmanager
def troubles_of(tab, own_address):
    """Fails if the page logs an error, opens a dialog or asks for an address that lacks `own_address`."""
    troubles = []
    listeners = {
        "pageerror": lambda error: troubles.append(str(error)),
        "console": lambda message: troubles.append(message.text),
        "dialog": lambda dialog: (troubles.append(dialog.message), dialog.dismiss()),
        "request": lambda request: None if own_address in request.url else troubles.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield troubles
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not troubles


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
