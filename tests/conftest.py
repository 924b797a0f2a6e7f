import gc
import os
import shutil

import pytest
from _pytest.runner import pytest_runtest_protocol as run_one_test
from django.conf import settings
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from bots.sandbox import runner
from tests.support import api, migrated, servers, workers
from tests.support.mock_bots import MockBots
from tests.support.receivers import Receiver
from tests.support.site import Site

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item, nextitem):
    return run_one_test(item, nextitem)


# CPython keeps frames in chunks of 16 KB, and maps and unmaps one whenever calls cross its edge. That took a
# quarter of the database tests' time. A huge frame here gets a chunk with room for all that a test calls.
pytest_runtest_protocol.__code__ = pytest_runtest_protocol.__code__.replace(co_stacksize=2**15)


def pytest_collection_finish():
    gc.freeze()  # As a server does with its loaded code.


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "visit" in item.fixturenames:  # Two groups, each with one server and one browser.
            half = 1 if item.path.name < "test_n" else 2
            item.add_marker(pytest.mark.xdist_group(f"pages-{half}"))
        if item.get_closest_marker("journey") and not item.get_closest_marker("quick"):
            item.add_marker(pytest.mark.slow)
        once = item.get_closest_marker("slow") and not item.get_closest_marker("both_databases")
        if once and _suits_postgres(item):
            item.add_marker(pytest.mark.left_to_postgres)
    yield
    if settings.ON_POSTGRES:
        items[:] = filter(_suits_postgres, items)
    else:
        _spread_journeys(items)


def _suits_postgres(item):
    uses_database = item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(
        item.fixturenames
    )
    return uses_database and not item.get_closest_marker("sqlite_only")


def _spread_journeys(items):
    """Those with servers of their own mostly wait, so they go among tests that keep the processor busy."""
    alone = [item for item in items if item.get_closest_marker("journey") and "site" not in item.fixturenames]
    items[:] = [item for item in items if item not in alone]
    gap = len(items) // (2 * len(alone) + 1)
    for number, item in enumerate(alone):
        items.insert(number * (gap + 1), item)


@pytest.fixture(scope="session")
def postgres():
    with servers.Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_dump(pytestconfig):
    """Of a migrated database."""
    return migrated.postgres_dump(pytestconfig.cache.mkdir("migrated"))


@pytest.fixture(scope="session")
def sqlite_file(pytestconfig):
    """A migrated database, to copy."""
    return migrated.sqlite_file(pytestconfig.cache.mkdir("migrated"))


@pytest.fixture(scope="session")
def new_postgres_database(postgres, postgres_dump):
    """Call it for the URL of a migrated database."""
    template = postgres.restore(postgres_dump)
    return lambda: postgres.new_database(copy_of=template)


@pytest.fixture(scope="session")
def new_site_folder(tmp_path_factory, sqlite_file):
    """Call it for a folder to give to `Site`, with its SQLite database already migrated."""

    def new_folder():
        folder = tmp_path_factory.mktemp("site")
        (folder / "data").mkdir()
        shutil.copy(sqlite_file, folder / "data" / "sgtmajor.sqlite3")
        return folder

    return new_folder


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Give Django a test database that is migrated already."""
    database = settings.DATABASES["default"]
    if settings.ON_POSTGRES:
        database["PORT"] = request.getfixturevalue("postgres").port
        database["TEST"]["NAME"] = request.getfixturevalue("new_postgres_database")().rpartition("/")[2]
    else:
        shutil.copy(request.getfixturevalue("sqlite_file"), database["TEST"]["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    return True


@pytest.fixture
def stranger(db):
    return api.Client()


@pytest.fixture
def alice(db):
    return api.account("alice")


@pytest.fixture
def bob(db):
    return api.account("bob")


@pytest.fixture
def work(db):
    """Call it to run every queued task and sweep, in this thread, until nothing more is owed."""
    workers.discard_messages()
    return workers.work


@pytest.fixture(scope="session")
def python_runner():
    """Built once in the user's cache, where every test process and server finds it."""
    runner.build()


@pytest.fixture
def mock_bots():
    with MockBots() as bots:
        yield bots


@pytest.fixture(scope="module")
def site(new_site_folder):
    """`sgtmajor serve` on the embedded default, shared by a module's tests."""
    with Site(new_site_folder()) as running:
        running.serve()
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI") and servers.MISSING in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"CI may not skip for a missing program: {report.longrepr}"
    return report


@pytest.fixture
def receiver(work):
    """A push service, or a webhook's receiver."""
    with Receiver() as running:
        yield running
