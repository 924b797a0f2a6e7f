"""What the operator stands behind. Anyone can make an event, so the home page shows strangers only these."""

from django.db.models import Q

from tournaments.clubs.access import founders
from tournaments.clubs.models.club import Club


def run_by_the_operator() -> Q:
    """Selects events: an admin's own, the samples, and those of clubs that an admin founded or approved."""
    founded = founders().filter(player__user__is_superuser=True).values("club")
    clubs = Club.objects.filter(Q(approved=True) | Q(pk__in=founded))
    return Q(club__in=clubs) | Q(created_by__user__is_superuser=True) | Q(created_by=None, club=None)
