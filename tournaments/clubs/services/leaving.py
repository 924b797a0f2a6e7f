"""Taking a leaver's name off a club's results."""

from games.accounts.models import Player
from games.play.models.seat import Seat
from games.web.refusals import ConflictError
from tournaments.clubs.models.club import Club
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Result
from tournaments.events.services import lifecycle
from tournaments.nights.models.report import Report
from tournaments.standings.models import Tally

NAMELESS = "Former member"


def take_name_off(player: Player, club: Club) -> None:
    """Move a player's results in this club, and no others, to a nameless player. Call it in a transaction."""
    entered = club.tournaments.filter(entries__player=player).order_by("pk")
    tournaments = [lifecycle.lock(each) for each in entered]
    seats = Seat.objects.filter(player=player, match__table_match__tournament__in=tournaments)
    if seats.filter(match__ended_at=None, match__kind="played").exists():
        raise ConflictError(f"{player.name} is in a match. Try again when it ends.", code="in_a_match")
    nameless = Player.objects.create(name=NAMELESS)
    seats.update(player=nameless)
    Entry.objects.filter(player=player, tournament__in=tournaments).update(player=nameless)
    Tally.objects.filter(player=player, tournament__in=tournaments).update(player=nameless)
    Tally.objects.filter(player=player, season__club=club).update(player=nameless)
    Result.objects.filter(author=player, sitting__tournament__in=tournaments).update(author=nameless)
    reports = Report.objects.filter(table__sitting__tournament__in=tournaments)
    reports.filter(author=player).update(author=nameless)
    reports.filter(confirmed_by=player).update(confirmed_by=nameless)
