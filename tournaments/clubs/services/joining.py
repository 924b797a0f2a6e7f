"""Using a joining link."""

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.services import accounts, limits, tokens
from games.web.refusals import ConflictError, ForbiddenError, InvalidError
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.models.joining import JoiningLink
from tournaments.clubs.services import clubs, members

_WHY_NOT_LIVE = {"revoked": "has been revoked", "expired": "has expired", "used": "has been used up"}


def find(secret: str) -> JoiningLink:
    """Return the link that has this secret, even if it no longer works."""
    link = JoiningLink.objects.filter(digest=tokens.digest(secret)).select_related("club", "member").first()
    if link is None:
        detail = "This joining link is wrong. Check that you have all of it, or ask for a new one."
        raise InvalidError(detail, code="unknown_link", attr="link")
    return link


def check_live(link: JoiningLink) -> None:
    status = "used" if link.member and link.member.claimed else link.status
    if status in _WHY_NOT_LIVE:
        why = _WHY_NOT_LIVE[status]
        detail = f"This joining link {why}. If you have joined, sign in; if not, ask for a new one."
        raise InvalidError(detail, code=f"link_{status}", attr="link")


def opens_accounts(club: Club) -> bool:
    return bool(settings.SIGN_UP_OPEN or club.approved)


def sign_up(
    request: HttpRequest, secret: str, handle: str, password: str, *, name: str = "", email: str = ""
) -> Member:
    """Open an account and make it a member of the link's club.

    The usual limit on sign-ups from one address does not apply.
    """
    link = find(secret)
    check_live(link)
    if not opens_accounts(link.club):
        detail = f"Sign-up is closed here, and the operator has not approved {link.club}. Sign in to join."
        raise ForbiddenError(detail, code="sign_up_closed")
    limits.spend("sign-ups by joining link", limits.client_address(request))
    user = accounts.new_user(handle, password)
    # This address is for password resets. The membership has its own copy, which a director can edit.
    user.email = email
    with transaction.atomic():
        # Without this limit, a director could open any number of accounts by making new links.
        limits.spend("accounts opened by one director's links", link.created_by)
        return join(secret, by=accounts.open_account(user, name=name), email=email)[0]


@transaction.atomic
def join(secret: str, *, by: Player, email: str = "") -> tuple[Member, bool]:
    """Return the membership, and whether it is new. Joining twice takes only one of the link's uses."""
    if not by.has_account:
        raise ForbiddenError("Joining needs an account. Give a handle and a password.", code="needs_account")
    clubs.lock(find(secret).club)
    link = find(secret)  # Read the link again, since its last use may have gone while we waited for the lock.
    members.accept(link.club_id, by=by)
    own = link.club.members.filter(player=by).first()
    if own and link.member in (None, own):
        return own, False
    check_live(link)
    if not own:
        check_not_removed(link.club, by)
    JoiningLink.objects.filter(pk=link.pk).update(uses=F("uses") + 1)
    if link.member:
        return take_row(link.member, own, by), True
    members.check_room(link.club, 1)
    return members.enlist(link.club, by, email=email, by=by), True


def check_not_removed(club: Club, player: Player) -> None:
    if club.removed.contains(player):
        detail = f"You were removed from {club}, so only one of its directors can bring you back."
        raise ForbiddenError(detail, code="removed")


def take_row(row: Member, own: Member | None, by: Player) -> Member:
    """Give a roster's row to an account.

    The row's number and address are kept, since a contest's marks are recorded by them.
    """
    if own and own.joining_links.filter(uses__gt=0).exists():
        detail = (
            f"This account has joined already, as number {own.number}. A team needs only one of its links."
        )
        raise ConflictError(detail, code="already_member")
    if own:
        row.accepted = own.accepted
        members.fold(own, into=row)
    row.joining_links.live().update(revoked_at=timezone.now())
    return members.hand_over(row, to=by)
