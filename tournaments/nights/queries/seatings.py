"""Who is present at a night, and who has sat with whom."""

from collections import defaultdict
from zlib import crc32

from django.db.models import QuerySet

from tournaments.events.models.entry import Entry
from tournaments.events.models.sitting import Place, Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.seating.field import Seating
from tournaments.seating.past import Past

_NIGHTS_REMEMBERED = 60


def present(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.filter(checked_in=True, withdrawn_at=None)


def seatings(tournament: Tournament) -> dict[int, Seating]:
    """Return each sitting's seating, as entry ids, keyed and ordered by the sitting's number."""
    seated: defaultdict[int, defaultdict[int | None, list[int]]] = defaultdict(lambda: defaultdict(list))
    places = Place.objects.filter(sitting__tournament=tournament).order_by("table__number", "position")
    for sitting, table, entry in places.values_list("sitting__number", "table", "entry"):
        seated[sitting][table].append(entry)
    return {
        number: Seating(
            tuple(tuple(each) for key, each in tables.items() if key), tuple(tables.get(None, ()))
        )
        for number, tables in sorted(seated.items())
    }


def past_of(night: Tournament) -> Past | None:
    """Return what the night's entries did on the season's other nights, or None if there were no others.

    A night in no season uses its club's nights.
    """
    belongs = {"season": night.season_id} if night.season_id else {"club": night.club_id}
    if not any(belongs.values()):
        return None
    others = (
        Tournament.objects.filter(**belongs, started_at__isnull=False)
        .exclude(pk=night.pk)
        .exclude(kind=Tournament.Kind.ARENA)
        .exclude(status=Tournament.Status.CANCELLED)
        .order_by("-started_at")
    )
    entries = dict(night.entries.values_list("player", "pk"))
    places = Place.objects.filter(
        sitting__tournament__in=others.values("pk")[:_NIGHTS_REMEMBERED], sitting__published_at__isnull=False
    )
    tables: defaultdict[int | None, list[int]] = defaultdict(list)
    for table, player in places.order_by().values_list("table", "entry__player"):
        if player in entries:
            tables[table].append(entries[player])
    past, byes = Past(), tables.pop(None, [])
    past.add(tables.values(), byes)
    return past if past.attended else None


def fingerprint(seating: Seating | None, sitting: Sitting) -> str:
    """Return a checksum that differs between any two drafts that a director could tell apart."""
    return f"{crc32(repr((seating, sitting.decides)).encode()):08x}"
