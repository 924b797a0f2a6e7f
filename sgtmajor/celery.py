"""The Celery app."""

import os
from typing import Any

from celery import Celery, Task

from sgtmajor.stack import call_with_room

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sgtmajor.settings")


class _Task(Task):  # type: ignore[type-arg]
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return call_with_room(lambda: self.run(*args, **kwargs))


def make_app() -> Celery:
    celery: Celery = Celery("sgtmajor", set_as_current=False, task_cls=_Task)
    celery.config_from_object("django.conf:settings", namespace="CELERY")
    celery.autodiscover_tasks()
    return celery


app = make_app()
app.set_default()  # The current app is per thread; web and worker threads fall back on this one.
