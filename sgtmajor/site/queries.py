"""Reads that span the apps."""

from django.db.models import Q

from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.events import run_by_the_operator


def featured_matches() -> Q:
    """Select the matches that the operator hosts, or that belong to a featured tournament."""
    in_featured_events = Q(table_match__tournament__in=Tournament.objects.filter(run_by_the_operator()))
    return in_featured_events | Q(created_by__user__is_superuser=True)
