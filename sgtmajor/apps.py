from django.apps import AppConfig


class SgtmajorConfig(AppConfig):
    name = "sgtmajor"

    def ready(self) -> None:
        import sgtmajor.celery
        import sgtmajor.server.caching  # noqa: F401
