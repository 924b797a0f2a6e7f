"""Showing a hidden arena's results."""

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Player
from games.play.models.match import Match
from games.web.refusals import ConflictError
from tournaments.events.access import check_directs
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle
from tournaments.events.signals import results_published


@transaction.atomic
def publish(tournament: Tournament, *, by: Player) -> Tournament:
    """Show the results, and add them to the season. Publishing again changes nothing."""
    tournament = lifecycle.lock(tournament)
    check_directs(tournament, by=by)
    if tournament.published_at:
        return tournament
    if not tournament.results_hidden:
        raise ConflictError("Its results are not hidden, so there is nothing to publish.", code="not_hidden")
    if not tournament.has_ended:
        raise ConflictError("Results are published once the arena has ended.", code="not_finished")
    tournament.results_hidden, tournament.published_at = False, timezone.now()
    tournament.save(update_fields=["results_hidden", "published_at"])
    matches = Match.objects.filter(pk__in=tournament.table_matches.values("match"))
    matches.update(hidden=False, visibility=tournament.match_visibility)
    results_published.send(Tournament, tournament=tournament)
    return tournament
