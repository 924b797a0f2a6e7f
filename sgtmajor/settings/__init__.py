"""Settings, all from the environment. docs/operations.md lists the variables."""

import os

import django_stubs_ext

from sgtmajor.settings.api import *  # noqa: F403
from sgtmajor.settings.core import *  # noqa: F403
from sgtmajor.settings.environment import DATA_DIR  # noqa: F401
from sgtmajor.settings.mail import *  # noqa: F403
from sgtmajor.settings.product import *  # noqa: F403
from sgtmajor.settings.security import *  # noqa: F403
from sgtmajor.settings.storage import *  # noqa: F403
from sgtmajor.settings.workers import *  # noqa: F403

django_stubs_ext.monkeypatch()
# NumPy would otherwise spin on every core while it fits the ladder's ratings.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
