"""Enters the people that a file names, and makes members of the newcomers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from games.accounts.models import Player
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.names import name_key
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
class Entering:
    """What a file changes about people, yet to be written."""

    newcomers: list[Known]
    entering: list[Known]
    readdressed: list[Member] = field(default_factory=list)
    admitted: list[int] = field(default_factory=list)
    """Entries that were waiting for a director."""

    def save(self, tournament: Tournament) -> None:
        Player.objects.bulk_create(known.player for known in self.newcomers)
        if tournament.club:
            Member.objects.bulk_update(
                [each for each in self.readdressed if each.pk], ["email"], batch_size=200
            )
            Member.objects.bulk_create(known.member for known in self.newcomers if known.member)
        tournament.entries.filter(pk__in=self.admitted).update(waiting=False)
        is_late = tournament.sittings.exists()
        for known in self.entering:
            known.entry = Entry(
                tournament=tournament,
                player=known.player,
                number=None if tournament.club_id else known.number,
                checked_in=is_late,
            )
        Entry.objects.bulk_create(known.entry for known in self.entering if known.entry)


def plan_entering(
    tournament: Tournament, mentions: Sequence[Mention], matcher: Matcher, options: Options, summary: Summary
) -> Entering:
    _check_field_size(
        len({(each.person.number or each.person.name.casefold(), each.email) for each in mentions})
    )
    for near in matcher.match(mentions, accept_new_names=options.accept_new_names):
        summary.warnings.append(replace(near, cause=near.cause.partition(" Correct it")[0]))
    first_mentions: dict[Known, Mention] = {}
    for mention, known in matcher.people.items():
        first_mentions.setdefault(known, mention)
    newcomers = [known for known in first_mentions if not known.player.pk]
    plan = Entering(newcomers, [known for known in first_mentions if known.entry is None])
    if plan.entering:
        guards.check_unfinished(tournament)
        _check_field_size(tournament.entries.count() + len(plan.entering))
    if tournament.club and newcomers:
        _warn_of_former_members(
            tournament.club, {known: first_mentions[known] for known in newcomers}, summary
        )
    _number(tournament, newcomers, matcher)
    for known, mention in first_mentions.items():
        if (noted := _note_email(known, mention, summary)) and known.member:
            plan.readdressed.append(known.member)
        if known.entry and known.entry.waiting:
            plan.admitted.append(known.entry.pk)
        is_new, enters = not known.player.pk, known.entry is None or known.entry.waiting
        summary.people.append(PersonLine(mention.row, known.player.name, known.number, is_new, enters, noted))
    return plan


def _check_field_size(size: int) -> None:
    if size > MOST_CLUB_PLAYERS:
        raise refusal(
            "too_many_players", f"That makes {size:,} players; an event holds {MOST_CLUB_PLAYERS:,}."
        )


def _warn_of_former_members(club: Club, newcomers: dict[Known, Mention], summary: Summary) -> None:
    former = {name_key(each.player.name) for each in former_members.who_may_return(club) if each.player}
    for known, mention in newcomers.items():
        if name_key(known.player.name) in former:
            cause = (
                f"{known.player.name} was a member before. To keep their results, enter them by name first."
            )
            summary.warnings.append(Problem("former_member", cause, mention.row))


def _number(tournament: Tournament, newcomers: list[Known], matcher: Matcher) -> None:
    given = numbers_given(tournament.club) if tournament.club else []
    numbers = free_numbers([*given, *matcher.directory.by_number, *(known.number for known in newcomers)])
    for known in newcomers:
        known.number = known.number or next(numbers)
        if tournament.club:
            known.member = Member(club=tournament.club, player=known.player, number=known.number)
    if tournament.club:
        members.check_room(tournament.club, len(newcomers))


def _note_email(known: Known, mention: Mention, summary: Summary) -> bool:
    if not mention.email or mention.email.casefold() == known.email.casefold():
        return False
    if known.member is None:
        if not any(warning.code == "email_not_kept" for warning in summary.warnings):
            cause = "E-mail addresses are kept only for the members of a club."
            summary.warnings.append(Problem("email_not_kept", cause, mention.row))
        return False
    if known.email:
        cause = f"This replaces the e-mail address of {known}. If it is a namesake's, give a new number."
        summary.warnings.append(Problem("email_replaced", cause, mention.row))
    known.member.email = mention.email
    return True
