import os

import pytest
from playwright.sync_api import expect

from tests import driver, tiny_models

expect.set_options(timeout=driver.PATIENCE_MS / 2)


@pytest.fixture(scope="session")
def browser():
    if driver.BROWSER is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium or google-chrome on PATH")
    with driver.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with driver.serve() as started:
        yield started


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    with tiny_models.mirror(tiny_models.save_all(tmp_path_factory.mktemp("hub"))) as started:
        yield started


@pytest.fixture
def visit(browser, server):
    """Makes a visitor, with any of Playwright's context options."""
    visitors = []

    def make(url=server.url, **options):
        visitors.append(driver.Visitor(browser, url, **options))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.context.close()
    assert not [problem for visitor in visitors for problem in visitor.problems]


@pytest.fixture
def visitor(visit):
    return visit()
