"""People on a roster who joined by the club's open link instead of their own, and so are members twice."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, QuerySet

from games.accounts.models import Player
from games.web.refusals import ConflictError, InvalidError
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.names import NearNames
from tournaments.clubs.services import clubs, joining, merging
from tournaments.events.models.sitting import Place


@dataclass(frozen=True)
class Duplicate:
    """A member with an account, and the member without one who may be the same person."""

    account: Member
    row: Member
    same_email: bool


def likely(club: Club) -> list[Duplicate]:
    """Return the pairs that share an address or, failing that, have much the same name."""
    if not club.joining_links.filter(member=None, uses__gt=0).exists():
        return []
    by_email, by_name = defaultdict(list), defaultdict(list)
    for row in club.members.filter(claimed=False).select_related("player"):
        by_email[row.email.casefold()].append(row)
        by_name[row.player.name].append(row)
    near = NearNames(by_name)
    found = []
    for account in _accounts_with_no_row(club).select_related("player"):
        addressed = by_email[account.email.casefold()] if account.email else []
        named = [row for name in near(account.player.name) for row in by_name[name]]
        for row in [each for each in addressed if each in named] or addressed or named:
            sat = Place.objects.filter(
                entry__player=row.player, sitting__places__entry__player=account.player
            )
            if not sat.exists():
                found.append(Duplicate(account, row, same_email=row in addressed))
    return found


@transaction.atomic
def merge(club: Club, *, account: int, row: int, by: Player) -> Member:
    """Give an account the roster's row, with its number and address, as the row's own link would have."""
    check_directs_club(club, by=by)
    clubs.lock(club)
    own = _accounts_with_no_row(club).filter(number=account).first()
    if own is None:
        detail = f"Number {account} is not a member with an account who has yet to take a roster's row."
        raise InvalidError(detail, code="unknown_number", attr="account")
    listed = club.members.filter(number=row, claimed=False).first()
    if listed is None:
        raise InvalidError(
            f"Number {row} is not a member without an account.", code="unknown_number", attr="row"
        )
    if merging.has_acted(listed.player):
        detail = (
            f"{listed} has played friendly matches or entered scores, and only {own.player} can "
            "take those on. Give them that member's private link to claim."
        )
        raise ConflictError(detail, code="needs_claim")
    # A used link is what tells a later upload of the roster that this row has joined, under whatever name.
    listed.joining_links.filter(pk__in=listed.joining_links.values("pk")[:1]).update(uses=F("max_uses"))
    return joining.take_row(listed, own, own.player)


def _accounts_with_no_row(club: Club) -> QuerySet[Member]:
    return club.members.filter(claimed=True).exclude(joining_links__uses__gt=0)
