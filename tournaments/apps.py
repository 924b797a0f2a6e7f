from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        # Importing these registers each kind of tournament, and connects the receivers and tasks.
        import tournaments.clubs.receivers
        import tournaments.contests.kind
        import tournaments.contests.services.marks
        import tournaments.daily.receivers

        # These receivers must connect before those of nights, since they take the tournaments' locks.
        import tournaments.events.receivers
        import tournaments.nights.kind
        import tournaments.nights.receivers
        import tournaments.standings.receivers
        import tournaments.tasks
        import tournaments.week.receivers  # noqa: F401

        post_migrate.connect(_update_tallies, sender=self)


def _update_tallies(**kwargs: Any) -> None:
    from tournaments.standings.services.upgrading import update_tallies

    update_tallies()
