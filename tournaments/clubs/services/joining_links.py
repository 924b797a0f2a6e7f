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
from tournaments.clubs.services import clubs
from tournaments.spreadsheets.formats import Person, read_roster
from tournaments.spreadsheets.formats.problems import showing
from tournaments.spreadsheets.services import enrolment, remembering
from tournaments.spreadsheets.services.summary import Options, PersonLine, Summary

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
    [link] = _make(club, [None], max_uses, expires_at, by=by)
    return link


def create_for_roster(
    club: Club, data: bytes, options: Options, *, by: Player, expires_at: datetime | None = None
) -> tuple[list[JoiningLink], Summary]:
    """Make a member of each row, and return the link of each that has no account. Raises `SheetError`.

    Live links are kept, so a roster can be sent again with late additions. A dry run makes none.
    """
    check_directs_club(club, by=by)
    limits.spend("imports", by)
    known = [Person(name, number) for name, number in club.members.values_list("player__name", "number")]
    choices = remembering.choices_for(club, options)
    roster = read_roster(data, worksheet=options.worksheet, choices=choices, known=known)
    with transaction.atomic(), showing(roster.reading):
        clubs.lock(club)
        emails = dict(club.members.values_list("pk", "email"))
        enrolled = enrolment.enrol(club, roster)
        waiting = [member for member in enrolled if not member.claimed]
        links = {link.member_id: link for link in club.joining_links.live().select_related("member__player")}
        unlinked = [member for member in waiting if member.pk not in links]
        links |= {link.member_id: link for link in _make(club, unlinked, 1, expires_at, by=by)}
        remembering.keep(club, options, roster.reading)
        if options.dry_run:
            transaction.set_rollback(True)
    people = [
        PersonLine(
            line.row,
            member.player.name,
            member.number,
            new=member.pk not in emails,
            entered=member in unlinked,
            email_changed=emails.get(member.pk, member.email) != member.email,
        )
        for line, member in zip(roster.lines, enrolled, strict=True)
    ]
    summary = Summary(options.dry_run, roster.warnings, people, reading=roster.reading)
    return [] if options.dry_run else [links[member.pk] for member in waiting], summary


def revoke(link: JoiningLink, *, by: Player) -> None:
    """Revoke a link. Those who have used it stay members."""
    check_directs_club(link.club, by=by)
    JoiningLink.objects.filter(pk=link.pk, revoked_at=None).update(revoked_at=timezone.now())


def revoke_all(club: Club, *, by: Player) -> None:
    check_directs_club(club, by=by)
    club.joining_links.live().update(revoked_at=timezone.now())


def _make(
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
