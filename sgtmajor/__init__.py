"""The project: settings, routes, the Celery app and the command."""
