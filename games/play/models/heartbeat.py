from django.db import models


class Heartbeat(models.Model):
    """When a part of the service last ran. Locking a row also lets that part run one at a time."""

    name = models.CharField(primary_key=True, max_length=30)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
