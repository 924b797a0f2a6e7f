"""Founding a club that is ready for its first night."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.services import accounts
from tournaments.clubs.models.club import Club
from tournaments.clubs.services import clubs, members
from tournaments.events.services import seasons
from tournaments.week.services.usual_night import change_usual_night


@transaction.atomic
def found_club(
    name: str,
    *,
    is_public: bool = False,
    join: bool | None = None,
    your_name: str = "",
    usual_night: Mapping[str, Any] | None = None,
    by: Player,
) -> Club:
    """Make a club.

    With a usual night, the club also gets a season and its next night, and by default its founder becomes a
    member.
    """
    club = clubs.create_club(name, is_public=is_public, by=by)
    if your_name:
        accounts.rename(by, your_name)
    if join or (join is None and usual_night is not None):
        members.add_member(club, by, by=by)
    if usual_night is not None:
        season = seasons.create(name=f"{timezone.localdate().year} season", club=club, by=by)
        change_usual_night(club, {"season": season, **usual_night}, later_nights=False, by=by)
    return club
