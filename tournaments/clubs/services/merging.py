"""Making two players one."""

from django.db.models import Q

from games.accounts.models import Player
from games.accounts.services import accounts
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.web.refusals import ConflictError
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import Place
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle
from tournaments.nights.models.report import Report
from tournaments.nights.models.swap import Swap
from tournaments.standings.services import tallies


def merge_players(duplicate: Player, *, into: Player) -> None:
    """Move a duplicate's results to `into`, and erase its name and links. Call it in a transaction."""
    entered = Tournament.objects.filter(entries__player=duplicate).order_by("pk")
    tournaments = [lifecycle.lock(tournament) for tournament in entered]
    _check_one_person(duplicate, into)
    for tournament in tournaments:
        _move_entry(tournament.entries.get(player=duplicate), into)
        tallies.refresh(tournament)
    Seat.objects.filter(player=duplicate).update(player=into)
    Match.objects.filter(created_by=duplicate).update(created_by=into)
    Report.objects.filter(author=duplicate).update(author=into)
    Report.objects.filter(confirmed_by=duplicate).update(confirmed_by=into)
    Result.objects.filter(sitting__tournament__in=tournaments, author=duplicate).update(author=into)
    accounts.anonymise(duplicate)


def has_acted(player: Player) -> bool:
    """Return whether a player has played friendlies or entered scores, which a merge would carry over."""
    seats = Seat.objects.filter(player=player).values("match")
    friendly = Match.objects.filter(Q(created_by=player) | Q(pk__in=seats), ranked=False)
    return friendly.exists() or Report.objects.filter(Q(author=player) | Q(confirmed_by=player)).exists()


def _check_one_person(duplicate: Player, into: Player) -> None:
    both = Place.objects.filter(entry__player=duplicate, sitting__places__entry__player=into).first()
    if both:
        where = f"sitting {both.sitting.number} of {both.sitting.tournament}"
        raise ConflictError(f"Both have a place in {where}, so they are two people.", code="two_people")
    matches = Match.objects.filter(seats__player=duplicate)
    if matches.filter(seats__player=into).exists():
        raise ConflictError("They have sat in the same match, so they are two people.", code="two_people")
    if matches.filter(kind=Match.Kind.PLAYED, status__in=Match.UNFINISHED).exists():
        raise ConflictError(f"{duplicate} is in a match. Try again when it ends.", code="in_a_match")


def _move_entry(entry: Entry, into: Player) -> None:
    kept = entry.tournament.entries.filter(player=into).first()
    if kept is None:
        entry.player = into
        entry.save(update_fields=["player"])
        return
    for rows in (entry.places, entry.results, entry.penalties, entry.kept_tallies):
        rows.update(entry=kept)
    Swap.objects.filter(first=entry).update(first=kept)
    Swap.objects.filter(second=entry).update(second=kept)
    kept.waiting &= entry.waiting
    kept.checked_in |= entry.checked_in
    kept.withdrawn_at = kept.withdrawn_at and entry.withdrawn_at
    kept.save(update_fields=["waiting", "checked_in", "withdrawn_at"])
    entry.delete()
