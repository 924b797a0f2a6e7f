"""A club's members: their numbers, their private links, and their accounts."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from games.accounts.models import Player, Token
from games.accounts.services import accounts, tokens
from games.notifications import services as notifications
from games.notifications.models import Topic
from games.web.refusals import ConflictError, ForbiddenError, InvalidError
from tournaments.clubs import signals
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.limits import MOST_MEMBERS
from tournaments.clubs.models.club import Club, FormerMember, Member
from tournaments.clubs.queries import former_members
from tournaments.clubs.queries.members import needing_links
from tournaments.clubs.services import clubs, merging

MOST_LINKS_AT_ONCE = 500


@transaction.atomic
def add_member(
    club: Club,
    who: Player | str,
    *,
    number: int | None = None,
    email: str = "",
    reference: str = "",
    by: Player,
) -> Member:
    """Add an account, or someone with only a name. People who share a name get different numbers."""
    check_directs_club(club, by=by)
    clubs.lock(club)
    check_room(club, 1)
    if isinstance(who, Player):
        if not who.has_account:
            raise InvalidError(f"{who} is not a person's account.", code="needs_account", attr="player")
        if club.members.filter(player=who).exists():
            raise ConflictError(f"{who} is a member already.", code="already_member")
    if number:
        _check_number_is_free(club, number)
    _check_reference_is_free(club.members.all(), reference)
    player = who if isinstance(who, Player) else Player.objects.create(name=who)
    return enlist(club, player, number, email, reference, by=by)


@transaction.atomic
def bring_back(former: FormerMember, *, by: Player) -> Member:
    """Make a former member a member again, with their results and, if it is still free, their number."""
    check_directs_club(former.club, by=by)
    clubs.lock(former.club)
    check_room(former.club, 1)
    if former.player is None or not former_members.who_may_return(former.club).filter(pk=former.pk).exists():
        raise ConflictError("They have just been brought back.", code="already_member")
    return enlist(former.club, former.player, by=by)


def enlist(
    club: Club, player: Player, number: int | None = None, email: str = "", reference: str = "", *, by: Player
) -> Member:
    """Make a player a member. The caller must have locked the club and checked that it has room.

    An account that someone else adds is asked to accept.
    """
    number = number or former_members.number_for(club, player)
    club.former_members.filter(player=player, number=number).delete()
    club.former_members.filter(player=player).update(player=None)
    must_accept = player.has_account and player != by
    if must_accept:
        notifications.notify(
            player,
            Topic.INVITATION,
            f"{by.name} has added you to {club.name}",
            text="Accept to get its news, or leave if it is not your club.",
            path=reverse("own-page"),
            mentions=[by],
            subject=f"added to club {club.pk}",
            key=f"added to {club.group}",
        )
    return Member.objects.create(
        club=club,
        player=player,
        claimed=player.has_account,
        accepted=not must_accept,
        number=number,
        email=email,
        reference=reference,
    )


def accept(club_id: int | None, *, by: Player) -> None:
    """Accept the caller's membership of a club, if a director made it. Call this whenever they take part.

    Until then they get none of its notices, it sees none of their unlisted daily scores, and its contests
    keep none of their bots off the ladder.
    """
    if club_id and by.memberships.filter(club=club_id, accepted=False).update(accepted=True):
        notifications.withdraw(Topic.INVITATION, f"added to club {club_id}", player=by)


def check_room(club: Club, wanted: int) -> None:
    if club.members.count() + wanted > MOST_MEMBERS:
        detail = f"A club has at most {MOST_MEMBERS:,} members. Remove those who have left."
        raise ConflictError(detail, code="club_full")


@transaction.atomic
def change_member(member: Member, changes: dict[str, Any], *, by: Player) -> Member:
    """Change any of a member's `name`, `number`, `email` and `reference`."""
    member = _lock_directed(member, by)
    if changes.get("name", member.player.name) != member.player.name:
        _check_unclaimed(member, "chooses their own name")
        accounts.rename(member.player, changes["name"])
    if changes.get("number", member.number) != member.number:
        _check_number_is_free(member.club, changes["number"])
    member.number, member.email = changes.get("number", member.number), changes.get("email", member.email)
    member.reference = changes.get("reference", member.reference)
    _check_reference_is_free(member.club.members.exclude(pk=member.pk), member.reference)
    member.save(update_fields=["number", "email", "reference"])
    return member


@transaction.atomic
def remove_member(member: Member, *, by: Player, hide_name: bool = False) -> None:
    """Remove a member, keeping their results. Someone who leaves by choice may join again by a link."""
    is_own = member.player_id == by.pk
    if is_own:
        clubs.lock(member.club)
        member.club.removed.remove(by)
    else:
        # The lock stops a private link from being issued while the member is removed.
        member = _lock_directed(member, by)
        member.club.removed.add(member.player)
    _revoke_links(member.player)
    signals.member_leaving.send(Member, member=member)
    if hide_name:
        signals.name_coming_off.send(Player, player=member.player, club=member.club)
    _record_as_former(member, may_return=not hide_name)
    member.delete()
    if hide_name and is_own and not member.claimed and not by.entries.exists():
        accounts.anonymise(by)  # They had only this club, so nothing else needs their name.


@transaction.atomic
def take_name_off(former: FormerMember, *, by: Player) -> None:
    """Take a former member's name off their results, for good. The former member or a director may ask."""
    clubs.lock(former.club)
    fresh = former_members.erasable_by(by, former.club_id).filter(pk=former.pk).first()
    if fresh is None or fresh.player is None:
        raise ConflictError("They have just come back, or their name has just gone.", code="member_gone")
    signals.name_coming_off.send(Player, player=fresh.player, club=fresh.club)
    fresh.club.former_members.filter(player=fresh.player).update(player=None)


@transaction.atomic
def issue_link(member: Member, *, by: Player) -> str:
    """Make a new private link for a member, which replaces any earlier link, and return its secret."""
    member = _lock_directed(member, by)
    _check_unclaimed(member, "signs in with it, and needs no link")
    _revoke_links(member.player)
    return tokens.issue_token(member.player, member.club.name, kind=Token.Kind.LINK)[1]


@transaction.atomic
def issue_links(club: Club, *, replace: bool = False, by: Player) -> list[tuple[Member, str]]:
    """Make a private link for each member who needs one, and return the secrets.

    With `replace`, all the old links are revoked first.
    """
    check_directs_club(club, by=by)
    clubs.lock(club)
    if replace:
        unclaimed = club.members.filter(claimed=False).values("player")
        tokens.revoke_tokens(Token.objects.filter(kind=Token.Kind.LINK, player__in=unclaimed))
    chosen = (
        needing_links(club).select_related("player").order_by("player__name", "number")[:MOST_LINKS_AT_ONCE]
    )
    return [(each, tokens.issue_token(each.player, club.name, kind=Token.Kind.LINK)[1]) for each in chosen]


def revoke_link(member: Member, *, by: Player) -> None:
    check_directs_club(member.club, by=by)
    _revoke_links(member.player)


@transaction.atomic
def claim(secret: str, *, by: Player) -> Member:
    """Give the membership behind a private link, with all its results, to the caller's account."""
    if not by.has_account:
        raise ForbiddenError("Sign up or sign in first, and then claim the link.", code="needs_account")
    digest = tokens.digest(secret)
    clubs.lock(_linked_member(digest).club)
    # Read the member again, since someone may have claimed the link while we waited for the lock.
    member = _linked_member(digest)
    accept(member.club_id, by=by)
    return hand_over(member, to=by)


def hand_over(member: Member, *, to: Player) -> Member:
    """Give a membership that has no account, with all its results, to an account. Lock the club first."""
    if to.name == to.handle and member.accepted:
        accounts.rename(to, member.player.name)
    if own := member.club.members.filter(player=to).first():
        return _absorb(member, own)
    merging.merge_players(member.player, into=to)
    member.player, member.claimed = to, True
    member.save(update_fields=["player", "claimed", "accepted"])
    return member


@transaction.atomic
def merge(duplicate: Member, *, into: Member, by: Player) -> Member:
    """Move a duplicate's entries and results to the member who stays."""
    duplicate, into = _lock_directed(duplicate, by), _lock_directed(into, by)
    if duplicate == into or duplicate.club != into.club:
        raise InvalidError("Name another member of this club.", code="invalid", attr="into")
    _check_unclaimed(duplicate, "must be the one that stays; merge the other way round")
    if into.claimed and merging.has_acted(duplicate.player):
        detail = (
            f"{duplicate} has played friendly matches or entered scores, and only {into.player} can "
            "take those on. Give them the duplicate's private link to claim."
        )
        raise ConflictError(detail, code="needs_claim")
    return _absorb(duplicate, into)


def _record_as_former(member: Member, *, may_return: bool) -> None:
    """Record a leaver as a former member, so that their number is not given to someone new."""
    player = member.player if may_return else None
    FormerMember.objects.create(club_id=member.club_id, player=player, number=member.number)


def _absorb(duplicate: Member, into: Member) -> Member:
    _record_as_former(duplicate, may_return=False)
    fold(duplicate, into=into)
    merging.merge_players(duplicate.player, into=into.player)
    return into


def fold(duplicate: Member, *, into: Member) -> None:
    """Delete a person's duplicate membership.

    `into` takes the duplicate's e-mail address and reference if it has none of its own.
    """
    if len({duplicate.reference.casefold(), into.reference.casefold()} - {""}) > 1:
        raise ConflictError("They have different references, so they are two people.", code="two_people")
    signals.members_merging.send(Member, duplicate=duplicate, into=into)
    duplicate.delete()
    into.email, into.reference = into.email or duplicate.email, into.reference or duplicate.reference
    into.save(update_fields=["email", "reference"])


def _linked_member(digest: str) -> Member:
    holder = tokens.holder_of(digest)
    member = holder and holder.memberships.filter(claimed=False).first()
    if not member:
        detail = "This link is unknown, revoked or claimed already. Ask your director for a new one."
        raise InvalidError(detail, code="unknown_link", attr="link")
    return member


def _lock_directed(member: Member, by: Player) -> Member:
    check_directs_club(member.club, by=by)
    clubs.lock(member.club)
    fresh = Member.objects.select_related("player", "club").filter(pk=member.pk).first()
    if fresh is None:
        raise ConflictError(f"{member} has just been removed or merged.", code="member_gone")
    return fresh


def _revoke_links(player: Player) -> None:
    tokens.revoke_tokens(player.tokens.filter(kind=Token.Kind.LINK))


def _check_unclaimed(member: Member, consequence: str) -> None:
    if member.claimed:
        raise ConflictError(f"{member} has an account, and so {consequence}.", code="has_account")


def _check_reference_is_free(others: QuerySet[Member], reference: str) -> None:
    if reference and (holder := others.filter(reference__iexact=reference).first()):
        raise InvalidError(f"{holder} has this reference.", code="reference_taken", attr="reference")


def _check_number_is_free(club: Club, number: int) -> None:
    if holder := club.members.filter(number=number).first():
        detail = f"Number {number} is {holder.player.name}'s. Pick another, or leave it out."
        raise InvalidError(detail, code="number_taken", attr="number")
