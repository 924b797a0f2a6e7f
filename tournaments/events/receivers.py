"""What happens to a club's events when the club or its members change."""

from typing import Any

from django.dispatch import receiver

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.web.refusals import ConflictError
from tournaments.clubs.models.club import Club
from tournaments.clubs.signals import name_coming_off, players_merging, visibility_changing
from tournaments.events import signals
from tournaments.events.models.entry import Entry
from tournaments.events.models.event import Visibility
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import Place, TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle

NAMELESS = "Former member"


@receiver(visibility_changing)
def set_visibility(club: Club, public: bool, **kwargs: Any) -> None:
    """Open or close the club's events to strangers, apart from events that are kept private."""
    tournaments = club.tournaments.filter(kept_private=False)
    for events in (tournaments, club.seasons, club.schedules):
        events.filter(kept_private=False).update(
            visibility=Visibility.PUBLIC if public else Visibility.MEMBERS
        )
    played = TableMatch.objects.filter(tournament__in=tournaments).values("match")
    Match.objects.filter(pk__in=played, hidden=False).update(
        visibility=Match.Visibility.PUBLIC if public else Match.Visibility.PRIVATE
    )


@receiver(name_coming_off)
def take_name_off(player: Player, club: Club, **kwargs: Any) -> None:
    """Move a player's results in this club, and no others, to a nameless player."""
    entered = club.tournaments.filter(entries__player=player).order_by("pk")
    tournaments = [lifecycle.lock(each) for each in entered]
    seats = Seat.objects.filter(player=player, match__table_match__tournament__in=tournaments)
    if seats.filter(match__ended_at=None, match__kind="played").exists():
        raise ConflictError(f"{player.name} is in a match. Try again when it ends.", code="in_a_match")
    nameless = Player.objects.create(name=NAMELESS)
    seats.update(player=nameless)
    Entry.objects.filter(player=player, tournament__in=tournaments).update(player=nameless)
    Result.objects.filter(author=player, sitting__tournament__in=tournaments).update(author=nameless)
    signals.entrant_replaced.send(
        Player, player=player, nameless=nameless, club=club, tournaments=tournaments
    )


@receiver(players_merging)
def merge_entries(duplicate: Player, into: Player, **kwargs: Any) -> None:
    entered = Tournament.objects.filter(entries__player=duplicate).order_by("pk")
    tournaments = [lifecycle.lock(tournament) for tournament in entered]
    both = Place.objects.filter(entry__player=duplicate, sitting__places__entry__player=into).first()
    if both:
        where = f"sitting {both.sitting.number} of {both.sitting.tournament}"
        raise ConflictError(f"Both have a place in {where}, so they are two people.", code="two_people")
    for tournament in tournaments:
        _move_entry(tournament.entries.get(player=duplicate), into)
        signals.results_changed.send(Tournament, tournament=tournament)
    Result.objects.filter(sitting__tournament__in=tournaments, author=duplicate).update(author=into)


def _move_entry(entry: Entry, into: Player) -> None:
    kept = entry.tournament.entries.filter(player=into).first()
    if kept is None:
        entry.player = into
        entry.save(update_fields=["player"])
        return
    for rows in (entry.places, entry.results, entry.penalties):
        rows.update(entry=kept)
    signals.entries_merging.send(Entry, duplicate=entry, kept=kept)
    kept.waiting &= entry.waiting
    kept.checked_in |= entry.checked_in
    kept.withdrawn_at = kept.withdrawn_at and entry.withdrawn_at
    kept.save(update_fields=["waiting", "checked_in", "withdrawn_at"])
    entry.delete()
