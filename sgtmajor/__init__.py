"""The project: settings, routes, the Celery app and the command."""

from sgtmajor import old_paths  # noqa: F401
