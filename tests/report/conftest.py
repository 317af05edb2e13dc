from itertools import count

import pytest

from spline_arena.report.page import write_report
from spline_arena.store import RunReader
from support.browser import browser_tab, troubles_of

VISITS = count()  # In the address, so that the same page is loaded afresh.


@pytest.fixture(scope="package")
def tab():
    with browser_tab(offline=True) as page:
        yield page


@pytest.fixture
def open_report(tab):
    """Opens a run's page, as a file."""

    def open_report(folder, fragment="", width=1000, scheme="light", motion="reduce"):
        path = folder / "report.html"
        if not path.exists():
            with RunReader.open(folder) as run:
                write_report(run, path)
        tab.set_viewport_size({"width": width, "height": 500})
        tab.emulate_media(color_scheme=scheme, reduced_motion=motion)
        tab.goto(f"{path.as_uri()}?{next(VISITS)}{fragment}")
        return tab

    with troubles_of(tab, "/report.html"):
        yield open_report
