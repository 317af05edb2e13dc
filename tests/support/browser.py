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
    """Fails if a script throws, in this tab or in any other of `tab.context`."""
    # The headless shell draws no window of its own, which would take much of the tests' time.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        tab = browser.new_context(**settings).new_page()
        with no_script_errors(tab.context):
            yield tab
        browser.close()


@contextmanager
def no_script_errors(context):
    errors = []
    with _listening(context, weberror=lambda event: errors.append(event.error.stack or event.error.message)):
        yield
    assert not errors, "\n".join(errors)


@contextmanager
def troubles_of(tab, own_address):
    """Fails if any tab throws, logs, opens a dialog or asks for an address that lacks `own_address`.

    A test that expects a trouble, such as a failed request, takes it off the list. A script error is never excused.
    """
    troubles = []
    listeners = {
        "console": lambda message: troubles.append(message.text),
        "dialog": lambda dialog: (troubles.append(dialog.message), dialog.dismiss()),
        "request": lambda request: None if own_address in request.url else troubles.append(request.url),
    }
    with no_script_errors(tab.context), _listening(tab.context, **listeners):
        yield troubles
    assert not troubles, troubles


@contextmanager
def _listening(context, **listeners):
    for event, listener in listeners.items():
        context.on(event, listener)
    try:
        yield
        for page in context.pages:
            page.evaluate("0")  # Events are delivered only during a call.
    finally:
        for event, listener in listeners.items():
            context.remove_listener(event, listener)


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


# A control counts where it lies at the top of the page, if it is in sight there, and then scrolled to the middle.
_COVERED = """() => {
  const name = (node) => node.id ? `#${node.id}` : `${node.localName} "${node.textContent.trim().slice(0, 30)}"`;
  const coverOf = (control, mustBeInSight) => {
    const { x, y, width, height } = control.getClientRects()[0];
    const stack = document.elementsFromPoint(x + width / 2, y + height / 2);
    if (!stack.some((node) => control.contains(node))) return mustBeInSight && "the edge of its box";
    // A mark that is drawn on a cell plays that cell.
    const isItsMark = stack[0].closest(`[data-cell="${control.dataset.target}"]`);
    return !control.contains(stack[0]) && !isItsMark && name(stack[0]);
  };
  const all = [...document.querySelectorAll("a[href], button, select, summary, input, [role=button]")];
  const controls = all.filter((node) => node.checkVisibility({ visibilityProperty: true }));
  scrollTo(0, 0);
  const atTop = controls.map((control) => coverOf(control, false));
  return controls.flatMap((control, at) => {
    control.scrollIntoView({ block: "center", inline: "center" });
    const cover = atTop[at] || coverOf(control, true);
    return cover ? [`${name(control)} under ${cover}`] : [];
  });
}"""


def covered_controls(page):
    """The buttons and links that a tap at their centre misses, on a phone and on a small laptop."""
    covered = []
    for width, height in ((390, 720), (1366, 657)):
        page.set_viewport_size({"width": width, "height": height})
        covered += [f"{width}×{height}: {control}" for control in page.evaluate(_COVERED)]
    return covered
