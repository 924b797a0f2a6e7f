"""This module finds the people who were removed from a club, and may return to their number and results."""

from django.db.models import QuerySet

from games.accounts.models import Player
from games.web.refusals import InvalidError
from tournaments.clubs.access import directs_club
from tournaments.clubs.models.club import Club, FormerMember
from tournaments.clubs.names import name_key
from tournaments.clubs.queries.numbers import free_numbers, numbers_given


def who_may_return(club: Club) -> QuerySet[FormerMember]:
    """Return the former members, latest first, apart from deleted accounts and those who have rejoined."""
    former = club.former_members.filter(player__isnull=False).exclude(player__memberships__club=club)
    return former.exclude(player__is_deleted=True).select_related("player")


def erasable_by(player: Player, club_id: int) -> QuerySet[FormerMember]:
    """Return the former members whose names a player may take off a club's results.

    A director may erase any name, and anyone else only their own.
    """
    club = Club.objects.filter(pk=club_id).first()
    if club is None:
        return FormerMember.objects.none()
    return who_may_return(club) if directs_club(player, club) else who_may_return(club).filter(player=player)


def find(club: Club, name: str, number: int | None) -> FormerMember | None:
    """Return the former member with this name and number. An empty name or no number matches any."""
    matching = (
        former
        for former in who_may_return(club)
        if number in (None, former.number) and name_key(name) in ("", name_key(_player_of(former).name))
    )
    return next(matching, None)


def offer_back(former: FormerMember) -> InvalidError:
    """Return the refusal that asks whether a new name is this former member."""
    number = f", number {former.number}," if former.number else ""
    detail = f"{_player_of(former).name}{number} was a member before. Is this the same person?"
    return InvalidError(detail, code="former_member", attr="name")


def number_for(club: Club, player: Player | None) -> int:
    """Return a former member's old number if it is still free, or else a number that nobody has had."""
    own = (
        club.former_members.filter(player=player, number__isnull=False)
        if player
        else FormerMember.objects.none()
    )
    free = own.exclude(number__in=club.members.values("number")).values_list("number", flat=True)
    return free.first() or next(free_numbers(numbers_given(club)))


def _player_of(former: FormerMember) -> Player:
    assert former.player is not None
    return former.player
