"""This module finds people who are members twice.

They are on the roster, but joined by the club's open link instead of their own link.
"""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.names import NearNames
from tournaments.clubs.queries.members import MemberInfo, describe_member


@dataclass(frozen=True)
class Duplicate:
    """This pairs a member who has an account with a member who has none, and may be the same person."""

    account: MemberInfo
    row: MemberInfo
    same_email: bool


def likely_duplicates(club: Club) -> list[Duplicate]:
    """Return the pairs of members that share an address or, failing that, have much the same name.

    Only directors may be shown them.
    """
    if not club.joining_links.filter(member=None, uses__gt=0).exists():
        return []
    by_email, by_name = defaultdict(list), defaultdict(list)
    for row in club.members.filter(claimed=False).select_related("player"):
        by_email[row.email.casefold()].append(row)
        by_name[row.player.name].append(row)
    near = NearNames(by_name)
    found = []
    for account in accounts_with_no_row(club).select_related("player"):
        addressed = by_email[account.email.casefold()] if account.email else []
        named = [row for name in near(account.player.name) for row in by_name[name]]
        for row in [each for each in addressed if each in named] or addressed or named:
            sat_together = row.player.entries.filter(places__sitting__places__entry__player=account.player)
            if not sat_together.exists():
                joined, listed = (describe_member(None, each, as_director=True) for each in (account, row))
                found.append(Duplicate(joined, listed, same_email=row in addressed))
    return found


def accounts_with_no_row(club: Club) -> QuerySet[Member]:
    return club.members.filter(claimed=True).exclude(joining_links__uses__gt=0)
