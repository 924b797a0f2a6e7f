"""Merging a member who joined by the open link with their row on the roster."""

from django.db import transaction
from django.db.models import F

from games.accounts.models import Player
from games.web.refusals import ConflictError, InvalidError
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.queries.duplicates import accounts_with_no_row
from tournaments.clubs.services import clubs, joining, merging


@transaction.atomic
def merge(club: Club, *, account: int, row: int, by: Player) -> Member:
    """Give an account a roster row, with its number and address, as if it had joined by that row's link."""
    check_directs_club(club, by=by)
    clubs.lock(club)
    own = accounts_with_no_row(club).filter(number=account).first()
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
    # Mark the link as used, so that a later upload of the roster knows that this row has joined.
    listed.joining_links.filter(pk__in=listed.joining_links.values("pk")[:1]).update(uses=F("max_uses"))
    return joining.take_row(listed, own, own.player)
