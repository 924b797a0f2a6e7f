"""Asking the e-mail addresses on a club's roster whether they want its reminders and results."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from games.accounts.models import Player
from games.accounts.services import limits
from games.notifications import destinations
from games.notifications.models import Destination
from games.web.refusals import ThrottledError
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.models.club import Club
from tournaments.clubs.queries.addresses import roster_addresses
from tournaments.clubs.services import clubs


@transaction.atomic
def ask_to_confirm(club: Club, *, origin: str, by: Player) -> int:
    """Send a confirmation request to each roster address that has had none, and return how many are sent."""
    check_directs_club(club, by=by)
    destinations.check_sends_email()
    clubs.lock(club)
    forget_changed_addresses(club)
    asked = 0
    for member in [each for each in roster_addresses(club) if each.status is None]:
        try:
            limits.check("requests from rosters", by)
        except ThrottledError:
            if asked:
                break  # The remaining addresses can be asked another day.
            raise
        if destinations.add_roster_address(
            member.player, member.email, group=club.group, name=club.name, origin=origin
        ):
            limits.spend("requests from rosters", by)
            asked += 1
    return asked


def forget_changed_addresses(club: Club) -> None:
    """Stop writing to addresses that are no longer on the roster."""
    listed = club.members.filter(player=OuterRef("player"), email__iexact=OuterRef("address"))
    Destination.objects.filter(~Exists(listed), group=club.group, player__isnull=False).delete()
