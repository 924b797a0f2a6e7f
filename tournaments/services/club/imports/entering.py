"""Enters the people that a file names, and makes members of the newcomers."""

from collections.abc import Sequence
from dataclasses import replace

from games.accounts.models import Player
from tournaments.limits import MOST_CLUB_PLAYERS
from tournaments.models import Entry, Member, Tournament
from tournaments.people import Directory, Known, free_numbers
from tournaments.services.club import desk, members
from tournaments.services.club.imports.matching import Matcher, Mention
from tournaments.services.club.imports.summary import Options, PersonLine, Summary
from tournaments.sheets import Problem
from tournaments.sheets.problems import refusal


def enter_mentioned(
    tournament: Tournament, mentions: Sequence[Mention], matcher: Matcher, options: Options, summary: Summary
) -> dict[int, Entry]:
    """The entry of each row."""
    _check_field_size(len({mention.person.number or mention.person.name.casefold() for mention in mentions}))
    for near in matcher.match(mentions, accept_new_names=options.accept_new_names):
        summary.warnings.append(replace(near, cause=near.cause.partition(" Correct it")[0]))
    first_mentions: dict[Known, Mention] = {}
    for mention in mentions:
        first_mentions.setdefault(matcher.found[mention.row], mention)
    newcomers = [known for known in first_mentions if not known.player.pk]
    entering = [known for known in first_mentions if known.entry is None]
    if entering:
        desk.check_unfinished(tournament)
        _check_field_size(tournament.entries.count() + len(entering))
    _register(tournament, newcomers, matcher.directory)
    is_late = tournament.sittings.exists()
    for known in entering:
        known.entry = Entry(
            tournament=tournament,
            player=known.player,
            number=None if tournament.club_id else known.number,
            checked_in=is_late,
        )
    Entry.objects.bulk_create(known.entry for known in entering if known.entry)
    for known, mention in first_mentions.items():
        is_new, noted = known in newcomers, _note_email(known, mention, summary)
        summary.people.append(
            PersonLine(mention.row, known.player.name, known.number, is_new, known in entering, noted)
        )
    return {row: known.entry for row, known in matcher.found.items() if known.entry}


def _check_field_size(size: int) -> None:
    if size > MOST_CLUB_PLAYERS:
        raise refusal(
            "too_many_players", f"That makes {size:,} players; an event holds {MOST_CLUB_PLAYERS:,}."
        )


def _register(tournament: Tournament, newcomers: list[Known], directory: Directory) -> None:
    numbers = free_numbers([*directory.by_number, *(known.number for known in newcomers)])
    for known in newcomers:
        known.number = known.number or next(numbers)
    Player.objects.bulk_create(known.player for known in newcomers)
    if tournament.club:
        members.check_room(tournament.club, len(newcomers))
        for known in newcomers:
            known.member = Member(club=tournament.club, player=known.player, number=known.number or 0)
        Member.objects.bulk_create(known.member for known in newcomers if known.member)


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
    known.member.save(update_fields=["email"])
    return True
