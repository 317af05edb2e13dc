import shlex
import sys

import pytest

from support.browser import browser_tab, troubles_of
from support.processes import BOT
from support.server import serving


@pytest.fixture(scope="package")
def results(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="package")
def server(results):
    with serving(results, "--engine", shlex.join([sys.executable, "-IS", str(BOT), "exit"])) as running:
        yield running


@pytest.fixture(scope="package")
def tab():
    with browser_tab(has_touch=True, reduced_motion="reduce") as page:
        yield page


@pytest.fixture
def troubles(tab, server):
    with troubles_of(tab, server.url) as found:
        yield found
        tab.goto("about:blank")


@pytest.fixture
def visit(tab, server, troubles):
    def visit(path, width=1000):
        tab.set_viewport_size({"width": width, "height": 700})
        tab.goto(server.url + path)
        return tab

    return visit
