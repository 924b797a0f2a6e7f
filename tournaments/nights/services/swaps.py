"""Correcting a published sitting in which two players sat in each other's places."""

from django.db import transaction
from django.db.models import Max

from games.accounts.models import Player
from games.web.refusals import ConflictError
from tournaments.events.access import check_directs
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import Place, Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.events.signals import results_changed
from tournaments.nights.models.swap import Swap
from tournaments.nights.services import guards, paper_scores, sittings


@transaction.atomic
def swap_seated(sitting: Sitting, first: int, second: int, reason: str, *, by: Player) -> None:
    """Swap two entries. Scores stay with their seats, and so pass to whoever really sat there."""
    check_directs(sitting.tournament, by=by)
    tournament = guards.lock_night(sitting.tournament)
    if tournament.kind != Tournament.Kind.PAPER:
        raise ConflictError("Online, players cannot take the wrong seat. Substitute one.", code="not_paper")
    if not tournament.sittings.filter(pk=sitting.pk, published_at__isnull=False).exists():
        raise ConflictError("This sitting has just become a draft again.", code="not_published")
    places = sittings.exchange_places(sitting, first, second)
    tables = {place.table_id for place in places if place.table_id}
    # Mark the old results as not current before recounting, since an entry can have only one current result
    # for each match of a sitting.
    sitting.results.filter(entry__in=[first, second]).update(current=False)
    for table in sorted(tables):
        paper_scores.recount(guards.published_table(tournament, table))
    for place in places:
        if place.table_id is None:
            _give_bye(place, reason, by)
    Swap.objects.create(sitting=sitting, first_id=first, second_id=second, reason=reason, author=by)
    results_changed.send(Tournament, tournament=tournament)


def _give_bye(place: Place, reason: str, by: Player) -> None:
    own = {"entry_id": place.entry_id, "sitting_id": place.sitting_id}
    last = Result.objects.filter(**own).aggregate(last=Max("revision"))["last"] or 0
    Result.objects.create(**own, revision=last + 1, reason=reason, author=by)
