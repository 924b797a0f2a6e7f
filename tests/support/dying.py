"""The `sgtmajor` command, killed just as it is about to record a migration."""

import os
import signal
import sys
from pathlib import Path

from django.db.migrations.recorder import MigrationRecorder

sys.path.insert(0, str(Path(__file__).parents[2]))

record_applied = MigrationRecorder.record_applied


def record_or_die(self, app, name):
    if app == "auth":
        os.kill(os.getpid(), signal.SIGKILL)
    record_applied(self, app, name)


if __name__ == "__main__":
    from sgtmajor.cli import main

    MigrationRecorder.record_applied = record_or_die
    main()
