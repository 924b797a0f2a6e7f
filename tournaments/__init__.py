"""Clubs, tournaments, seasons, schedules and standings."""

import sgtmajor.old_paths  # noqa: F401
