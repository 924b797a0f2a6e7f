import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sgtmajor.settings")


def make_app() -> Celery:
    celery: Celery = Celery("sgtmajor", set_as_current=False)
    celery.config_from_object("django.conf:settings", namespace="CELERY")
    celery.autodiscover_tasks()
    return celery


app = make_app()
app.set_default()  # The current app is per thread; web and worker threads fall back on this one.
