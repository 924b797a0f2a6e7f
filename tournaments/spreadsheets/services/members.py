"""Imports a roster into a club, with no night, and optionally makes each member a joining link."""

from datetime import datetime

from django.db import transaction

from games.accounts.models import Player
from games.accounts.services import limits
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.limits import MOST_MEMBERS
from tournaments.clubs.models.club import Club
from tournaments.clubs.models.joining import JoiningLink
from tournaments.clubs.services import clubs, members
from tournaments.clubs.services.joining_links import make_links
from tournaments.events.queries.people import Directory
from tournaments.spreadsheets.formats import Roster, read_roster
from tournaments.spreadsheets.formats.problems import sure_or_asking
from tournaments.spreadsheets.services import remembering
from tournaments.spreadsheets.services.entering import People, plan_people
from tournaments.spreadsheets.services.matching import Matcher, Mention
from tournaments.spreadsheets.services.running import known_people
from tournaments.spreadsheets.services.summary import Options, Summary


def import_members(club: Club, data: bytes, options: Options, *, by: Player) -> Summary:
    """Make a member of each new row, and update the rest. Raises `SheetError`."""
    roster = _read(club, data, options, by)
    with transaction.atomic():
        summary = _enrol(club, roster, options)[1]
        transaction.set_rollback(options.dry_run)
    return summary


def create_for_roster(
    club: Club, data: bytes, options: Options, *, by: Player, expires_at: datetime | None = None
) -> tuple[list[JoiningLink], Summary]:
    """Import members, and return the link of each that has no account. Raises `SheetError`.

    Live links are kept, so a roster can be sent again with late additions. A dry run makes none.
    """
    roster = _read(club, data, options, by)
    with transaction.atomic():
        people, summary = _enrol(club, roster, options)
        waiting = {
            known.member: line
            for known, line in people.lines.items()
            if known.member and not known.member.claimed
        }
        links = {link.member_id: link for link in club.joining_links.live().select_related("member__player")}
        unlinked = [member for member in waiting if member.pk not in links]
        for member in unlinked:
            waiting[member].entered = True
        links |= {link.member_id: link for link in make_links(club, unlinked, 1, expires_at, by=by)}
        transaction.set_rollback(options.dry_run)
    return [] if options.dry_run else [links[member.pk] for member in waiting], summary


def _read(club: Club, data: bytes, options: Options, by: Player) -> Roster:
    check_directs_club(club, by=by)
    limits.spend("imports", by)
    choices = remembering.choices_for(club, options)
    roster = read_roster(data, worksheet=options.worksheet, choices=choices, known=known_people(club))
    if len(roster.lines) > MOST_MEMBERS:
        members.check_room(club, len(roster.lines))
    return roster


def _enrol(club: Club, roster: Roster, options: Options) -> tuple[People, Summary]:
    clubs.lock(club)
    summary = Summary(options.dry_run, roster.warnings, reading=roster.reading)
    mentions = [Mention(*line) for line in roster.lines]
    with sure_or_asking(roster.reading):
        people = plan_people(club, mentions, Matcher(Directory(club), roster), options, summary)
    people.save()
    remembering.keep(club, options, roster.reading)
    return people, summary
