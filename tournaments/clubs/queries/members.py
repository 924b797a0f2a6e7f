"""A club's members, as a viewer may see them."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from games.accounts.models import Player, Token
from games.web.refusals import ForbiddenError
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.names import name_key
from tournaments.clubs.queries.clubs import ClubInfo


@dataclass(frozen=True)
class MemberInfo:
    club: int
    number: int
    name: str
    player_id: int
    player: str | None
    claimed: bool
    accepted: bool
    has_link: bool
    email: str | None
    reference: str | None


def members_of(viewer: Player | None, club: ClubInfo) -> QuerySet[Member]:
    """Return a club's members by number, each with `has_link`. Only its members and directors may ask."""
    members = club.model.members
    if not club.directing and not (viewer and members.filter(player=viewer).exists()):
        raise ForbiddenError(f"Only {club.name} may see its members.", code="not_member")
    links = Token.objects.filter(player=OuterRef("player"), kind=Token.Kind.LINK, revoked_at=None)
    return members.select_related("player").annotate(has_link=Exists(links))


def list_members(viewer: Player | None, club: ClubInfo) -> list[MemberInfo]:
    return [describe_member(viewer, each, as_director=club.directing) for each in members_of(viewer, club)]


def needing_links(club: Club) -> QuerySet[Member]:
    """Return the members who have neither a private link nor an account."""
    linked = Token.objects.filter(kind=Token.Kind.LINK, revoked_at=None).values("player")
    return club.members.filter(claimed=False).exclude(player__in=linked)


def describe_member(viewer: Player | None, member: Member, *, as_director: bool = False) -> MemberInfo:
    """Return what the viewer is shown of a member. Only directors and the member see the e-mail address."""
    return MemberInfo(
        club=member.club_id,
        number=member.number,
        name=member.player.name,
        player_id=member.player_id,
        player=member.player.handle,
        claimed=member.claimed,
        accepted=member.accepted,
        has_link=getattr(member, "has_link", False),
        email=member.email if as_director or viewer == member.player else None,
        reference=member.reference if as_director else None,
    )


def club_namesakes(club_id: int) -> dict[int, str]:
    """Return the name with its number, by player id, for each member who shares their name with another."""
    rows = Member.objects.filter(club=club_id).values_list("player", "player__name", "number")
    count = Counter(name_key(name) for _, name, _ in rows)
    return {player: f"{name} ({number})" for player, name, number in rows if count[name_key(name)] > 1}
