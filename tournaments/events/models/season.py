from django.db import models
from django.db.models import Q

from tournaments.events.models.event import Event


class Season(Event):
    """A season is a set of tournaments whose standings add up."""

    best_of = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Count each player's best so many tournaments. Empty counts all."
    )
    minimum_attendance = models.PositiveSmallIntegerField(
        default=0, help_text="Tournaments that a player needs in order to be ranked."
    )
    finished = models.BooleanField(default=False, help_text="Whoever leads it is its champion.")

    class Meta:
        ordering = ["-id"]
        constraints = [models.CheckConstraint(condition=~Q(best_of=0), name="season_counts_something")]
