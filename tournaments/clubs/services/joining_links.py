"""Making and revoking the links by which people join a club."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.services import limits, tokens
from games.web.refusals import InvalidError
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.models.joining import JoiningLink
from tournaments.clubs.queries.joining_links import derive_secret, link_key

USUAL_USES = 100
USUAL_LIFE = timedelta(days=14)
LONGEST_LIFE = timedelta(days=180)


@transaction.atomic
def create(
    club: Club, *, by: Player, max_uses: int = USUAL_USES, expires_at: datetime | None = None
) -> JoiningLink:
    """Make one link that many people can use."""
    check_directs_club(club, by=by)
    limits.spend("new joining links", by)
    [link] = make_links(club, [None], max_uses, expires_at, by=by)
    return link


def revoke(link: JoiningLink, *, by: Player) -> None:
    """Revoke a link. Those who have used it stay members."""
    check_directs_club(link.club, by=by)
    JoiningLink.objects.filter(pk=link.pk, revoked_at=None).update(revoked_at=timezone.now())


def revoke_all(club: Club, *, by: Player) -> None:
    check_directs_club(club, by=by)
    club.joining_links.live().update(revoked_at=timezone.now())


def make_links(
    club: Club, members: Sequence[Member | None], max_uses: int, expires_at: datetime | None, *, by: Player
) -> list[JoiningLink]:
    now = timezone.now()
    expires_at = expires_at or now + USUAL_LIFE
    if not now < expires_at <= now + LONGEST_LIFE:
        detail = f"Give a time within the next {LONGEST_LIFE.days} days."
        raise InvalidError(detail, code="bad_expiry", attr="expires_at")
    # Lock the director, so that two requests cannot both pass the quota.
    Player.objects.select_for_update(no_key=True).get(pk=by.pk)
    unused = by.joining_links.live().aggregate(places=Sum(F("max_uses") - F("uses"), default=0))["places"]
    limits.check_quota("unused places on joining links", by, held=unused, wanted=max_uses * len(members))
    links = [
        JoiningLink(club=club, member=member, max_uses=max_uses, expires_at=expires_at, created_by=by)
        for member in members
    ]
    key = link_key()
    for link in links:
        link.digest = tokens.digest(derive_secret(link, key))
    return JoiningLink.objects.bulk_create(links)
