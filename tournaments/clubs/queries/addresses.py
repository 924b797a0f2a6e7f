"""Which of a roster's e-mail addresses have been confirmed."""

from dataclasses import dataclass

from games.accounts.models import Player
from games.notifications.models import Destination
from tournaments.clubs.models.club import Club


@dataclass(frozen=True)
class RosterAddress:
    player: Player
    number: int
    email: str
    status: Destination.Status | None
    """This is None if the address has not been asked to confirm."""


def roster_addresses(club: Club) -> list[RosterAddress]:
    """Return the addresses of the members who have no account. They are for the club's directors alone."""
    asked = Destination.objects.filter(group=club.group, kind=Destination.Kind.EMAIL)
    statuses = {(each.player_id, each.address.casefold()): Destination.Status(each.status) for each in asked}
    return [
        RosterAddress(
            each.player, each.number, each.email, statuses.get((each.player_id, each.email.casefold()))
        )
        for each in club.members.filter(claimed=False).exclude(email="").select_related("player")
    ]
