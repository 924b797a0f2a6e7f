"""Who is present at a night, and who has sat with whom."""

from collections import defaultdict
from zlib import crc32

from django.db.models import QuerySet

from tournaments.events.models.entry import Entry
from tournaments.events.models.sitting import Place, Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.seating.field import Seating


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


def fingerprint(seating: Seating | None, sitting: Sitting) -> str:
    """Return a checksum that differs between any two drafts that a director could tell apart."""
    return f"{crc32(repr((seating, sitting.decides)).encode()):08x}"
