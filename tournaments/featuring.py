"""What the operator stands behind. Anyone can make an event, so the home page shows strangers only these."""

from django.db.models import Min, Q

from tournaments.models import Club


def run_by_the_operator() -> Q:
    """Selects events: an admin's own, the samples, and those of clubs that an admin founded or approved."""
    directing = Club.directors.through.objects
    # Only the first director counts, since a club can add an admin without asking.
    firsts = directing.values("club").annotate(first=Min("pk")).values("first")
    founded = directing.filter(pk__in=firsts, player__user__is_superuser=True).values("club")
    clubs = Club.objects.filter(Q(approved=True) | Q(pk__in=founded))
    return Q(club__in=clubs) | Q(created_by__user__is_superuser=True) | Q(created_by=None, club=None)
