"""Makes members of the newcomers that a file names, updates those it knows, and enters them in a night."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from games.accounts.models import Player
from games.accounts.services import accounts
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.names import name_key, words_of
from tournaments.clubs.queries import former_members
from tournaments.clubs.queries.numbers import free_numbers, numbers_given
from tournaments.clubs.services import members
from tournaments.events.limits import MOST_CLUB_PLAYERS
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import Known
from tournaments.nights.services import guards
from tournaments.spreadsheets.formats import Problem
from tournaments.spreadsheets.formats.problems import refusal
from tournaments.spreadsheets.services.matching import Matcher, Mention
from tournaments.spreadsheets.services.summary import Options, PersonLine, Summary


@dataclass
class People:
    """What a file changes about people, yet to be written. `lines` is in the order of the file."""

    lines: dict[Known, PersonLine] = field(default_factory=dict)

    def save(self) -> None:
        new = [known for known, line in self.lines.items() if line.new]
        updated = [known.member for known, line in self.lines.items() if line.updated and known.member]
        Player.objects.bulk_create(known.player for known in new)
        Member.objects.bulk_update(updated, ["email", "reference"], batch_size=200)
        Member.objects.bulk_create(known.member for known in new if known.member)
        for known, line in self.lines.items():
            if line.renamed_from:
                accounts.rename(known.player, line.name)

    def enter(self, tournament: Tournament) -> None:
        """Save the people, and enter them. Nobody is checked in, since a file does not show who is here."""
        self.save()
        waiting = [known.entry.pk for known in self.lines if known.entry and known.entry.waiting]
        tournament.entries.filter(pk__in=waiting).update(waiting=False)
        entering = [known for known in self.lines if known.entry is None]
        for known in entering:
            number = None if tournament.club_id else known.number
            known.entry = Entry(tournament=tournament, player=known.player, number=number)
        Entry.objects.bulk_create(known.entry for known in entering if known.entry)


def plan_entering(
    tournament: Tournament, mentions: Sequence[Mention], matcher: Matcher, options: Options, summary: Summary
) -> People:
    people_named = {each.person.number or each.person.name.casefold() for each in mentions}
    _check_field_size(len(mentions if matcher.is_roster else people_named))
    people = plan_people(tournament.club, mentions, matcher, options, summary)
    if entering := sum(known.entry is None for known in people.lines):
        guards.check_unfinished(tournament)
        _check_field_size(tournament.entries.count() + entering)
    for known, line in people.lines.items():
        line.entered = known.entry is None or known.entry.waiting
    return people


def plan_people(
    club: Club | None, mentions: Sequence[Mention], matcher: Matcher, options: Options, summary: Summary
) -> People:
    summary.warnings += matcher.match(mentions, accept_new_names=options.accept_new_names)
    firsts: dict[Known, Mention] = {}
    for mention, known in matcher.people.items():
        firsts.setdefault(known, mention)
    newcomers = {known: first for known, first in firsts.items() if not known.player.pk}
    if club and newcomers:
        members.check_room(club, len(newcomers))
        _warn_of_former_members(club, newcomers, summary)
    given = numbers_given(club) if club else []
    numbers = free_numbers([*given, *matcher.directory.by_number, *(known.number for known in newcomers)])
    for known in newcomers:
        known.number = known.number or next(numbers)
        known.member = Member(club=club, player=known.player, number=known.number) if club else None
    people = People(
        {
            known: _update(known, first, may_rename=matcher.is_roster and first not in matcher.aliases)
            for known, first in firsts.items()
        }
    )
    unkept = (first for known, first in firsts.items() if not known.member)
    if lost := next((first for first in unkept if first.person.email or first.person.reference), None):
        cause = "E-mail addresses and references are kept only for the members of a club."
        summary.warnings.append(Problem("email_not_kept", cause, lost.row))
    summary.people = list(people.lines.values())
    return people


def _update(known: Known, mention: Mention, *, may_rename: bool) -> PersonLine:
    """Copy the row's details onto the member without saving, and return a description of the change."""
    person, member, stored = mention.person, known.member, known.player.name
    line = PersonLine(mention.row, stored, known.number, new=not known.player.pk)
    if member is None:
        return line
    has_address = bool(person.email) and person.email.casefold() == member.email.casefold()
    has_reference = bool(person.reference) and person.reference.casefold() == member.reference.casefold()
    # A row can rename a member only if its address or reference matches theirs. Reordering or dropping words,
    # as in "Lee, Ann" for "Ann Lee", is not a new name.
    is_new_name = not set(words_of(person.name)) <= set(words_of(stored))
    if may_rename and (has_address or has_reference) and is_new_name and not member.claimed:
        line.name, line.renamed_from = person.name, stored
    line.email_changed = bool(person.email) and not has_address
    line.updated = not line.new and bool(
        line.renamed_from or line.email_changed or (person.reference and not has_reference)
    )
    member.email = line.email = person.email if line.email_changed else member.email
    member.reference = line.reference = member.reference or person.reference
    return line


def _check_field_size(size: int) -> None:
    if size > MOST_CLUB_PLAYERS:
        raise refusal(
            "too_many_players", f"That makes {size:,} players; an event holds {MOST_CLUB_PLAYERS:,}."
        )


def _warn_of_former_members(club: Club, newcomers: dict[Known, Mention], summary: Summary) -> None:
    former = {name_key(each.player.name) for each in former_members.who_may_return(club) if each.player}
    for known, mention in newcomers.items():
        if name_key(known.player.name) in former:
            cause = f"{known.player.name} was a member before. To keep their results, bring them back first."
            summary.warnings.append(Problem("former_member", cause, mention.row))
