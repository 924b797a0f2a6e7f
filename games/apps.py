from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        # Importing these connects the receivers and registers the tasks.
        import games.notifications.receivers
        import games.notifications.tasks  # noqa: F401
