"""Making members and their joining links from an uploaded roster."""

from datetime import datetime

from django.db import transaction

from games.accounts.models import Player
from games.accounts.services import limits
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.models.club import Club
from tournaments.clubs.models.joining import JoiningLink
from tournaments.clubs.services import clubs
from tournaments.clubs.services.joining_links import make_links
from tournaments.spreadsheets.formats import Person, read_roster
from tournaments.spreadsheets.formats.problems import showing
from tournaments.spreadsheets.services import enrolment, remembering
from tournaments.spreadsheets.services.summary import Options, PersonLine, Summary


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
        links |= {link.member_id: link for link in make_links(club, unlinked, 1, expires_at, by=by)}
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
