"""These receivers keep reports and swaps with the right player when members merge or lose their names."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import receiver

from games.accounts.models import Player
from tournaments.clubs.signals import players_merging, scores_entered_by
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament
from tournaments.events.signals import entrant_replaced, entries_merging
from tournaments.nights.models.report import Report
from tournaments.nights.models.swap import Swap


@receiver(scores_entered_by)
def has_reported(player: Player, **kwargs: Any) -> bool:
    return Report.objects.filter(Q(author=player) | Q(confirmed_by=player)).exists()


@receiver(players_merging)
def merge_reports(duplicate: Player, into: Player, **kwargs: Any) -> None:
    _reassign(Report.objects.all(), duplicate, to=into)


@receiver(entries_merging)
def merge_swaps(duplicate: Entry, kept: Entry, **kwargs: Any) -> None:
    Swap.objects.filter(first=duplicate).update(first=kept)
    Swap.objects.filter(second=duplicate).update(second=kept)


@receiver(entrant_replaced)
def take_name_off_reports(
    player: Player, nameless: Player, tournaments: Sequence[Tournament], **kwargs: Any
) -> None:
    _reassign(Report.objects.filter(table__sitting__tournament__in=tournaments), player, to=nameless)


def _reassign(reports: QuerySet[Report], player: Player, *, to: Player) -> None:
    reports.filter(author=player).update(author=to)
    reports.filter(confirmed_by=player).update(confirmed_by=to)
