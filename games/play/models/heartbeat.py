from django.db import models


class Heartbeat(models.Model):
    """A heartbeat records when a part of the service last ran.

    The part can also lock its row, so that only one copy of it runs at a time.
    """

    name = models.CharField(primary_key=True, max_length=30)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
