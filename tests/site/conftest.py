from contextlib import ExitStack

import pytest

from tests.browsers import launch
from tests.site.hosts import hosting
from textkin.app.site import write_site


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    write_site(site)
    return site


@pytest.fixture(scope="package")
def visit(folder):
    """Return a tab in an engine, and its host. Browsers are heavy, so one is open at a time."""
    with ExitStack() as stack:
        opened = {}

        def in_engine(engine="chromium", *, fresh=False, site=folder):
            if fresh or (engine, site) not in opened:
                stack.close()
                opened.clear()
                host = stack.enter_context(hosting(site))
                opened[engine, site] = stack.enter_context(launch(engine)).open(host.url), host
            return opened[engine, site]

        yield in_engine
