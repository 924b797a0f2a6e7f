"""The real settings, in a scratch folder. TEST_DATABASE=postgres moves the database tests to PostgreSQL."""

import atexit
import gc
import os
import shutil
import tempfile

gc.set_threshold(20_000)  # As the `sgtmajor` command does.

for name in [name for name in os.environ if name.startswith("SGTMAJOR_") or name.endswith("_URL")]:
    if not name.startswith("PIP_"):
        del os.environ[name]
os.environ["SGTMAJOR_DATA_DIR"] = _scratch = tempfile.mkdtemp(prefix="sgtmajor-test-")
os.environ["SGTMAJOR_BOT_NETWORKS"] = "127.0.0.0/8"
os.environ["SGTMAJOR_REVIEWS"] = os.environ["SGTMAJOR_LADDER"] = "false"
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)

ON_POSTGRES = os.environ.get("TEST_DATABASE") == "postgres"
if ON_POSTGRES:
    os.environ["DATABASE_URL"] = "postgres://postgres@127.0.0.1/postgres"  # The port is set once it runs.

from sgtmajor.settings import *  # noqa: E402, F403
from sgtmajor.settings import CACHES, DATABASES  # noqa: E402

if not ON_POSTGRES:
    # The in-memory test database refuses writes from several threads.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    del DATABASES["default"]["OPTIONS"][
        "options"
    ]  # A test is one transaction, which may idle while bots think.

# Most tests never commit, so they would raise no revision. With this, each reading finds a new one.
CACHES["revisions"] = {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or every test client would index the static files afresh.
