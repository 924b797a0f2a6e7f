"""Making a club's members of a roster's rows, where there is no tournament to enter them in."""

from collections import defaultdict

from games.accounts.models import Player
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.names import name_key
from tournaments.clubs.queries.numbers import free_numbers, numbers_given
from tournaments.clubs.services import members
from tournaments.spreadsheets.formats import Problem, Roster, SheetError
from tournaments.spreadsheets.formats.roster import RosterLine


def enrol(club: Club, roster: Roster) -> list[Member]:
    """The member of each row: a known one, or else a new one. Call it with the club locked."""
    known = list(club.members.select_related("player"))
    found = _match(roster.lines, known)
    newcomers = [line for line in roster.lines if line.row not in found]
    members.check_room(club, len(newcomers))
    numbers = free_numbers([*numbers_given(club), *(line.person.number for line in newcomers)])
    addressed = [(found[line.row], line.email) for line in roster.lines if line.row in found and line.email]
    for member, email in addressed:
        member.email = email
    Member.objects.bulk_update([member for member, _ in addressed], ["email"])
    players = Player.objects.bulk_create(Player(name=line.person.name) for line in newcomers)
    for line, player in zip(newcomers, players, strict=True):
        number = line.person.number or next(numbers)
        found[line.row] = Member(club=club, player=player, number=number, email=line.email)
    Member.objects.bulk_create(found[line.row] for line in newcomers)
    return [found[line.row] for line in roster.lines]


def _match(lines: list[RosterLine], known: list[Member]) -> dict[int, Member]:
    """By row. A link gives a member's place away, so any doubt over who is meant refuses the file."""
    by_number = {member.number: member for member in known}
    by_email, by_name = defaultdict(list), defaultdict(list)
    for member in known:
        by_email[member.email.casefold()].append(member)
        by_name[name_key(member.player.name)].append(member)
    rows: dict[Member, int] = {}
    problems = []
    for line in lines:
        name, number, email = line.person.name, line.person.number, line.email.casefold()
        addressed, named = by_email[email] if email else [], by_name[name_key(name)]
        if number:
            meant = [by_number[number]] if number in by_number else []
        else:
            # One address may serve a family. But someone with an account has chosen their own name.
            meant = [each for each in addressed if each in named or each.claimed]
            meant = meant or [each for each in named if not (email and each.email)]
        if not meant and not name:
            problems.append(Problem("unknown_number", f"Nobody has number {number}. Add the name.", line.row))
        elif len(meant) > 1:
            cause = f"This could be {meant[0]} or {meant[1]}. Give the number."
            problems.append(Problem("ambiguous_name", cause, line.row))
        elif meant and name and not (meant[0] in named or meant[0] in addressed or _joined_by_row(meant[0])):
            cause = f"Number {number} is {meant[0].player.name}, not {name}. Correct the name or the number."
            problems.append(Problem("number_taken", cause, line.row))
        elif meant and rows.setdefault(meant[0], line.row) != line.row:
            cause = f"Row {rows[meant[0]]} is {meant[0]} too. Give each a number, or delete one row."
            problems.append(Problem("duplicate_name", cause, line.row))
    if problems:
        raise SheetError(problems)
    return {row: member for member, row in rows.items()}


def _joined_by_row(member: Member) -> bool:
    return member.claimed and member.joining_links.filter(uses__gt=0).exists()
