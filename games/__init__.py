"""Matches, seats, rounds, exchanges and clocks."""

import sgtmajor.old_paths  # noqa: F401
