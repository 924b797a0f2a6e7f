from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class BotsConfig(AppConfig):
    name = "bots"

    def ready(self) -> None:
        import bots.tasks  # noqa: F401

        post_migrate.connect(_install_house_bots, sender=self)


def _install_house_bots(**kwargs: Any) -> None:
    from bots.workshop.services.bots import install_house_bots

    install_house_bots()
