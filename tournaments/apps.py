from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        import tournaments.tasks  # noqa: F401

        post_migrate.connect(_update_tallies, sender=self)


def _update_tallies(**kwargs: Any) -> None:
    from tournaments.standings.services.upgrading import update_tallies

    update_tallies()
