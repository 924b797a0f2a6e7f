from django.apps import AppConfig


class SgtmajorConfig(AppConfig):
    name = "sgtmajor"

    def ready(self) -> None:
        import sgtmajor.celery  # noqa: F401
