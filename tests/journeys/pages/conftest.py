import sqlite3
from contextlib import closing

import pytest

from tests.journeys.pages.browsing import Visitor, chromium
from tests.support.site import Site


@pytest.fixture(scope="package")
def site(new_site_folder, python_runner):
    with Site(new_site_folder(), SGTMAJOR_BOT_NETWORKS="127.0.0.1/32", SGTMAJOR_UPLOADS="true") as running:
        running.serve()
        yield running


# No wider than the package: Playwright keeps an event loop running, beside which Django refuses queries.
@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, site):
    """Call it to open another browser. The test fails if any of them logs an error."""
    visitors = []

    def open_browser(**options):
        visitors.append(Visitor(browser, site.url, **options))
        return visitors[-1]

    yield open_browser
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert errors == []


@pytest.fixture(autouse=True)
def _fresh_limits(site):
    """The tests share one site and one address, so together they would pass its limit on sign-ups."""
    [database] = (site.folder / "data").glob("*.sqlite3")
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        connection.execute("DELETE FROM accounts_usage")
